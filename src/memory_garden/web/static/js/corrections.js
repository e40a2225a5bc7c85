// Overruling how a passage or its note was read, and taking that back.

import { post } from "./api.js";
import { h } from "./dom.js";
import { day, t } from "./i18n.js";
import { field, form, input, select } from "./widgets.js";

const AUTHORSHIPS = ["own", "quoted", "ai"];
const EXCERPT = 40;

const SAID = {
  date: (value) => (value ? t("correct.dated", { date: day(value) }) : t("undated")),
  authorship: (value) => t(`authorship.${value}`),
  private: (value) => t(`correct.private.${value}`),
};

export function correctionList({ passage, note, corrections }, corrected) {
  function scope(quote) {
    if (!quote) return t("correct.note");
    return quote === passage.quote ? t("correct.passage") : `“${[...quote].slice(0, EXCERPT).join("")}…”`;
  }
  const item = ({ quote, field: name, value }) =>
    form(
      "",
      () => post("corrections/remove", { path: note.path, quote, field: name }).then(corrected),
      h(
        "div.correction",
        h("span", SAID[name](value), " · ", h("span.hint", scope(quote))),
        h("button.link", t("correct.remove")),
      ),
    );
  return corrections.length > 0 && h("div", h("span.label", t("correct.list")), corrections.map(item));
}

export function correctionForm({ passage, note }, corrected) {
  async function save({ scope, date, authorship, privacy }) {
    const correction = {
      date: date === (passage.date ?? "") ? null : date,
      authorship: authorship || null,
      private: privacy ? privacy === "true" : null,
    };
    if (Object.values(correction).every((value) => value === null)) throw new Error(t("correct.nothing"));
    await post("corrections", { target: scope === "note" ? note.path : passage.id, ...correction });
    await corrected();
  }
  const choices = (values, label) => [["", t("correct.keep")], ...values.map((value) => [value, label(value)])];
  const scopes = ["passage", "note"].map((scope) => [scope, t(`correct.${scope}`)]);
  return form(
    "stack",
    save,
    h(
      "div.fields",
      field(t("correct.scope"), select("scope", scopes)),
      field(t("source.date"), input("date", { type: "date", value: passage.date })),
      field(t("source.author"), select("authorship", choices(AUTHORSHIPS, SAID.authorship))),
      field(t("source.privacy"), select("privacy", choices(["true", "false"], SAID.private))),
    ),
    h("div.row", h("button.primary", t("save")), h("span.hint", t("correct.hint"))),
  );
}
