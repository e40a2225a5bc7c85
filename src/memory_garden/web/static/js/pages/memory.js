// The derived memory: the onion, a search over it, and one card traced through its links.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { cardLink, cardTrace, tags } from "../memory/cards.js";
import { onion } from "../memory/onion.js";
import { counts, governance, preview, reviewQueue } from "../memory/panels.js";
import { href } from "../route.js";
import { button, heading, input, toast } from "../widgets.js";

const MATCHES_LISTED = 12;
const NEWEST_LISTED = 4;

export async function render({ card, retired }, signal) {
  const memory = await get("memory", { retired: Boolean(retired) });
  const { cards } = memory.graph;
  const focus = h("div.card.stack.focus", { tabindex: -1 });
  const picture = onion(memory.graph, open);
  const query = input("query", {
    type: "search",
    placeholder: t("memory.find"),
    "aria-label": t("memory.find"),
    oninput: list,
  });
  const remember = (id) => signal.aborted || history.replaceState(null, "", href("memory", { card: id, retired }));

  function list() {
    const typed = query.value.trim().toLowerCase();
    const found = cards.filter(({ text }) => text.toLowerCase().includes(typed));
    const summary = typed
      ? t("memory.matches", { n: found.length })
      : t(cards.length ? "memory.newest" : "memory.empty");
    picture.light(typed ? new Set(found.map(({ id }) => id)) : null);
    fill(
      focus,
      h("p.hint", summary),
      found.slice(0, typed ? MATCHES_LISTED : NEWEST_LISTED).map((each) => cardLink(each, open)),
    );
    remember(null);
  }

  async function open(id) {
    const trace = await get(`memory/cards/${encodeURIComponent(id)}`).catch((error) => toast(error.message));
    if (!trace) return;
    picture.light(new Set(trace.cards.map((each) => each.id)), id);
    const close = button("×", list, "close", { "aria-label": t("close") });
    fill(focus, h("header", tags(trace.cards[0]), close), cardTrace(trace, open)).focus();
    remember(id);
  }

  list();
  if (card) await open(card);
  const other = h(
    "a",
    { href: href("memory", { retired: retired ? "" : "1" }) },
    t(retired ? "memory.live" : "memory.retired"),
  );
  const keys = ["waiting", "conflict"].map((key) => h(`span.key.${key}`, t(`memory.key.${key}`)));
  return [
    heading(t("nav.memory"), t("memory.lead"), other),
    h("figure", query, picture.element, h("figcaption", keys, h("span", t("memory.key.click")))),
    h(
      "div.beside",
      counts(memory.health),
      focus,
      reviewQueue(memory, open),
      preview(),
      governance(memory.batches, open),
    ),
  ];
}
