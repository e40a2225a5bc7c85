// The vault's words on the page. Every quote opens its source.

import { h } from "./dom.js";
import { languageOf, t, timeBetween, written } from "./i18n.js";
import { openSource } from "./source.js";

// Links' targets and emphasis marks are hidden, as in Obsidian's reading view. The source shows every character.
const MARKUP = /(!?\[(?=[^[\]]*\]\([^()\s]*\))|\]\([^()\s]*\)|\[\[(?:[^[\]|]*\|)?|\]\]|\*\*|==)/;

export function words(text, decorate = (part) => part) {
  const parts = text
    .split(MARKUP)
    .map((part, index) => (index % 2 ? h("span", { hidden: true }, part) : decorate(part)));
  return h("span.words", { lang: languageOf(text) }, parts);
}

/** A button that opens the source of `evidence`. Selecting its text is not a click. */
export function opener(look, evidence, ...children) {
  const onclick = (event) => (event.detail && String(getSelection())) || openSource(evidence);
  return h(`button.quote.${look}`, { type: "button", onclick }, children);
}

export function quote(evidence, { look = "", when = written(evidence), tag, decorate } = {}) {
  const tags = [
    tag,
    evidence.authorship !== "own" && t(`authorship.${evidence.authorship}`),
    evidence.revision && t("quote.revision"),
  ];
  return opener(
    look,
    evidence,
    h(
      "span.when",
      h("time", { datetime: evidence.date }, when),
      tags.map((text) => text && h("span.tag", text)),
    ),
    words(evidence.quote, decorate),
    h("span.place", [evidence.about, `${evidence.path}:${evidence.line}`].filter(Boolean).join(" · ")),
  );
}

/** Whether both ends were written at once, as in "I used to think…". */
export const isRecalled = ({ earlier, later }) => earlier.date === later.date && !earlier.revision;

export function pair(ends) {
  const { earlier, later } = ends;
  const recalled = isRecalled(ends);
  // One sentence may tell of the whole change.
  if (recalled && earlier.quote === later.quote) return quote(later, { look: "later" });
  return h(
    "div.pair",
    quote(earlier, { look: "earlier", when: recalled ? t("pair.recalled", { date: written(earlier) }) : undefined }),
    h("div.gap", h("span", recalled ? t("pair.same") : timeBetween(earlier.date, later.date))),
    quote(later, { look: "later" }),
  );
}
