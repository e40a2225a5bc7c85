// One topic through time, beside the overview of all of them.

import { get } from "../api.js";
import { h } from "../dom.js";
import { day, languageOf, month, t, timeBetween, written } from "../i18n.js";
import { pickButton, unpairButton } from "../pairing.js";
import { isRecalled, opener, pair, quote, words } from "../quotes.js";
import { foundBy } from "../reader.js";
import { href } from "../route.js";
import { nowWords } from "../think-now.js";
import { chart } from "../timeline/chart.js";
import { editing } from "../timeline/editing.js";
import { marks, whenOf } from "../timeline/marks.js";
import { overview } from "../timeline/overview.js";
import { verdictBar, verdictOn } from "../verdict.js";
import { empty, heading, section } from "../widgets.js";

export const live = true;

const TOPICS_BESIDE = 14;

export async function render({ topic }, signal) {
  const [timeline, topics, { verdicts }] = await Promise.all([
    get("timeline", { topic }),
    get("topics"),
    get("verdicts"),
  ]);
  const known = topics.find(({ name }) => name === timeline.topic); // A subject in the user's own words has no entry.
  const story = marks(timeline);
  const title = h("span.subject", { lang: languageOf(timeline.topic) }, timeline.topic);
  const search = h("a", { href: href("search", { query: topic }) }, t("timeline.search"));
  const body = story.views.length
    ? [
        heading(title, extent(story.views), known && editing(known, topics)),
        figure(timeline, story, signal),
        known && timeline.change && verdictBar(timeline.change.id, verdictOn(timeline.change, verdicts)),
        timeline.change && h("p.hint.found-by", foundBy(timeline.change), unpairButton(timeline.change)),
        section(t("timeline.every"), null, h("ol.story", story.views.map(entry), timeline.said.map(saidHere))),
      ]
    : [heading(title), empty(t("timeline.empty"), t("timeline.empty.text"), search)];
  return [h("div", body), topics.length > 0 && beside(topics, timeline.topic)];
}

function extent(views) {
  const [first, last] = [views[0].date, views.at(-1).date];
  const named = month(first) === month(last) ? day : month;
  const period = first === last ? [day(first)] : [`${named(first)} – ${named(last)}`, timeBetween(first, last)];
  return [t("views", { n: views.length }), ...period].join(" · ");
}

function figure({ change, silent_since: silentSince }, story, signal) {
  const confirmed = change?.verdict === "accurate" || change?.reaction === "true";
  const steady = silentSince ? t("timeline.silent", { date: day(silentSince) }) : t("timeline.steady");
  return h(
    "figure.card.timeline",
    chart({ ...story, confirmed, silentSince }, signal),
    change && pair(change),
    story.events.length > 0 && events(story.events),
    h("figcaption", change ? legend(story.views, change) : steady),
  );
}

function events(list) {
  const item = (event, index) =>
    h(
      "li",
      h("span.number", String(index + 1)),
      opener("brief", event, h("span.when", written(event)), words(event.quote)),
    );
  return h("div.events", h("h2", t("between"), h("span.hint", t("between.hint"))), h("ol", list.map(item)));
}

function legend(views, change) {
  const keys = [
    ["earlier", t("side.earlier")],
    ["later", t("side.later")],
    views.some(({ side }) => side === "neutral") && ["neutral", t("side.neutral")],
    views.some(({ counter }) => counter) && ["counter", t("timeline.counter")],
    !isRecalled(change) && ["unknown", t("timeline.thread")],
  ];
  return keys.filter(Boolean).map(([look, text]) => h(`span.key.${look}`, text));
}

function entry(view) {
  const tag = view.counter ? t("timeline.counter") : view.side !== "neutral" && t(`side.${view.side}`);
  const shown = quote(view.evidence, { when: whenOf(view), tag });
  return h(`li.${view.side}.${view.turn ? "turned" : ""}`, shown, pickButton(view.evidence));
}

/** What the user answered here. It has no source to open, since no note holds it. */
const saidHere = ({ date, view, answer, now }) =>
  h(
    "li.later.said-here",
    h("span.when", day(date), h("span.tag", t("now.here"))),
    answer && h("p", t("timeline.revisited", { date: written(view), answer: t(`said.revisit.${answer}`) })),
    now && nowWords(now),
  );

function beside(topics, current) {
  const near = topics.filter(({ name }, index) => index < TOPICS_BESIDE || name === current);
  const all = h("a", { href: href("topics") }, t("topics.all", { n: topics.length }));
  return h("aside", h("h2", all), overview(topics, near, current));
}
