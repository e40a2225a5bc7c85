// The picture: the earlier view above a true time axis, the later view below, and the crossing between them.

import { fill, h, svg } from "../dom.js";
import { month, t, written } from "../i18n.js";
import { opener, words } from "../quotes.js";
import { openSource } from "../source.js";
import { choose, clamp, spread, swarm, timeScale } from "./layout.js";
import { whenOf } from "./marks.js";

const NARROWEST_WITH_LABELS = 560;
const GUTTER = 76;
const LABEL = { narrowest: 190, widest: 250, gap: 14, drift: 0.85 };
const DOT = 11;
const EVENT = 24;
const TURN_LABEL = 104;
const SILENCE = 120;
const TICK_ROOM = { month: 84, year: 40 };

// Heights from the top of the plot.
const TWO_SIDES = { earlier: 40, turn: 72, events: 112, axis: 142, neutral: 142, later: 206, bottom: 246 };
const ONE_SIDE = { neutral: 44, axis: 84, bottom: 112 };

/** Drawn again at every width. On a phone it has no labels, and the two ends stand below it. */
export function chart(story, signal) {
  const holder = h("div.chart");
  let drawn;
  const observer = new ResizeObserver(([{ contentRect }]) => {
    const width = Math.floor(contentRect.width);
    if (width && width !== drawn) requestAnimationFrame(() => fill(holder, picture(story, width)));
    drawn = width;
  });
  observer.observe(holder);
  signal.addEventListener("abort", () => observer.disconnect());
  return holder;
}

function picture({ views: unplaced, events, confirmed, silentSince }, width) {
  const roomy = width >= NARROWEST_WITH_LABELS;
  const turning = unplaced.find((view) => view.turn);
  const rows = turning ? TWO_SIDES : ONE_SIDE;
  const left = roomy && turning ? GUTTER : 0;
  const dates = [...unplaced, ...events].map(({ date }) => date);
  const clear = turning
    ? { date: turning.date, room: TURN_LABEL }
    : silentSince && { date: silentSince, room: SILENCE };
  const scale = timeScale(dates, left, width, clear);
  const lanes = ["earlier", "neutral", "later"].map((side) => lane(unplaced, side, scale, rows));
  const [earlier, neutral, later] = lanes;
  const [above, below] = (turning ? [earlier, later] : [neutral, []]).map((views) => labels(roomy ? views : [], width));
  const frame = { rows, left, width, scale };
  const plot = svg(
    "svg.plot",
    { width, height: rows.bottom, role: "img", "aria-label": t("timeline.picture") },
    turning ? crossing(frame, earlier, later) : band(neutral, rows.neutral, "neutral"),
    turning &&
      turn(
        frame,
        later.find((view) => view.turn),
        confirmed,
      ),
    axis(frame),
    left && ["earlier", "later"].map((side) => svg(`text.side.${side}`, { y: rows[side] }, t(`side.${side}.short`))),
    above.map((label) => leader(label, 0)),
    below.map((label) => leader(label, rows.bottom)),
    turning && flags(frame, events),
    silentSince && silence(frame, silentSince),
    lanes.flat().map(dot),
  );
  return [labelRow(above, "above"), plot, labelRow(below, "below")];
}

function lane(views, side, scale, rows) {
  const placed = views.filter((view) => view.side === side).map((view) => ({ ...view, x: scale.x(view.date) }));
  const offsets = swarm(
    placed.map(({ x }) => x),
    DOT,
  );
  return placed.map((view, index) => ({ ...view, y: rows[side] + offsets[index] }));
}

/** As many as fit, unless that would push one far from its dot. */
function labels(views, width, count = Math.floor(width / (LABEL.narrowest + LABEL.gap))) {
  const importance = (view) => (view.end ? 3 : view.turn ? 2 : view.counter ? 1 : 0);
  const chosen = choose(views, count, importance, ({ x }) => x);
  const size = Math.min(LABEL.widest + LABEL.gap, (width + LABEL.gap) / chosen.length);
  const centres = spread(
    chosen.map(({ x }) => x),
    size,
    -LABEL.gap / 2,
    width + LABEL.gap / 2,
  );
  if (chosen.some(({ x }, index) => Math.abs(x - centres[index]) > size * LABEL.drift))
    return labels(views, width, count - 1);
  const half = (size - LABEL.gap) / 2;
  return chosen.map((view, index) => ({ view, from: centres[index] - half, to: centres[index] + half }));
}

