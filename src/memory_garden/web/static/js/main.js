// Chooses the page to show, and shows it again when the garden changes under it.

import { lastWrite, takeToken } from "./api.js";
import { fill, h } from "./dom.js";
import { t, useLanguage } from "./i18n.js";
import * as ask from "./pages/ask.js";
import * as memory from "./pages/memory.js";
import * as search from "./pages/search.js";
import * as settings from "./pages/settings.js";
import * as timeline from "./pages/timeline.js";
import * as topics from "./pages/topics.js";
import * as verdicts from "./pages/verdicts.js";
import * as week from "./pages/week.js";
import * as welcome from "./pages/welcome.js";
import { drawTray, setPicked } from "./pairing.js";
import { markPlace, startAtTop } from "./place.js";
import { currentRoute, redraw } from "./route.js";
import { drawActivity, drawMasthead } from "./shell.js";
import { onState, refreshState, state } from "./state.js";
import { applyTheme } from "./theme.js";
import { button, clearToasts, empty } from "./widgets.js";

// A page exports `render(params, signal)`, and `live` if it should follow background work.
const PAGES = { week, topics, timeline, ask, search, verdicts, memory, settings };
const locked = { render: () => empty(t("locked.title"), t("locked.text")) };

const main = document.querySelector("main");
let showing = new AbortController();
let seen = {};

function chosenPage() {
  const { page } = currentRoute();
  if (state.failure?.status === 401) return ["locked", locked];
  if (!state.vault_name) return ["welcome", welcome];
  return Object.hasOwn(PAGES, page) ? [page, PAGES[page]] : ["week", week];
}

async function show({ arriving } = {}) {
  showing.abort();
  const { signal } = (showing = new AbortController());
  const [name, page] = chosenPage();
  drawMasthead(name);
  if (arriving) leavePage();
  main.setAttribute("aria-busy", "true");
  const written = lastWrite;
  let content;
  try {
    if (!arriving) await written;
    content = await page.render(currentRoute().params, signal);
  } catch (error) {
    content = empty(t("error.title"), error.message, button(t("retry"), redraw));
  }
  if (signal.aborted) return;
  if (written !== lastWrite) return show({ arriving }); // The old page took a click while this one was loading.
  const settle = arriving ? startAtTop : markPlace();
  fill(main, h(`div.page.page-${name}`, content)).removeAttribute("aria-busy");
  settle();
}

/** What was said of one page, or opened over it, does not follow the user to the next. */
function leavePage() {
  clearToasts();
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
}

async function followState() {
  const before = seen;
  const garden = JSON.stringify([state.failure?.status === 401, state.vault_name, state.demo]);
  seen = { garden, language: state.language ?? before.language, rounds: state.rounds };
  if (seen.language !== before.language) await useLanguage(seen.language);
  const typing = main.contains(document.activeElement) && document.activeElement.matches("input, select, textarea");
  if (garden !== before.garden) show({ arriving: true });
  else if (seen.language !== before.language) show();
  else if (seen.rounds !== before.rounds && chosenPage()[1].live && !typing) show();
  if (before.garden && garden !== before.garden) setPicked(null); // Its id would name another garden's passage.
  if (seen.language !== before.language || !before.garden) drawTray();
  drawActivity();
}

applyTheme();
takeToken();
await useLanguage(navigator.language.startsWith("zh") ? "zh" : "en");
onState(followState);
addEventListener("redraw", () => show());
addEventListener("hashchange", () => (takeToken() ? refreshState() : show({ arriving: true })));
refreshState();
