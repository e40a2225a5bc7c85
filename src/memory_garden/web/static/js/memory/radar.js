// The skills by kind, as a radar. Each axis leads to its cards.

import { get } from "../api.js";
import { h, svg } from "../dom.js";
import { t } from "../i18n.js";
import { setParams } from "./cards.js";
import { cardRows } from "./list.js";

export const KINDS = ["integration", "generative", "procedural", "knowledge", "publishing"];

const RADIUS = 100;
const LABEL = 1.16; // Of the radius.
const MOST_RINGS = 4;

function point(index, share) {
  const angle = (2 * Math.PI * index) / KINDS.length;
  return [Math.sin(angle) * RADIUS * share, -Math.cos(angle) * RADIUS * share];
}

const outline = (look, share) => svg(`polygon.${look}`, { points: KINDS.map((kind, i) => point(i, share(kind))).join(" ") });

export async function skillsView({ cards }, open, params) {
  const ids = await get("memory/skills");
  const most = Math.max(1, ...KINDS.map((kind) => ids[kind].length));
  const share = (kind) => ids[kind].length / most;
  const rows = cardRows(open);

  function choose(kind) {
    const wanted = new Set(ids[kind]);
    axes.forEach((each, index) => each.setAttribute("aria-pressed", KINDS[index] === kind));
    rows.show(
      cards.filter(({ id }) => wanted.has(id)),
      `${t(`skill.${kind}`)}: ${t(`skill.${kind}.about`)}`,
    );
  }

  function axis(kind, index) {
    const [[x2, y2], [cx, cy], [x, y]] = [1, share(kind), LABEL].map((each) => point(index, each));
    const pick = () => (setParams({ kind }), choose(kind));
    const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), pick());
    const anchor = index === 0 ? "middle" : x > 0 ? "start" : "end";
    return svg(
      "g.spoke",
      { role: "button", tabindex: 0, onclick: pick, onkeydown },
      svg("line", { x2, y2 }),
      svg("line.reach", { x2: x, y2: y }),
      svg("circle", { cx, cy, r: 3 }),
      svg("text", { x, y, "text-anchor": anchor }, `${t(`skill.${kind}`)} ${ids[kind].length}`),
    );
  }

  const axes = KINDS.map(axis);
  const steps = Math.min(most, MOST_RINGS);
  const rings = Array.from({ length: steps }, (_, ring) => outline("grid", () => (ring + 1) / steps));
  const picture = svg(
    "svg.radar.layer-skill",
    { viewBox: "-210 -132 420 242", role: "group", "aria-label": t("skill.picture") },
    rings,
    outline("area", share),
    axes,
  );
  const fullest = KINDS.find((kind) => share(kind) === 1);
  if (fullest) choose(KINDS.includes(params.kind) ? params.kind : fullest);
  else rows.show([], t("skill.none"));
  return { element: h("div.stack", picture, rows.element), light: rows.light };
}