function labelRow(row, place) {
  const card = ({ view, from, to }, index) => {
    const tag = view.counter && h("span.tag.counter", t("timeline.counter"));
    const look = `label.${view.side}.${view.end ? "end" : ""}`;
    const element = opener(look, view.evidence, h("span.when", whenOf(view), tag), words(view.evidence.quote));
    Object.assign(element.style, { width: `${to - from}px`, marginLeft: `${from - (row[index - 1]?.to ?? 0)}px` });
    return element;
  };
  return h(`div.labels.${place}`, row.map(card));
}

function leader({ view, from, to }, edge) {
  const [x, middle] = [clamp(view.x, from + 16, to - 16), (edge + view.y) / 2];
  return svg(`path.leader.${view.side}`, {
    d: `M${x},${edge} C${x},${middle} ${view.x},${middle} ${view.x},${view.y}`,
  });
}

function axis({ rows, left, width, scale }) {
  const tick = ({ x, date, year }) => [
    svg("line.tick", { x1: x, x2: x, y1: rows.axis, y2: rows.axis + 5 }),
    (year || Math.min(x, width - x) > 28) && svg("text.year", { x, y: rows.axis + 20 }, year || month(date)),
  ];
  return [
    svg("line.axis", { x1: left, x2: width, y1: rows.axis, y2: rows.axis }),
    scale.ticks(TICK_ROOM.month, TICK_ROOM.year).map(tick),
  ];
}

const band = (views, y, side) => svg(`line.band.${side}`, { x1: views[0].x, x2: views.at(-1).x, y1: y, y2: y });

/** Each view's band, and a dotted thread between them: no view was stated in that time. */
function crossing({ rows, left, width }, earlier, later) {
  const after = later.slice(later.findIndex((view) => view.turn));
  const before = earlier.filter((view) => view.x <= after[0].x);
  const [from, to] = [before.at(-1).x, after[0].x];
  const middle = (from + to) / 2;
  const d = `M${from},${rows.earlier} C${middle},${rows.earlier} ${middle},${rows.later} ${to},${rows.later}`;
  const stops = [svg("stop.earlier", { offset: 0 }), svg("stop.later", { offset: 1 })];
  return [
    svg(
      "linearGradient",
      { id: "turning", gradientUnits: "userSpaceOnUse", x2: 0, y1: rows.earlier, y2: rows.later },
      stops,
    ),
    svg("rect.interval", { x: from, width: to - from, y: rows.earlier, height: rows.later - rows.earlier }),
    [rows.earlier, rows.later].map((y) => svg("line.lane", { x1: left, x2: width, y1: y, y2: y })),
    band(before, rows.earlier, "earlier"),
    band(after, rows.later, "later"),
    from < to && svg("path.thread", { d, stroke: "url(#turning)" }),
  ];
}

function turn({ rows }, { x, y, date }, confirmed) {
  return svg(
    "g.turn",
    svg("line", { x1: x, x2: x, y1: rows.turn - 12, y2: y }),
    svg("text.name", { x: x + 9, y: rows.turn }, t(confirmed ? "timeline.turn.confirmed" : "timeline.turn")),
    svg("text", { x: x + 9, y: rows.turn + 18 }, t("timeline.by", { date: month(date) })),
    svg("circle", { cx: x, cy: y, r: 11 }),
  );
}

function flags({ rows, left, width, scale }, events) {
  const shown = events.slice(0, Math.floor((width - left) / EVENT));
  const centres = spread(
    shown.map(({ date }) => scale.x(date)),
    EVENT,
    left,
    width,
  );
  return shown.map((event, index) =>
    svg(
      "g.event",
      { onclick: () => openSource(event) },
      tooltip(event),
      svg("line", { x1: centres[index], y1: rows.events, x2: scale.x(event.date), y2: rows.axis }),
      svg("circle", { cx: centres[index], cy: rows.events, r: 9.5 }),
      svg("text", { x: centres[index], y: rows.events }, String(index + 1)),
    ),
  );
}

const silence = ({ rows, width, scale }, since) =>
  svg("line.silence", { x1: scale.x(since) + DOT, x2: width, y1: rows.neutral, y2: rows.neutral });

const dot = ({ evidence, side, counter, end, x, y }) =>
  svg(
    `circle.dot.${side}.${counter ? "counter" : ""}`,
    { cx: x, cy: y, r: end ? 7 : 5, onclick: () => openSource(evidence) },
    tooltip(evidence),
  );

const tooltip = (evidence) => svg("title", `${written(evidence)}\n${evidence.quote}`);
