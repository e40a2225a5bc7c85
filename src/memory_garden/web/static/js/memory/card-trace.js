// One card in full: what it may replace, what its links reach, and the forms that edit and link it.

import { fill, h } from "../dom.js";
import { day, t } from "../i18n.js";
import { quote, words } from "../quotes.js";
import { button, disclosure, field, form, select } from "../widgets.js";
import { cardLink, cardPath, change, decisions, matching, overriding, searchBox, worthOpening } from "./cards.js";
import { KINDS } from "./radar.js";

const RELATIONS = ["derived_from", "explains", "constrains", "provenance", "supersedes"];
const TARGETS_OFFERED = 5;

/** `cards` holds the card first, then everything that its links reach. `all` are the cards that it may be linked to. */
export function cardTrace({ cards: [card, ...others], links, related }, all, open) {
  const byId = new Map(others.map((other) => [other.id, other]));
  const outgoing = (id) => links.find(({ source, target }) => source === card.id && target === id);
  function relation(other) {
    const disputed = card.conflicts_with.includes(other.id) || other.conflicts_with.includes(card.id);
    if (disputed) return t([card, other].every(({ status }) => status === "active") ? "link.beside" : "link.conflict");
    if (card.superseded_by === other.id) return t("link.superseded");
    const out = outgoing(other.id);
    const back = links.find(({ source, target }) => source === other.id && target === card.id);
    return t(out ? `link.${out.type}` : back ? `link.${back.type}.back` : "link.further");
  }
  const unlink = ({ target, type }) =>
    button(t("link.remove"), () => change(`${cardPath(card)}/links`, { relation: type, target, remove: true }), "link");
  const details = [
    t("card.recorded", { author: card.author, date: day(card.recorded_at) }),
    card.valid_from && t("card.from", { date: day(card.valid_from) }),
    card.valid_until && t("card.until", { date: day(card.valid_until) }),
    card.applies_when && t("card.applies", { when: card.applies_when }),
    t("card.importance", { importance: card.importance }),
  ];
  const standing = ["active", "pending"].includes(card.status);
  return [
    h("p.remark", words(card.text)),
    h("p.hint", details.filter(Boolean).join(" · "), h("br"), card.file),
    card.said && h("p.hint", t("card.said", { words: card.said })),
    card.reason && h("p.hint", card.reason),
    card.evidence.map((evidence) => quote(evidence, { look: "brief.cited" })),
    card.status === "active" && related.map((old) => offer(card, old, open)),
    Object.entries(Object.groupBy(others, relation)).map(([name, group]) =>
      h(
        "div.related",
        h("span.label", name),
        group.map((other) => h("div.linked", cardLink(other, open), outgoing(other.id) && unlink(outgoing(other.id)))),
      ),
    ),
    standing && [editing(card), linking(card, all)],
    decisions(card, card.conflicts_with.map((id) => byId.get(id)).filter(Boolean)),
  ];
}

const link = (card, relation, target, override) =>
  change(`${cardPath(card)}/links`, { relation, target, override: Boolean(override) });

const submit = (name, value, label, look = "") => h(`button.${look}`, { name, value }, label);

const offer = (card, old, open) =>
  form(
    "stack.offer",
    ({ relation, override }) => link(card, relation, old.id, override),
    h("span.label", t("replace.question", { date: day(old.valid_from ?? old.recorded_at) })),
    cardLink(old, open),
    overriding([old]),
    h("div.row", submit("relation", "supersedes", t("replace.yes"), "primary"), submit("relation", "beside", t("replace.no"))),
  );

function editing(card) {
  function save({ text, way, skill_kind, override }) {
    const body = { text, override: Boolean(override) };
    return way === "correct"
      ? change(`${cardPath(card)}/text`, { ...body, skill_kind: skill_kind || null })
      : change("cards", { ...body, layer: card.layer, supersedes: card.id, dry_run: false }, worthOpening);
  }
  const kinds = [["", t("skill.by_words")], ...KINDS.map((kind) => [kind, t(`skill.${kind}`)])];
  return disclosure(
    t("edit.open"),
    form(
      "stack",
      save,
      h("textarea", { name: "text", rows: 3, required: true, spellcheck: "false", "aria-label": t("edit.text") }, card.text),
      card.layer === "skill" && field(t("skill.kind"), select("skill_kind", kinds.slice(card.skill_kind ? 1 : 0), card.skill_kind)),
      overriding([card]),
      h("div.row", submit("way", "correct", t("edit.correct"), "primary"), submit("way", "replace", t("edit.replace"))),
      h("p.hint", t("edit.hint")),
    ),
  );
}

function linking(card, all) {
  const others = all.filter(({ id }) => id !== card.id);
  const targets = h("div.stack.targets");
  function list(typed) {
    const found = matching(others, typed).slice(0, TARGETS_OFFERED);
    const choices = found.map(({ id, text }) => submit("target", id, words(text), "quote.brief"));
    fill(targets, found.length ? choices : h("p.hint", t("memory.matches", { n: 0 })), overriding(found));
  }
  list("");
  const search = searchBox(t("link.find"), "", ({ target }) => list(target.value));
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault()); // Or it picks the first.
  return disclosure(
    t("link.open"),
    form(
      "stack",
      ({ relation, target, override }) => link(card, relation, target, override),
      field(t("link.how"), select("relation", RELATIONS.map((each) => [each, t(`link.${each}`)]))),
      search,
      targets,
    ),
  );
}
