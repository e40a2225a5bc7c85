// One answer: its reply with citations to click, the record year by year, the unknowns, and verdicts on a conclusion.

import { h } from "./dom.js";
import { languageOf, t, written } from "./i18n.js";
import { pickButton } from "./pairing.js";
import { pair, quote } from "./quotes.js";
import { readerName } from "./reader.js";
import { href } from "./route.js";
import { openSource } from "./source.js";
import { verdictBar } from "./verdict.js";
import { button, disclosure, section } from "./widgets.js";

const CITATIONS = /\[((?:[AR]\d+[,，、\s]*)+)\]/;

export function answerView(answer, verdicts) {
  const { earlier, later, citations, unknowns, offers_verdict } = answer;
  return h(
    "div.answer",
    h("p.reply", { lang: languageOf(answer.reply) }, withCitations(answer.reply, citations)),
    earlier && later && h("div.card", pair(answer)),
    record(answer),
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

/** Every quote once, year by year, with what it is to the change above it. */
function record(answer) {
  const among = (quotes, { id, quote }) => quotes.some((each) => each?.id === id && each.quote === quote);
  const parts = {
    "ask.between": answer.interval_events,
    "ask.support": answer.support,
    "ask.counter": answer.counter_evidence,
  };
  function entry(evidence) {
    const part = Object.keys(parts).find((name) => among(parts[name], evidence));
    return h("li", quote(evidence, { tag: part && t(part) }), h("div.row", pickButton(evidence)));
  }
  const quotes = answer.citations.filter((each) => !among([answer.earlier, answer.later], each));
  if (!quotes.length) return null;
  if (answer.answer_type === "discovery") return h("ol.record", quotes.map(entry)); // Its quotes come in pairs.
  const dated = quotes.toSorted((one, other) => (one.date ?? "9").localeCompare(other.date ?? "9"));
  const { nearby, clear = [] } = Object.groupBy(dated, ({ relation }) => (relation === "nearby" ? relation : "clear"));
  const years = Map.groupBy(clear, ({ date }) => date?.slice(0, 4));
  return [
    [...years].map(([year, each]) => h("div.in-year", h("h3", year), h("ol.record", each.map(entry)))),
    nearby && section(t("ask.nearby"), null, h("ol.record", nearby.map(entry))),
    answer.topic && h("p", h("a", { href: href("timeline", { topic: answer.topic }) }, t("ask.all"))),
  ];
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
