// A memory card on the page: in a list, in full with its derivation, and with the decisions that it takes.

import { post } from "../api.js";
import { h } from "../dom.js";
import { day, t } from "../i18n.js";
import { quote, words } from "../quotes.js";
import { redraw } from "../route.js";
import { button, checkbox, form, toast } from "../widgets.js";

export const tags = ({ layer, status, protected: kept, private: secret }) =>
  h(
    "span.row",
    h(`span.tag.layer-${layer}`, t(`layer.${layer}`)),
    status !== "active" && h("span.tag", t(`card.${status}`)),
    kept && h("span.tag", t("card.protected")),
    secret && h("span.tag", t("source.private")),
  );

export const cardLink = (card, open) => button([tags(card), words(card.text)], () => open(card.id), "quote.brief");

/** `trace` holds the card first, then everything that its links reach. */
export function cardTrace({ cards: [card, ...others], links }, open) {
  const byId = new Map(others.map((other) => [other.id, other]));
  const relation = ({ id }) => {
    if (card.conflicts_with.includes(id) || byId.get(id).conflicts_with.includes(card.id)) return t("link.conflict");
    if (card.superseded_by === id) return t("link.superseded");
    const out = links.find(({ source, target }) => source === card.id && target === id);
    const back = links.find(({ source, target }) => source === id && target === card.id);
    return t(out ? `link.${out.type}` : back ? `link.${back.type}.back` : "link.further");
  };
  const related = Object.entries(Object.groupBy(others, relation));
  const details = [
    t("card.recorded", { author: card.author, date: day(card.recorded_at) }),
    card.valid_from && t("card.from", { date: day(card.valid_from) }),
    card.valid_until && t("card.until", { date: day(card.valid_until) }),
    card.applies_when && t("card.applies", { when: card.applies_when }),
    t("card.importance", { importance: card.importance }),
  ];
  return [
    h("p.remark", words(card.text)),
    h("p.hint", details.filter(Boolean).join(" · "), h("br"), card.file),
    card.reason && h("p.hint", card.reason),
    card.evidence.map((evidence) => quote(evidence, { look: "brief.cited" })),
    related.map(([name, group]) =>
      h(
        "div.related",
        h("span.label", name),
        group.map((other) => cardLink(other, open)),
      ),
    ),
    decisions(card, card.conflicts_with.map((id) => byId.get(id)).filter(Boolean)),
  ];
}

export function decisions(card, rivals) {
  const waiting = rivals.length ? ["approve", "keep_both", "reject"] : ["approve", "reject"];
  const actions = { pending: waiting, active: ["forget"], withdrawn: [] }[card.status] ?? ["restore"];
  const retires = { pending: rivals, active: [card] }[card.status] ?? [];
  async function decide({ action, override }) {
    const { reasons } = await post(`memory/cards/${encodeURIComponent(card.id)}`, {
      action,
      override: Boolean(override),
    });
    reasons.forEach(toast);
    redraw();
  }
  const label = (action) => t(action === "approve" && rivals.length ? "decide.replace" : `decide.${action}`);
  return form(
    "stack",
    decide,
    retires.some((each) => each.protected) && checkbox("override", t("decide.override")),
    h(
      "div.row",
      actions.map((action) => h("button", { name: "action", value: action }, label(action))),
    ),
  );
}
