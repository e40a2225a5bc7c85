// The sheet that shows a quote in its note, says why it was read that way, and takes corrections.

import { get } from "./api.js";
import { correctionForm, correctionList } from "./corrections.js";
import { fill, h } from "./dom.js";
import { languageOf, moment, t, written } from "./i18n.js";
import { pickButton } from "./pairing.js";
import { redraw } from "./route.js";
import { refreshState } from "./state.js";
import { disclosure, empty, facts, message, openDialog } from "./widgets.js";

export async function openSource(evidence) {
  const load = () => get(`sources/${evidence.id}`);
  const source = await load().catch((error) => error);
  if (source instanceof Error) return openDialog("sheet", evidence.path, null, empty(t("source.gone"), source.message));
  const top = h("div.reading");
  const draw = (current) => fill(top, reading(current, corrected));
  async function corrected() {
    draw(await load());
    top.querySelector("summary").focus();
    redraw();
    refreshState();
  }
  const actions = [pickButton(evidence), h("a", { href: source.link }, t("source.obsidian"))];
  const sheet = openDialog("sheet", source.note.path, actions, draw(source), noteText(source, evidence));
  sheet.querySelector("mark")?.scrollIntoView({ block: "center" });
}

function reading(source, corrected) {
  const { passage, note, revisions, authorship_reason: reason } = source;
  const why = (text) => h("span.hint", text);
  return [
    facts([
      [t("source.date"), [written(passage), why(t(`dated.${passage.date_source ?? "none"}`))]],
      [
        t("source.author"),
        [t(`authorship.${passage.authorship}`), why(t(`reason.${reason || (passage.revision ? "revision" : "none")}`))],
      ],
      (source.private || note.private) && [
        t("source.privacy"),
        [t(note.private ? "source.private.note" : "source.private"), why(t("source.private.why"))],
      ],
    ]),
    note.warnings.map((warning) => h("p.failure", message(warning))),
    correctionList(source, corrected),
    !passage.revision && disclosure(t("correct.title"), correctionForm(source, corrected)),
    disclosure(t("source.revisions", { n: revisions.length }), revisions.toReversed().map(revision)),
  ];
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
