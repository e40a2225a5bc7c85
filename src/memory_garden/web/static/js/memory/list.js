// The cards as a plain list, newest first, with a search.

import { fill, h } from "../dom.js";
import { day, t } from "../i18n.js";
import { words } from "../quotes.js";
import { button, select } from "../widgets.js";
import { matching, searchBox, setParams, tags } from "./cards.js";
import { LAYERS } from "./rings.js";

const AT_ONCE = 50;

export function cardList({ cards }, open, params) {
  const query = searchBox(t("memory.find"), params.query, narrow);
  const layers = [["", t("memory.layers")], ...LAYERS.map((layer) => [layer, t(`layer.${layer}`)])];
  const layer = select("layer", layers, params.layer, { "aria-label": t("memory.layer"), onchange: narrow });
  const rows = cardRows(open);

  function list() {
    const found = matching(cards, query.value).filter((card) => [card.layer, ""].includes(layer.value));
    rows.show(found, t(cards.length ? "memory.matches" : "memory.empty", { n: found.length }));
  }

  function narrow() {
    setParams({ query: query.value, layer: layer.value });
    list();
  }

  list();
  return { element: h("div.stack", h("div.bar.finding", query, layer), rows.element), light: rows.light };
}

/** `show(cards, summary)` lists them, a few dozen at a time. */
export function cardRows(open) {
  const [summary, list] = [h("p.hint", { role: "status" }), h("ol.card-list")];
  let chosen;

  const row = (card) =>
    h(
      "li",
      button([h("span.row", tags(card), h("span.hint", day(card.recorded_at))), words(card.text)], () => open(card.id), "quote.brief", {
        "data-card": card.id,
        "aria-current": card.id === chosen && "true",
      }),
    );

  function show(cards, text, count = AT_ONCE) {
    const more = cards.length > count && h("li", button(t("memory.more"), () => show(cards, text, count + AT_ONCE), "link"));
    fill(summary, text);
    fill(list, cards.slice(0, count).map(row), more);
  }

  function light(trace) {
    chosen = trace?.cards[0].id;
    for (const each of list.querySelectorAll("[data-card]")) each.ariaCurrent = each.dataset.card === chosen ? "true" : null;
  }

  return { element: h("div", summary, list), show, light };
}
