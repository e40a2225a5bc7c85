// The two things that a week asks: "Did you change your mind?" and "Do you still think so?".

import { post, remove } from "../api.js";
import { h } from "../dom.js";
import { languageOf, t } from "../i18n.js";
import { pair, quote } from "../quotes.js";
import { foundBy } from "../reader.js";
import { href } from "../route.js";
import { thinkNow } from "../think-now.js";
import { confirms, saveNow, verdictOn } from "../verdict.js";

const timelineLink = (topic) => topic && h("a", { href: href("timeline", { topic }) }, t("week.timeline"));

export function changeQuestion(candidate, verdicts) {
  const { id, topic } = candidate;
  let { reaction } = candidate;
  let verdict = verdictOn(candidate, verdicts);
  let draft = ""; // Words that were undone come back with the next yes.

  async function save(answer) {
    if (verdict) draft = (await remove(`verdicts/${verdict.id}`)).now ?? "";
    verdict = null;
    if (answer || reaction) await post("reactions", { candidate: id, reaction: answer });
    reaction = answer;
  }

  const keep = async (now) => (verdict = await saveNow(verdict ?? { subject_id: id, kind: "accurate" }, now));
  return {
    id,
    label: topic,
    top: [
      h("header", h("h2", { lang: languageOf(topic) }, topic), h("span.hint", foundBy(candidate))),
      pair(candidate),
    ],
    prompt: t("question.change"),
    choices: Object.entries({ y: "true", n: "false", b: "boring" }).map(([key, name]) => [key, t(`react.${name}`), name]),
    link: timelineLink(topic),
    answer: () => verdict?.kind ?? reaction,
    save,
    said: () => [
      verdict ? t(`said.change.${verdict.kind}`) : t(`reacted.${reaction}`),
      (verdict ? confirms(verdict) : reaction === "true") && thinkNow(verdict?.now, keep, draft),
    ],
  };
}

export function revisitQuestion(revisit) {
  const { id, view, topic } = revisit;
  const label = t("revisit.title", { year: view.date.slice(0, 4) });
  let draft = "";

  async function save(answer, now) {
    draft = revisit.now ?? draft;
    revisit = await post("revisits", { revisit: id, answer, now });
  }

  return {
    id,
    label,
    top: [h("header", h("h2", label)), quote(view, { look: "earlier.old" })],
    prompt: t("question.revisit"),
    choices: Object.entries({ y: "still", n: "changed", s: "unsure" }).map(([key, name]) => [
      key,
      t(`revisit.${name}`),
      name,
    ]),
    link: timelineLink(topic),
    answer: () => revisit.answer,
    save,
    said: () => [t(`revisited.${revisit.answer}`), thinkNow(revisit.now, (now) => save(revisit.answer, now), draft)],
  };
}
