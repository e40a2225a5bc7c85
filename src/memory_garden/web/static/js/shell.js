// What surrounds every page: navigation, background progress, and the server's notices.

import { post } from "./api.js";
import { fill, h } from "./dom.js";
import { t } from "./i18n.js";
import { href } from "./route.js";
import { refreshState, state } from "./state.js";
import { button, message, toast } from "./widgets.js";

const NAVIGATION = ["week", "topics", "ask", "search", "verdicts", "memory", "settings"];

let drawnActivity;

export function drawMasthead(page) {
  const section = page === "timeline" ? "topics" : page;
  const inside = NAVIGATION.includes(section);
  const link = (name) => h("a", { href: href(name), "aria-current": name === section && "page" }, t(`nav.${name}`));
  document.title = inside ? `${t(`nav.${section}`)} · ${t("product")}` : t("product");
  fill(
    document.querySelector("#masthead"),
    h("a.brand", { href: "#/" }, h("img", { src: "icon.svg", alt: "" }), t("product")),
    inside && h("nav", NAVIGATION.map(link)),
    inside && h("div.whose", state.demo ? demoBadge() : state.vault_name),
  );
}

export async function showDemo(demo) {
  await post("demo", { demo });
  history.replaceState(null, "", "#/");
  await refreshState();
}

export function drawActivity() {
  announceNotices();
  // Drawn only on a change, so that a screen reader does not repeat an alert at every poll.
  const news = JSON.stringify([state.failure?.message, state.error, state.busy, state.progress, state.language]);
  if (news !== drawnActivity) fill(document.querySelector("#activity"), activity());
  drawnActivity = news;
}

function activity() {
  if (state.failure) return state.failure.status !== 401 && problem(state.failure.message);
  if (state.error && state.vault_name) return problem(state.error, button(t("retry"), syncNow, "link"));
  if (!state.busy || !state.vault_name) return null;
  return h("div.working", progressLine());
}

export function progressLine() {
  const { task = t("working"), done, total } = state.progress ?? {};
  return [
    h("span", task),
    h("progress", { value: done, max: total, "aria-label": task }),
    total && h("span.figures", t("progress", { done, total })),
  ];
}

export async function syncNow() {
  await post("sync");
  await refreshState();
}

const problem = (text, remedy) => h("div.problem", { role: "alert" }, h("span", message(text)), remedy);

const demoBadge = () => [
  h("span.tag", t("demo.badge")),
  state.can_leave_demo && button(t("demo.leave"), () => showDemo(false), "link"),
];

function announceNotices() {
  const heard = JSON.parse(sessionStorage.getItem("notices")) ?? [];
  const notices = state.notices ?? [];
  notices.filter(({ id }) => !heard.includes(id)).forEach((notice) => toast(notice.message));
  if (notices.length) sessionStorage.setItem("notices", JSON.stringify(notices.map(({ id }) => id)));
}
