// One answer: its reply with citations to click, its evidence, and under a conclusion the unknowns and verdicts.

import { h } from "./dom.js";
import { languageOf, t, written } from "./i18n.js";
import { pair, quote } from "./quotes.js";
import { readerName } from "./reader.js";
import { openSource } from "./source.js";
import { verdictBar } from "./verdict.js";
import { button, disclosure, section } from "./widgets.js";

const CITATIONS = /\[((?:[AR]\d+[,，、\s]*)+)\]/;

export function answerView(answer, verdicts) {
  const { earlier, later, interval_events, support, counter_evidence, citations, unknowns, offers_verdict } = answer;
  const listed = [earlier, later, ...interval_events, ...support, ...counter_evidence].filter(Boolean);
  const others = citations.filter((cited) => !listed.some(({ id }) => id === cited.id));
  const group = (title, quotes, hint) =>
    quotes.length > 0 &&
    section(
      title,
      hint,
      quotes.map((each) => quote(each, { look: "brief" })),
    );
  return h(
    "div.answer",
    h("p.reply", { lang: languageOf(answer.reply) }, withCitations(answer.reply, [...listed, ...citations])),
    earlier && later && h("div.card", pair(answer)),
    group(t("between"), interval_events, t("between.hint")),
    group(t("ask.support"), support),
    group(t("timeline.counter"), counter_evidence),
    group(t("ask.sources"), others),
    offers_verdict &&
      unknowns.length > 0 &&
      section(
        t("ask.unknowns"),
        null,
        h(
          "ul",
          unknowns.map((text) => h("li", text)),
        ),
      ),
    answer.question_to_user && h("p.reply.question", answer.question_to_user),
    offers_verdict &&
      verdictBar(
        answer.id,
        verdicts.find(({ subject_id }) => subject_id === answer.id),
        answer.answer_type === "no_change" ? "no_change" : "change",
      ),
    disclosure(t("ask.trace", { reader: readerName(answer.engine) }), h("ol.trace", answer.trace.map(step))),
  );
}

const step = ({ name, detail }) => h("li", h("code", name), " ", detail);

function withCitations(reply, quoted) {
  const numbered = [...new Set(reply.match(/[AR]\d+/g))].filter((id) => quoted.some((each) => each.id === id));
  function citation(id) {
    const evidence = quoted.find((each) => each.id === id);
    if (!evidence) return `[${id}]`;
    const title = `${written(evidence)} · ${evidence.path}`;
    return button(String(numbered.indexOf(id) + 1), () => openSource(evidence), "citation", { title });
  }
  return reply.split(CITATIONS).map((part, index) => (index % 2 ? part.match(/[AR]\d+/g).map(citation) : part));
}
