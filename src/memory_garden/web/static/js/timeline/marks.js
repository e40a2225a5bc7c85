// A timeline from the server, as the views and events that the chart and the list both show.

import { t, written } from "../i18n.js";
import { isRecalled } from "../quotes.js";

const SIDES = { "-1": "earlier", 0: "neutral", 1: "later" };

const same = (a, b) => a.id === b.id && a.quote === b.quote;
const overlaps = (a, b) => a.id === b.id && (a.quote.includes(b.quote) || b.quote.includes(a.quote));
const byDate = (a, b) => a.date.localeCompare(b.date);

export function marks({ entries, sides, turning_point, change, interval_events, counter_evidence }) {
  const views = entries.map((evidence, index) => ({
    evidence,
    side: SIDES[sides[index]],
    turn: index === turning_point,
    end: Boolean(change) && (same(evidence, change.earlier) || same(evidence, change.later)),
    recalled: Boolean(change) && isRecalled(change) && same(evidence, change.earlier),
  }));
  for (const evidence of counter_evidence.filter(({ date }) => date)) {
    const known = views.find((view) => overlaps(view.evidence, evidence));
    if (!known) views.push({ evidence, side: "earlier", counter: true });
    else if (!known.end) Object.assign(known, { counter: true, side: known.side === "later" ? "later" : "earlier" });
  }
  return {
    views: views.map((view) => ({ ...view, date: view.evidence.date })).sort(byDate),
    events: interval_events.filter(({ date }) => date).sort(byDate),
  };
}

export const whenOf = ({ recalled, evidence }) =>
  recalled ? t("pair.recalled", { date: written(evidence) }) : written(evidence);
