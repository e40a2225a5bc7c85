// What the server is doing, polled while the tab is visible.

import { get } from "./api.js";
import { fill, h } from "./dom.js";

const BUSY_MS = 500;
const IDLE_MS = 2500;

/** The last reply of `/api/state`, and `failure` while there is none to be had. */
export const state = {};

const changes = new EventTarget();
let timer;
let asked = 0;

export const onState = (listener, signal) => changes.addEventListener("change", listener, { signal });

export async function refreshState() {
  const turn = ++asked;
  const news = await get("state").catch((failure) => ({ failure }));
  if (turn !== asked) return; // A later call has fresher news.
  Object.assign(state, { failure: null }, news);
  changes.dispatchEvent(new Event("change"));
  clearTimeout(timer);
  timer = setTimeout(() => document.hidden || refreshState(), state.busy ? BUSY_MS : IDLE_MS);
}

/** Resolves at the first fresh state for which `test` holds. */
export function stateWhen(test) {
  return new Promise((resolve) => {
    const listening = new AbortController();
    onState(() => test() && (listening.abort(), resolve()), listening.signal);
    refreshState();
  });
}

/** Waits for a background job that was just asked for, and fails as it did. */
export async function finished(job) {
  await stateWhen(() => state.failure || !state.jobs[job]?.running);
  const error = state.failure?.message ?? state.jobs[job]?.error;
  if (error) throw new Error(error);
}

/** A part of a page that keeps itself current: it is drawn again whenever what `read` gives has changed. */
export async function following(signal, read, draw) {
  const box = h("div.following");
  let drawn;
  async function update() {
    const data = await read();
    if (drawn === JSON.stringify(data)) return;
    drawn = JSON.stringify(data);
    fill(box, await draw(data));
  }
  await update();
  onState(() => update().catch(() => (drawn = undefined)), signal); // The top of the page tells of a lost server.
  return box;
}

document.addEventListener("visibilitychange", () => document.hidden || refreshState());
