// Calls to the server, with the token from the launch link.

import { t } from "./i18n.js";

export class ApiError extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

/** Moves the token out of the address, so that it is not bookmarked or shown. */
export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    localStorage.setItem("token", token);
    history.replaceState(null, "", "#/");
  }
  return Boolean(token);
}

export async function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  return (await send("GET", `${path}?${new URLSearchParams(given)}`)).json();
}

/** The latest change sent. Data that was fetched before it settled may be out of date. */
export let lastWrite = Promise.resolve();

export const post = (path, body = {}) => write("POST", path, body);
export const remove = (path) => write("DELETE", path);

function write(method, path, body) {
  const reply = send(method, path, body).then((response) => response.json());
  lastWrite = Promise.allSettled([reply]);
  return reply;
}

/** Posts, and yields each line of JSON as it arrives. */
export async function* lines(path, body) {
  const reader = (await send("POST", path, body)).body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const parts = (unfinished + chunk.value).split("\n");
    unfinished = parts.pop();
    yield* parts.map((line) => JSON.parse(line));
  }
}

async function send(method, path, body) {
  const headers = { Authorization: `Bearer ${localStorage.getItem("token")}`, "Content-Type": "application/json" };
  const response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new ApiError(t("error.unreachable"));
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new ApiError(error ?? response.statusText, response.status);
}
