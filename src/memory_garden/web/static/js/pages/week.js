// This week's questions, answered with one click or key.

import { get } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { readerLine } from "../reader.js";
import { href } from "../route.js";
import { downloadOffer } from "../settings/download.js";
import { syncNow } from "../shell.js";
import { Deck } from "../week/deck.js";
import { changeQuestion, revisitQuestion } from "../week/questions.js";
import { reports } from "../week/reports.js";
import { button, empty, heading } from "../widgets.js";

export const live = true;

export async function render({ all }, signal) {
  const [{ discovery, stalled, can_download }, { verdicts }] = await Promise.all([
    get("candidates", { everything: Boolean(all) }),
    get("verdicts"),
  ]);
  const { candidates, revisits, pending } = discovery;
  const questions = [...candidates.map((each) => changeQuestion(each, verdicts)), ...revisits.map(revisitQuestion)];
  const other = h("a", { href: href("week", { all: all ? "" : "1" }) }, t(all ? "week.back" : "week.all"));
  const deck = questions.length > 0 && new Deck(questions);
  if (deck) addEventListener("keydown", (event) => deck.press(event), { signal });
  return [
    heading(t(all ? "week.all" : "nav.week"), t("week.lead"), other),
    deck ? h("div.candidates", deck.cards) : nothing(discovery, stalled),
    h(
      "footer.colophon",
      deck && h("p.hint.keys", t("week.keys")),
      deck && pending && h("p.hint", t("week.more")),
      h("p.hint", t("week.own"), h("a.remedy", { href: href("search") }, t("week.own.go"))),
      await readerLine(signal),
      can_download && !pending && (await downloadOffer(signal)),
      !all && reports(),
    ),
  ];
}

function nothing({ why_empty, pending }, stalled) {
  if (stalled) return empty(t("week.stalled"), t("week.stalled.text"), button(t("retry"), syncNow));
  if (pending) return empty(t("week.pending"), t("pending"));
  return empty(t("week.empty"), why_empty, h("a", { href: href("topics") }, t("week.browse")));
}
