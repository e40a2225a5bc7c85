// Zooming and panning a square SVG, by buttons, by dragging, and by pinching a trackpad or Ctrl and the wheel.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { clamp } from "../timeline/layout.js";
import { button } from "../widgets.js";

const CLOSEST = 16;
const STEP = 1.6;

/** `extent` is the distance from the origin to an edge. Returns the buttons. */
export function zoomable(picture, extent) {
  let view;

  function look(x, y, scale) {
    const half = extent / clamp(scale, 1, CLOSEST);
    const inside = (centre) => clamp(centre, half - extent, extent - half);
    view = { x: inside(x), y: inside(y), scale: extent / half };
    picture.setAttribute("viewBox", `${view.x - half} ${view.y - half} ${2 * half} ${2 * half}`);
    picture.classList.toggle("zoomed", view.scale > 1);
  }

  function zoom(factor, about = view) {
    const shrink = view.scale / clamp(view.scale * factor, 1, CLOSEST);
    look(about.x + (view.x - about.x) * shrink, about.y + (view.y - about.y) * shrink, view.scale / shrink);
  }

  const pointed = ({ clientX, clientY }) =>
    new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
  let held;
  picture.addEventListener("pointerdown", (event) => (held = pointed(event)));
  picture.addEventListener("pointermove", (event) => {
    if (!event.buttons || !held) return (held = null);
    const now = pointed(event);
    look(view.x + held.x - now.x, view.y + held.y - now.y, view.scale);
  });
  picture.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // The wheel alone still scrolls the page.
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 100), pointed(event));
  });

  look(0, 0, 1);
  const control = (sign, label, action) => button(sign, action, "", { "aria-label": label, title: label });
  return h(
    "div.zoom",
    control("+", t("zoom.in"), () => zoom(STEP)),
    control("−", t("zoom.out"), () => zoom(1 / STEP)),
    control("○", t("zoom.reset"), () => look(0, 0, 1)),
  );
}
