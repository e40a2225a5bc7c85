// The six verdicts on a conclusion, or the one that stands.

import { post, remove } from "./api.js";
import { fill, h } from "./dom.js";
import { t } from "./i18n.js";
import { button, form, input } from "./widgets.js";

const KINDS = ["accurate", "partly_accurate", "not_a_change", "not_my_view", "insufficient_evidence", "undecided"];

/** A verdict answers "Did you change your mind?", or for a claim of no change, "Has your view really held?". */
export const verdictTag = (kind, claim = "change") => h(`span.tag.${kind}`, t(`said.${claim}.${kind}`));

export function verdictBar(subject, standing, claim = "change") {
  const bar = h("div.verdict", { role: "group", "aria-label": t(`question.${claim}`) });

  function settle(verdict) {
    fill(bar, verdict ? given(verdict) : choices());
    bar.querySelector("button:not([hidden])").focus();
  }

  const given = (verdict) =>
    h(
      "div.row",
      h("span.label", t("verdict.yours")),
      verdictTag(verdict.kind, claim),
      verdict.note && h("span.remark", verdict.note),
      button(t("verdict.retract"), () => remove(`verdicts/${verdict.id}`).then(() => settle()), "link"),
    );

  const choices = () =>
    form(
      "stack",
      async ({ kind, note }) => settle(await post("verdicts", { subject, kind, note: note.trim() || null })),
      // Enter in the note would press the first button, and a verdict must be chosen, never defaulted.
      h("button", { disabled: true, hidden: true }),
      h("span.label", t(`question.${claim}`)),
      input("note", { placeholder: t("verdict.note"), "aria-label": t("verdict.note") }),
      h(
        "div.row",
        KINDS.map((kind) => h("button", { name: "kind", value: kind }, t(`verdict.${kind}`))),
      ),
    );

  return fill(bar, standing ? given(standing) : choices());
}
