// The sheet that shows a quote in its note, says why it was read that way, and takes corrections.

import { get, post } from "./api.js";
import { fill, h } from "./dom.js";
import { day, languageOf, moment, t } from "./i18n.js";
import { redraw } from "./route.js";
import { refreshState } from "./state.js";
import { button, checkbox, disclosure, empty, facts, field, form, input, select, toast } from "./widgets.js";

const AUTHORSHIPS = ["own", "quoted", "ai"];

export async function openSource(evidence) {
  const sheet = h("dialog.sheet", {
    "aria-label": evidence.path,
    onclose: () => sheet.remove(),
    onmousedown: (event) => event.target === sheet && sheet.close(),
  });
  const close = () => sheet.close();
  const source = await get(`sources/${evidence.id}`).catch((error) => error);
  const found = !(source instanceof Error);
  const header = h(
    "header",
    h("h2", found ? source.note.path : evidence.path),
    found && h("a", { href: source.link }, t("source.obsidian")),
    button("×", close, "close", { "aria-label": t("close"), autofocus: true }),
  );
  const body = found ? [reading(source, close), noteText(source, evidence)] : empty(t("source.gone"), source.message);
  document.body.append(fill(sheet, h("div", header, body)));
  sheet.showModal();
  sheet.querySelector("mark")?.scrollIntoView({ block: "center" });
}

function reading(source, close) {
  const { passage, note, revisions, authorship_reason: reason } = source;
  const why = (text) => h("span.hint", text);
  return h(
    "div.reading",
    facts([
      [t("source.date"), [day(passage.date), why(t(`dated.${passage.date_source ?? "none"}`))]],
      [
        t("source.author"),
        [t(`authorship.${passage.authorship}`), why(t(`reason.${reason || (passage.revision ? "revision" : "none")}`))],
      ],
      note.private && [t("source.privacy"), [t("source.private"), why(t("source.private.why"))]],
    ]),
    note.warnings.map((warning) => h("p.failure", warning)),
    !passage.revision && disclosure(t("correct.title"), corrections(source, close)),
    disclosure(t("source.revisions", { n: revisions.length }), revisions.toReversed().map(revision)),
  );
}

const revision = ({ number, seen_at, path, text }) =>
  disclosure(
    t("source.revision", { number, at: moment(seen_at), path }),
    h("pre.note", { lang: languageOf(text) }, text),
  );

function noteText({ text, passage }, evidence) {
  const lineStart = text.split("\n", passage.line - 1).reduce((length, line) => length + line.length + 1, 0);
  const inner = (whole) => split(whole, evidence.quote, 0, (quoted) => h("mark", quoted));
  const parts = split(text, passage.quote, lineStart, (whole) => h("span.passage", inner(whole)));
  return h("pre.note", { lang: languageOf(text), tabindex: 0 }, parts);
}

function split(text, wanted, from, wrap) {
  const start = text.indexOf(wanted, from);
  return start < 0 ? [text] : [text.slice(0, start), wrap(wanted), text.slice(start + wanted.length)];
}

function corrections({ passage, note }, close) {
  async function save(values) {
    const target = values.scope === "note" ? note.path : passage.id;
    const changed = (now, was) => (now === was ? null : now);
    const correction = {
      date: changed(values.date, passage.date ?? ""),
      authorship: changed(values.authorship, passage.authorship),
      private: changed("private" in values, note.private),
    };
    await post("corrections", { target, ...("clear" in values ? { clear: true } : correction) });
    close();
    toast(t("correct.saved"));
    redraw();
    refreshState();
  }
  const authorships = AUTHORSHIPS.map((name) => [name, t(`authorship.${name}`)]);
  const scopes = [
    ["passage", t("correct.passage")],
    ["note", t("correct.note")],
  ];
  return form(
    "stack",
    save,
    h(
      "div.fields",
      field(t("source.date"), input("date", { type: "date", value: passage.date })),
      field(t("source.author"), select("authorship", authorships, passage.authorship)),
      field(t("correct.scope"), select("scope", scopes)),
    ),
    checkbox("private", t("correct.private"), note.private),
    h("div.row", h("button.primary", t("save")), h("button", { name: "clear" }, t("correct.clear"))),
    h("p.hint", t("correct.hint")),
  );
}
