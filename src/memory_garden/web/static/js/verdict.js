// The six verdicts on a conclusion, or the one that stands.

import { post, remove } from "./api.js";
import { fill, h } from "./dom.js";
import { t } from "./i18n.js";
import { thinkNow } from "./think-now.js";
import { button, form, input } from "./widgets.js";

const KINDS = ["accurate", "partly_accurate", "not_a_change", "not_my_view", "insufficient_evidence", "undecided"];

/** A verdict answers "Did you change your mind?", or for a claim of no change, "Has your view really held?". */
export const verdictTag = (kind, claim = "change") => h(`span.tag.${kind}`, t(`said.${claim}.${kind}`));

export const confirms = ({ kind, claim }) => claim === "change" && ["accurate", "partly_accurate"].includes(kind);

/** By its quotes, since the same change may have been judged under an answer. */
export const verdictOn = (change, verdicts) =>
  verdicts.find(
    ({ subject_id, claim, earlier, later }) =>
      subject_id === change.id ||
      (claim === "change" && earlier?.quote === change.earlier.quote && later?.quote === change.later.quote),
  );

export const saveNow = ({ subject_id: subject, kind, note }, now) => post("verdicts", { subject, kind, note, now });

export function verdictBar(subject, standing, claim = "change") {
  const bar = h("div.verdict", { role: "group", "aria-label": t(`question.${claim}`), "data-about": subject });

  function settle(content) {
    fill(bar, content).querySelector("button:not([hidden])").focus();
  }

  function given(verdict) {
    const retract = async () => settle(choices(await remove(`verdicts/${verdict.id}`)));
    return [
      h(
        "div.row",
        h("span.label", t("verdict.yours")),
        verdictTag(verdict.kind, claim),
        verdict.note && h("span.remark", verdict.note),
        button(t("verdict.retract"), retract, "link"),
      ),
      confirms(verdict) && thinkNow(verdict.now, async (now) => (verdict = await saveNow(verdict, now))),
    ];
  }

  function choices(retracted) {
    const restore = async () => settle(given(await post(`verdicts/${retracted.id}/restore`)));
    return form(
      "stack",
      async ({ kind, note }) => settle(given(await post("verdicts", { subject, kind, note: note.trim() || null }))),
      // Enter in the note would press the first button, and a verdict must be chosen, never defaulted.
      h("button", { disabled: true, hidden: true }),
      retracted && h("div.row", h("span.said", t("verdict.retracted")), button(t("undo"), restore, "link")),
      h("span.label", t(`question.${claim}`)),
      input("note", { placeholder: t("verdict.note"), "aria-label": t("verdict.note") }),
      h(
        "div.row",
        KINDS.map((kind) => h("button", { name: "kind", value: kind }, t(`verdict.${kind}`))),
      ),
    );
  }

  return fill(bar, standing ? given(standing) : choices());
}
