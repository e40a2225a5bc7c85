// Small controls that every page uses. Each one that calls the server shows its own failure.

import { message } from "./advice.js";
import { fill, h } from "./dom.js";
import { t } from "./i18n.js";

export { message };

const TOAST_MS = 12_000;

export const clearToasts = () => fill(document.querySelector("#toasts"));

export function toast(text) {
  const dismiss = h("button.close", { "aria-label": t("close"), onclick: () => note.remove() }, "×");
  const note = h("div.toast", h("span", message(text)), dismiss);
  document.querySelector("#toasts").append(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/** Runs `action` unless `element` is still busy with the last one. Unlike `disabled`, this keeps the focus. */
async function once(element, action, onFailure) {
  if (element.hasAttribute("aria-busy")) return;
  element.setAttribute("aria-busy", "true");
  try {
    await action();
  } catch (error) {
    onFailure(error);
  } finally {
    element.removeAttribute("aria-busy");
  }
}

export function button(label, action, look = "", attributes = {}) {
  const onclick = () => once(element, action, (error) => toast(error.message));
  const element = h(`button.${look}`, { type: "button", onclick, ...attributes }, label);
  return element;
}

/**
 * `submit` gets the fields by name, with the name and value of the button that was pressed.
 * A failure stands under the field that it is about, which is the error's `field` or the setting that it names.
 */
export function form(look, submit, ...children) {
  const failure = h("p.failure", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(element, event.submitter));
    fill(failure);
    element.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
    once(element, () => send(values), explain);
  };
  async function send(values) {
    await submit(values);
    for (const control of element.elements) delete control.dataset.typed;
  }
  function explain({ field: name, message: text }) {
    const control = element.querySelector(`.field [name="${name ?? /MG_(\w+)/.exec(text)?.[1].toLowerCase()}"]`);
    control?.setAttribute("aria-invalid", "true");
    if (control) control.closest(".field").after(failure);
    else element.append(failure);
    fill(failure, message(text)).scrollIntoView({ block: "nearest" });
  }
  const element = h(`form.${look}`, { onsubmit, autocomplete: "off" }, children, failure);
  return element;
}

export const field = (label, control, hint) =>
  h("label.field", h("span.label", label), control, hint && h("span.hint", message(hint)));

// No spellcheck, because some browsers send what is typed to their makers for it.
export const input = (name, attributes = {}) => h("input", { name, spellcheck: "false", ...attributes });

export const checkbox = (name, label, checked) => h("label.check", input(name, { type: "checkbox", checked }), label);

/** `choices` are `[value, label]`. */
export const select = (name, choices, chosen, attributes = {}) =>
  h(
    "select",
    { name, ...attributes },
    choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

export const heading = (title, lead, ...aside) =>
  h("header.heading", h("div", h("h1", title), lead && h("p.lead", lead)), aside);

export const section = (title, hint, ...children) =>
  h("section.section", h("h2", title), hint && h("p.hint", hint), children);

export const disclosure = (summary, ...children) => h("details", h("summary", summary), children);

export const empty = (title, text, ...actions) =>
  h("div.empty", h("img", { src: "icon.svg", alt: "" }), h("h2", title), h("p", message(text)), h("div.row", actions));

/** A modal dialog, which is gone once it is closed. */
export function openDialog(look, title, actions, ...children) {
  const dialog = h(`dialog.${look}`, {
    "aria-label": title,
    onclose: () => dialog.remove(),
    onmousedown: (event) => event.target === dialog && dialog.close(),
  });
  const close = button("×", () => dialog.close(), "close", { "aria-label": t("close"), autofocus: true });
  document.body.append(fill(dialog, h("div", h("header", h("h2", title), actions, close), children)));
  dialog.showModal();
  return dialog;
}

export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.filter(Boolean).map(([term, detail]) => h("div", h("dt", term), h("dd", detail))),
  );
