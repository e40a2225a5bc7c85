// Addresses are `#/page?name=value`.

export function href(page, params = {}) {
  const query = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)));
  return `#/${page}${query && "?"}${query}`;
}

export function currentRoute() {
  const [page, query] = location.hash.slice(2).split("?");
  return { page, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** Draws the page again, from fresh data. */
export const redraw = () => dispatchEvent(new Event("redraw"));

export function go(page, params) {
  if (location.hash === href(page, params)) redraw();
  else location.hash = href(page, params);
}
