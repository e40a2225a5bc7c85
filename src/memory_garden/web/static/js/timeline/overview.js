// Every topic on one shared time axis, a row each.

import { h, svg } from "../dom.js";
import { languageOf, month, t } from "../i18n.js";
import { href } from "../route.js";
import { timeScale } from "./layout.js";

/** `all` sets the axis, so that it stays still while `shown` is filtered. Positions are percentages. */
export function overview(all, shown, current) {
  const scale = timeScale(
    all.flatMap(({ dates }) => [dates[0], dates.at(-1)]),
    0,
    100,
  );
  const ticks = current ? scale.ticks(32, 20) : scale.ticks(14, 7);
  const labels = ticks.map(({ x, date, year }) => svg("text.year", { x: `${x}%`, y: 14 }, year || month(date)));
  const row = (topic) =>
    h(
      `a.topic.${topic.muted ? "muted" : ""}`,
      { href: href("timeline", { topic: topic.name }), "aria-current": topic.name === current && "page" },
      h("span.name", { lang: languageOf(topic.name) }, topic.name),
      strip(topic, scale, ticks),
      h("span.hint", remark(topic)),
    );
  return h("div.overview", h("div.topic.years", { "aria-hidden": "true" }, svg("svg.strip", labels)), shown.map(row));
}

function strip({ dates, turning_date: turn }, scale, ticks) {
  const at = (date) => `${scale.x(date)}%`;
  const side = (date) => (!turn ? "neutral" : date < turn ? "earlier" : "later");
  const span = (from, to) => svg(`line.span.${side(from)}`, { x1: at(from), x2: at(to), y1: "50%", y2: "50%" });
  return svg(
    "svg.strip",
    { "aria-hidden": "true" },
    ticks.map(({ x }) => svg("line.lane", { x1: `${x}%`, x2: `${x}%`, y2: "100%" })),
    turn ? [span(dates[0], turn), span(turn, dates.at(-1))] : span(dates[0], dates.at(-1)),
    [...new Set(dates)].map((date) => svg(`circle.speck.${side(date)}`, { cx: at(date), cy: "50%", r: 3.2 })),
    turn && svg("circle.ring", { cx: at(turn), cy: "50%", r: 7 }),
  );
}

function remark({ dates, turning_date, silent_since, muted }) {
  if (muted) return t("topics.muted");
  if (turning_date) return t("topics.turn", { date: month(turning_date) });
  return silent_since ? t("topics.silent", { date: month(silent_since) }) : t("views", { n: dates.length });
}
