// The memory as concentric rings: evidence outermost, skills at the core, conflicts in red.

import { h, svg } from "../dom.js";
import { t } from "../i18n.js";
import { matching, searchBox } from "./cards.js";
import { LAYERS, dotRadius, middleRadius, outerRadius, place } from "./rings.js";
import { zoomable } from "./zoom.js";

const MARGIN = 6;
const CLEAR_LINKS = 200; // Past this many they fade, or they would hide the cards.

export function ringsView(graph, open) {
  const picture = onion(graph, open);
  const idsOf = (cards) => new Set(cards.map(({ id }) => id));
  const query = searchBox(t("memory.find"), "", () => light());
  const light = (trace) =>
    trace
      ? picture.light(idsOf(trace.cards), trace.cards[0].id)
      : picture.light(query.value.trim() ? idsOf(matching(graph.cards, query.value)) : null);
  const keys = ["waiting", "conflict"].map((key) => h(`span.key.${key}`, t(`memory.key.${key}`)));
  return { element: h("figure", query, picture.element, h("figcaption", keys, h("span", t("memory.key.click")))), light };
}

/** `light(ids)` dims every other card; without ids it lights all again. */
function onion(graph, open) {
  const [places, r] = [place(graph), dotRadius(graph.cards)];
  const disputed = new Set(graph.conflicts.flat());
  const parts = new Map(); // Each element, and the cards that must be lit for it to be.
  const part = (ids, element) => (parts.set(element, ids), element);

  function edge(look, ids) {
    const [from, to] = ids.map((id) => places.get(id));
    return part(ids, svg(`line.edge.${look}`, { x1: from.x, y1: from.y, x2: to.x, y2: to.y }));
  }

  const link = ({ source, target }) => edge("", [source, target]);

  function node({ id, layer, status, text }) {
    const { x: cx, y: cy } = places.get(id);
    const look = `layer-${layer}.${status}.${disputed.has(id) ? "conflict" : ""}`;
    return part([id], svg(`circle.node.${look}`, { cx, cy, r, "data-card": id }, svg("title", text)));
  }

  const picture = svg(
    "svg",
    {
      role: "img",
      "aria-label": t("memory.picture"),
      onclick: ({ target }) => target.dataset.card && open(target.dataset.card),
    },
    LAYERS.map((layer) => svg(`circle.peel.layer-${layer}`, { r: outerRadius(layer) })),
    LAYERS.map((layer) => svg(`text.layer-${layer}`, { y: -middleRadius(layer) }, t(`layer.${layer}`))),
    svg("g", { "stroke-opacity": Math.min(1, CLEAR_LINKS / graph.links.length) }, graph.links.map(link)),
    graph.conflicts.map((ids) => edge("conflict", ids)),
    svg("g", { "stroke-width": r / 3.5 }, graph.cards.map(node)),
  );

  function light(ids, chosen) {
    picture.classList.toggle("focused", Boolean(ids));
    for (const [element, needed] of parts) {
      element.classList.toggle(
        "lit",
        needed.every((id) => ids?.has(id)),
      );
      element.classList.toggle("chosen", Boolean(chosen) && element.dataset.card === chosen);
    }
  }

  return { element: h("div.onion", picture, zoomable(picture, outerRadius(LAYERS[0]) + MARGIN)), light };
}
