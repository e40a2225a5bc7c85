// A memory card on the page: how it is shown, found and changed, and the decisions that it takes.

import { post } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { words } from "../quotes.js";
import { currentRoute, href, redraw } from "../route.js";
import { button, checkbox, form, input, toast } from "../widgets.js";

export const tags = ({ layer, status, protected: kept, private: secret }) =>
  h(
    "span.row",
    h(`span.tag.layer-${layer}`, t(`layer.${layer}`)),
    status !== "active" && h("span.tag", t(`card.${status}`)),
    kept && h("span.tag", t("card.protected")),
    secret && h("span.tag", t("source.private")),
  );

export const cardLink = (card, open) => button([tags(card), words(card.text)], () => open(card.id), "quote.brief");

/** The cards that hold every typed word, or have it as their id. */
export function matching(cards, typed) {
  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = fold(typed).split(/\s+/).filter(Boolean);
  return wanted.length ? cards.filter(({ id, text }) => wanted.every((word) => fold(`${text} ${id}`).includes(word))) : cards;
}

export const searchBox = (label, value, oninput) =>
  input("query", { type: "search", value, placeholder: label, "aria-label": label, oninput });

/** Keeps these in the address, so that they survive a redraw. */
export const setParams = (changes) => history.replaceState(null, "", href("memory", { ...currentRoute().params, ...changes }));

/** Posts a change. A gate's refusal is thrown, and otherwise the page is drawn again with `card(result)` open. */
export async function change(path, body, card) {
  const result = await post(`memory/${path}`, body);
  if (result.refused) throw new Error(result.reasons.join(" "));
  result.reasons.forEach(toast);
  if (card) setParams({ card: card(result) });
  redraw();
}

export const cardPath = ({ id }) => `cards/${encodeURIComponent(id)}`;

/** Of the cards just written, the one to open: that which may replace another, since the user is asked about it. */
export const worthOpening = ({ cards, may_replace }) => Object.keys(may_replace)[0] ?? cards[0].id;

export const overriding = (cards) => cards.some((card) => card.protected) && checkbox("override", t("decide.override"));

export function decisions(card, rivals) {
  const waiting = rivals.length ? ["approve", "keep_both", "reject"] : ["approve", "reject"];
  const actions = { pending: waiting, active: ["forget"], withdrawn: [] }[card.status] ?? ["restore"];
  const retires = { pending: rivals, active: [card] }[card.status] ?? [];
  const decide = ({ action, override }) => change(cardPath(card), { action, override: Boolean(override) });
  const label = (action) => t(action === "approve" && rivals.length ? "decide.replace" : `decide.${action}`);
  return form(
    "stack",
    decide,
    card.approved_by.map((name) => h("p.hint", t("review.second", { name }))),
    overriding(retires),
    h(
      "div.row",
      actions.map((action) => h("button", { name: "action", value: action }, label(action))),
    ),
  );
}
