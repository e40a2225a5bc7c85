// All that the user has answered, and how often the garden was right.

import { get, post, remove } from "../api.js";
import { fill, h } from "../dom.js";
import { day, languageOf, shortDay, t } from "../i18n.js";
import { pair, quote } from "../quotes.js";
import { href, redraw } from "../route.js";
import { nowWords, thinkNow } from "../think-now.js";
import { confirms, saveNow, verdictOn, verdictTag } from "../verdict.js";
import { button, empty, heading } from "../widgets.js";

const WEEKS_SHOWN = 12;

export async function render() {
  const [{ verdicts, weeks }, { reactions, revisits }] = await Promise.all([get("verdicts"), get("answers")]);
  const answers = [
    ...verdicts.map(judged),
    ...reactions.filter((each) => each.reaction !== "true" || !verdictOn(each, verdicts)).map(reacted),
    ...revisits.map(revisited),
  ].sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
  const none = empty(t("verdicts.empty"), t("verdicts.empty.text"), h("a", { href: href("week") }, t("nav.week")));
  return [
    heading(t("nav.verdicts"), t("verdicts.lead")),
    h("div.candidates", weeks.length > 0 && reception(weeks), answers.length ? answers.map(card) : none),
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

function judged(verdict) {
  const { id, subject_id, topic, kind, note, now, earlier, later, created_at, claim } = verdict;
  return {
    about: subject_id,
    title: topic,
    at: created_at,
    tag: verdictTag(kind, claim),
    body: [
      earlier && later && pair(verdict),
      note && h("p.remark", note),
      confirms(verdict) ? thinkNow(now, (words) => saveNow(verdict, words).then(redraw)) : now && nowWords(now),
    ],
    takeBack: () => remove(`verdicts/${id}`),
    restore: () => post(`verdicts/${id}/restore`),
  };
}

function reacted(given) {
  const { candidate_id: candidate, reaction, topic, created_at } = given;
  const confirm = (now) => saveNow({ subject_id: candidate, kind: "accurate" }, now).then(redraw);
  return {
    about: candidate,
    title: topic,
    at: created_at,
    tag: h(`span.tag.${reaction === "true" ? "accurate" : ""}`, t(`said.reaction.${reaction}`)),
    body: [pair(given), reaction === "true" && thinkNow(null, confirm)],
    takeBack: () => post("reactions", { candidate, reaction: null }),
    restore: () => post("reactions", { candidate, reaction }),
  };
}

function revisited({ id: revisit, view, answer, now, answered_at }) {
  const save = (words) => post("revisits", { revisit, answer, now: words });
  return {
    about: revisit,
    title: t("revisit.title", { year: view.date.slice(0, 4) }),
    at: answered_at,
    tag: h(`span.tag.${answer === "unsure" ? "" : "accurate"}`, t(`said.revisit.${answer}`)),
    body: [quote(view, { look: "earlier.old" }), thinkNow(now, (words) => save(words).then(redraw))],
    takeBack: () => post("revisits", { revisit, answer: null }),
    restore: () => save(now),
  };
}

/** One that is taken back stays in sight, with its undo, until the page is left. */
function card({ about, title, at, tag, body, takeBack, restore }) {
  async function withdraw() {
    await takeBack();
    element.classList.add("withdrawn");
    const undo = button(t("undo"), () => restore().then(redraw));
    fill(footer, h("span.said", { role: "status" }, t("verdict.retracted")), undo);
    undo.focus();
  }
  const given = h("span.hint", t("verdicts.given", { date: day(at) }));
  const footer = h("footer", given, button(t("verdict.retract"), withdraw));
  const header = h("header", h("h2", { lang: languageOf(title) }, title), tag);
  const element = h("article.card.candidate", { "data-about": about }, header, body, footer);
  return element;
}
