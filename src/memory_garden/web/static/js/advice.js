// The server's messages are written for a terminal. Here their commands become links, and their names the page's.

import { h } from "./dom.js";
import { hasString, t } from "./i18n.js";
import { href } from "./route.js";

// What a command does, the page does there. Null: the control is beside the message already.
const PLACES = [
  [/`(models|connect|consent|config|init|sync)\b/, ["settings", href("settings")]],
  [/`discover\b/, ["all", href("week", { all: "1" })]],
  [/`topics\b/, ["topics", href("topics")]],
  [/`verdict\b/, ["answers", href("verdicts")]],
  [/`correct\b/, null],
];
const CLAUSE_ENDS = /(?<=[.;] |[。；])/;
const NAMES = /(`[^`]*`|\bMG_[A-Z_]+|(?:[Tt]he )?(?:rules|local|llm) engine| ?(?:rules|local|llm) 引擎)/;

/** A message gives its cause first, so only a later clause that advises a command gives way to a link. */
export function message(text) {
  const [cause, ...rest] = text.split(CLAUSE_ENDS);
  const placeOf = (clause) => PLACES.find(([command]) => command.test(clause));
  const kept = [cause, ...rest.filter((clause) => !placeOf(clause))].join("");
  const ended = kept.trimEnd().replace(/;$/, ".").replace(/；$/, "。");
  const places = new Set(rest.map((clause) => placeOf(clause)?.[1]).filter(Boolean));
  return [
    ended.split(NAMES).map((part, index) => (index % 2 ? named(part) : part)),
    [...places].map(([name, to]) => to !== location.hash && h("a.remedy", { href: to }, t(`remedy.${name}`))),
  ];
}

function named(name) {
  if (name.startsWith("`")) return h("code", name.slice(1, -1));
  if (!name.startsWith("MG_")) return t(`reader.${/rules|local|llm/.exec(name)[0]}`);
  const label = `setting.${name.slice(3).toLowerCase()}`;
  return hasString(label) ? h("a", { href: href("settings") }, `“${t(label)}”`) : h("code", name);
}
