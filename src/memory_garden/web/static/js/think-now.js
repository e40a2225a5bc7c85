// A line on what the user thinks now. It is typed here, so it never looks like a quote from the vault.

import { fill, h } from "./dom.js";
import { languageOf, t } from "./i18n.js";
import { button, form, input } from "./widgets.js";

export const nowWords = (now) =>
  h("div.now", h("span.label", t("now.label")), h("p.remark", { lang: languageOf(now) }, now));

/** Shows the words that stand, or asks for them. `save` gets new ones. */
export function thinkNow(standing, save, draft = "") {
  const box = h("div.think-now");
  const edit = (now) => fill(box, asking(now)).querySelector("input").focus();
  const shown = (now) => [nowWords(now), button(t("now.edit"), () => edit(now), "link")];

  async function keep({ now }) {
    await save(now);
    fill(box, shown(now.trim())).querySelector("button").focus({ preventScroll: true });
  }

  function asking(value) {
    const control = input("now", { value, required: true, placeholder: t("now.ask"), "aria-label": t("now.label") });
    return form("bar", keep, control, h("button", t("now.keep")));
  }

  return fill(box, standing ? shown(standing) : asking(draft));
}
