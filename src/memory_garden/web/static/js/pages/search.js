// Passages by words and meaning, within dates.

import { get } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { pickButton } from "../pairing.js";
import { quote } from "../quotes.js";
import { go, href } from "../route.js";
import { empty, field, form, heading, input } from "../widgets.js";

export async function render({ query, since, until }) {
  const controls = form(
    "bar",
    (values) => go("search", values),
    field(t("search.for"), input("query", { type: "search", value: query, required: true, autofocus: true })),
    field(t("search.since"), input("since", { type: "date", value: since })),
    field(t("search.until"), input("until", { type: "date", value: until })),
    h("button.primary", t("nav.search")),
  );
  const failed = (error) => empty(t("search.failed"), error.message);
  const found = query && get("search", { query, since, until }).then((reply) => results(reply, query), failed);
  return [heading(t("nav.search"), t("search.lead")), controls, await found];
}

function results({ results: found, close, mode }, query) {
  if (!found.length) return empty(t("search.empty"), t("search.empty.text"));
  const decorate = highlighter(query);
  const count = close ? "search.count" : "search.nearest";
  return [
    h(
      "p.row.hint.summary",
      h("span", t(mode === "keyword" ? "search.keywords" : count, { n: found.length })),
      h("a", { href: href("timeline", { topic: query }) }, t("search.timeline")),
    ),
    h(
      "ol.results",
      found.map((evidence) => h("li", quote(evidence, { decorate }), pickButton(evidence))),
    ),
  ];
}

function highlighter(query) {
  const segments = [...new Intl.Segmenter("zh", { granularity: "word" }).segment(query)];
  // Letters and digits alone, so a term needs no escaping. Short Latin words would light up half the page.
  const terms = segments
    .map(({ segment }) => segment)
    .filter((term) => /^(\p{Script=Han}+|[\p{L}\p{N}]{3,})$/u.test(term));
  const pattern = new RegExp(`(${terms.join("|") || "(?!)"})`, "iu");
  return (text) => text.split(pattern).map((part, index) => (index % 2 ? h("mark", part) : part));
}
