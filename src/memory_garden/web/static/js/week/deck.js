// The week's cards, which of them the keys act on, and the order in which they were answered.

import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { button } from "../widgets.js";

/**
 * A question has an `id`, a `label`, a `top` to show, the `prompt` and its `choices` by key, and a `link`.
 * `answer()` gives the one that stands, `save(answer)` changes it, and `said()` shows it.
 */
export class Deck {
  constructor(questions) {
    this.answered = [];
    this.cards = questions.map((question) => this.card(question));
    this.point(this.cards.find((card) => !card.dataset.answer) ?? this.cards[0]);
  }

  card(question) {
    const { id, label, top, link } = question;
    const card = h(
      "article.card.candidate",
      { tabindex: -1, "aria-label": label, "data-about": id, onfocusin: () => this.point(card) },
      top,
      h("footer", h("div.row.choices"), link),
      h("div.afterword"),
    );
    this.drawAnswer(card, question);
    return card;
  }

  drawAnswer(card, question) {
    const choice = (key, label, answer) =>
      button([label, h("kbd", { "aria-hidden": "true" }, key)], () => this.save(card, question, answer), "", {
        "aria-keyshortcuts": key,
      });
    card.dataset.answer = question.answer() ?? "";
    const [said, afterword] = question.answer() ? question.said() : [];
    fill(
      card.querySelector(".choices"),
      said
        ? [h("span.said", { role: "status" }, said), choice("u", t("undo"), null)]
        : [h("span.prompt", question.prompt), question.choices.map((each) => choice(...each))],
    );
    fill(card.querySelector(".afterword"), afterword);
  }

  async save(card, question, answer) {
    await question.save(answer);
    this.drawAnswer(card, question);
    this.answered = this.answered.filter((each) => each !== card).concat(answer ? [card] : []);
    const next = this.cards.slice(this.cards.indexOf(card)).find((each) => !each.dataset.answer);
    // The page stays still while a line about the answer can be added.
    (next ?? card).focus({ preventScroll: Boolean(card.querySelector("input")) && !this.byKey });
    this.byKey = false;
  }

  point(card) {
    this.current?.classList.remove("current");
    this.current = card;
    card.classList.add("current");
  }

  press(event) {
    const elsewhere = event.target.matches("input, textarea, select") || document.querySelector("dialog");
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || elsewhere) return;
    const key = event.key.toLowerCase();
    const step = { j: 1, k: -1 }[key];
    if (step) return this.cards[this.cards.indexOf(this.current) + step]?.focus();
    const card = key === "u" && !this.current.dataset.answer ? this.answered.at(-1) : this.current;
    const choice = card?.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
    this.byKey = Boolean(choice);
    choice?.click();
  }
}
