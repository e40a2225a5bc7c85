// The derived memory: its cards as a list, as rings or by kind of skill, with one card open beside them; and the tools.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { cardTrace } from "../memory/card-trace.js";
import { setParams, tags } from "../memory/cards.js";
import { toolConsole } from "../memory/console.js";
import { cardList } from "../memory/list.js";
import { ringsView } from "../memory/onion.js";
import { adding, counts, governance, reviewQueue } from "../memory/panels.js";
import { skillsView } from "../memory/radar.js";
import { href } from "../route.js";
import { button, heading, toast } from "../widgets.js";

// Each gives `{ element, light }`. `light(trace)` marks the open card, and `light()` none.
const TABS = { cards: cardList, rings: ringsView, skills: skillsView };

export async function render(params, signal) {
  const { card, retired } = params;
  const tab = [...Object.keys(TABS), "tools"].includes(params.tab) ? params.tab : "cards";
  const tabLink = (name) =>
    h("a", { href: href("memory", { tab: name, retired }), "aria-current": name === tab && "page" }, t(`memory.tab.${name}`));
  const top = [
    heading(t("nav.memory"), t("memory.lead")),
    h("nav.tabs", { "aria-label": t("nav.memory") }, [...Object.keys(TABS), "tools"].map(tabLink)),
  ];
  if (tab === "tools") return [top, await toolConsole(params)];

  const memory = await get("memory", { retired: Boolean(retired) });
  const focus = h("div.card.stack.focus", { tabindex: -1, hidden: true });
  const shown = await TABS[tab](memory.graph, open, params);

  function show(trace) {
    shown.light(trace);
    focus.hidden = !trace;
    if (!signal.aborted) setParams({ card: trace?.cards[0].id });
  }

  async function open(id) {
    const trace = await get(`memory/cards/${encodeURIComponent(id)}`).catch((error) => toast(error.message));
    if (!trace) return;
    const close = button("×", () => show(), "close", { "aria-label": t("close") });
    fill(focus, h("header", tags(trace.cards[0]), close), cardTrace(trace, memory.graph.cards, open));
    show(trace);
    focus.focus();
  }

  if (card) await open(card);
  const other = h(
    "a.retired",
    { href: href("memory", { tab, retired: retired ? "" : "1" }) },
    t(retired ? "memory.live" : "memory.retired"),
  );
  return [
    top,
    h("div.shown", shown.element, tab !== "skills" && other),
    h(
      "div.beside",
      counts(memory.health),
      focus,
      adding(),
      reviewQueue(memory, open),
      governance(memory.batches, open),
    ),
  ];
}
