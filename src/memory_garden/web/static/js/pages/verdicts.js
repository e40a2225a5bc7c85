// What the user has judged, and how often the garden was right.

import { get, remove } from "../api.js";
import { h } from "../dom.js";
import { day, languageOf, shortDay, t } from "../i18n.js";
import { pair } from "../quotes.js";
import { href, redraw } from "../route.js";
import { verdictTag } from "../verdict.js";
import { button, empty, heading } from "../widgets.js";

const WEEKS_SHOWN = 12;

export async function render() {
  const { verdicts, weeks } = await get("verdicts");
  const none = empty(t("verdicts.empty"), t("verdicts.empty.text"), h("a", { href: href("topics") }, t("week.browse")));
  return [
    heading(t("nav.verdicts"), t("verdicts.lead")),
    h("div.candidates", weeks.length > 0 && reception(weeks), verdicts.length ? verdicts.map(card) : none),
  ];
}

function reception(weeks) {
  const total = (name) => weeks.reduce((sum, week) => sum + week[name], 0);
  const overall = { true: total("true"), shown: total("shown") };
  const share = (week) => `${Math.round((100 * week.true) / week.shown)}%`;
  const bar = (week) =>
    h(
      "li",
      h("span.figures", `${week.true}/${week.shown}`),
      h("span.track", h("span", { style: { height: share(week) } })),
      h("time", { datetime: week.start }, shortDay(week.start)),
    );
  return h(
    "section.card.reception",
    h("div", h("strong", share(overall)), h("p", t("verdicts.share", overall))),
    h("ol", { "aria-label": t("verdicts.weekly") }, weeks.slice(-WEEKS_SHOWN).map(bar)),
  );
}

function card(verdict) {
  const { id, topic, kind, note, earlier, later, created_at, claim } = verdict;
  return h(
    "article.card.candidate",
    h("header", h("h2", { lang: languageOf(topic) }, topic), verdictTag(kind, claim)),
    earlier && later && pair(verdict),
    note && h("p.remark", note),
    h(
      "footer",
      h("span.hint", t("verdicts.given", { date: day(created_at) })),
      button(t("verdict.retract"), () => remove(`verdicts/${id}`).then(redraw)),
    ),
  );
}
