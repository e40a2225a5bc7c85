// This week's candidates, answered with one click or key.

import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { languageOf, t } from "../i18n.js";
import { pair } from "../quotes.js";
import { readerLine } from "../reader.js";
import { href } from "../route.js";
import { syncNow } from "../shell.js";
import { verdictTag } from "../verdict.js";
import { button, empty, heading } from "../widgets.js";

export const live = true;

const REACTIONS = { y: "true", n: "false", b: "boring" };

export async function render({ all }, signal) {
  const { discovery, stalled } = await get("candidates", { everything: Boolean(all) });
  const { candidates, engine, why_empty, pending } = discovery;
  const other = h("a", { href: href("week", { all: all ? "" : "1" }) }, t(all ? "week.back" : "week.all"));
  const top = heading(t(all ? "week.all" : "nav.week"), t("week.lead"), other);
  if (!candidates.length && stalled) {
    return [top, empty(t("week.stalled"), t("week.stalled.text"), button(t("retry"), syncNow))];
  }
  if (!candidates.length) {
    const onward = [
      h("a", { href: href("topics") }, t("week.browse")),
      engine === "rules" && !pending && h("a", { href: href("settings") }, t("week.better")),
    ];
    return [top, empty(t(pending ? "week.pending" : "week.empty"), pending ? t("pending") : why_empty, onward)];
  }
  const list = h("div.candidates");
  const deck = new Deck(list, candidates);
  addEventListener("keydown", (event) => deck.press(event), { signal });
  return [
    top,
    list,
    h("footer.colophon", h("span.keys", t("week.keys")), await readerLine(signal)),
  ];
}

/** The cards, which of them the keys act on, and the order in which they were answered. */
class Deck {
  constructor(list, candidates) {
    this.answered = [];
    this.cards = candidates.map((candidate) => this.card(candidate));
    fill(list, this.cards);
    this.point(this.cards.find((card) => !card.dataset.reaction) ?? this.cards[0]);
  }

  card(candidate) {
    const { topic, kind, signal, verdict } = candidate;
    const manner = t(kind === "parallel_stance" ? "kind.parallel_stance" : `signal.${signal}`);
    const card = h(
      "article.card.candidate",
      { tabindex: -1, "aria-label": topic, onfocusin: () => this.point(card) },
      h("header", h("h2", { lang: languageOf(topic) }, topic), h("span.hint", manner), verdict && verdictTag(verdict)),
      pair(candidate),
      h("footer", h("div.row.reactions"), h("a", { href: href("timeline", { topic }) }, t("week.timeline"))),
    );
    this.drawReaction(card, candidate.id, candidate.reaction);
    return card;
  }

  drawReaction(card, candidate, reaction) {
    const choice = (key, label, chosen) =>
      button([label, h("kbd", { "aria-hidden": "true" }, key)], () => this.react(card, candidate, chosen), "", {
        "aria-keyshortcuts": key,
      });
    card.dataset.reaction = reaction ?? "";
    fill(
      card.querySelector(".reactions"),
      reaction
        ? [h("span.said", { role: "status" }, t(`reacted.${reaction}`)), choice("u", t("undo"), null)]
        : [
            h("span.question", t("question.change")),
            Object.entries(REACTIONS).map(([key, name]) => choice(key, t(`react.${name}`), name)),
          ],
    );
  }

  async react(card, candidate, reaction) {
    await post("reactions", { candidate, reaction });
    this.drawReaction(card, candidate, reaction);
    this.answered = this.answered.filter((each) => each !== card).concat(reaction ? [card] : []);
    const next = this.cards.slice(this.cards.indexOf(card)).find((each) => !each.dataset.reaction);
    (next ?? card).focus();
  }

  point(card) {
    this.current?.classList.remove("current");
    this.current = card;
    card.classList.add("current");
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || document.querySelector("dialog")) return;
    const key = event.key.toLowerCase();
    const step = { j: 1, k: -1 }[key];
    if (step) return this.cards[this.cards.indexOf(this.current) + step]?.focus();
    const card = key === "u" && !this.current.dataset.reaction ? this.answered.at(-1) : this.current;
    card?.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`)?.click();
  }
}
