// The six verdicts on a conclusion, or the one that stands.

import { post, remove } from "./api.js";
import { fill, h } from "./dom.js";
import { t } from "./i18n.js";
import { button, form, input } from "./widgets.js";

const KINDS = ["accurate", "partly_accurate", "not_a_change", "not_my_view", "insufficient_evidence", "undecided"];

export const verdictTag = (kind) => h(`span.tag.${kind}`, t(`verdict.${kind}`));

export function verdictBar(subject, standing) {
  const bar = h("div.verdict", { role: "group", "aria-label": t("verdict.prompt") });

  function settle(verdict) {
    fill(bar, verdict ? given(verdict) : choices());
    bar.querySelector("button:not([hidden])").focus();
  }

  const given = (verdict) =>
    h(
      "div.row",
      h("span.label", t("verdict.yours")),
      verdictTag(verdict.kind),
      verdict.note && h("span.remark", verdict.note),
      button(t("verdict.retract"), () => remove(`verdicts/${verdict.id}`).then(() => settle()), "link"),
    );

  const choices = () =>
    form(
      "stack",
      async ({ kind, note }) => settle(await post("verdicts", { subject, kind, note: note.trim() || null })),
      // Enter in the note would press the first button, and a verdict must be chosen, never defaulted.
      h("button", { disabled: true, hidden: true }),
      h("span.label", t("verdict.prompt")),
      input("note", { placeholder: t("verdict.note"), "aria-label": t("verdict.note") }),
      h(
        "div.row",
        KINDS.map((kind) => h("button", { name: "kind", value: kind }, t(`verdict.${kind}`))),
      ),
    );

  return fill(bar, standing ? given(standing) : choices());
}
