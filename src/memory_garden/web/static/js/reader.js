// Who read the notes, in the user's words.

import { h } from "./dom.js";
import { t } from "./i18n.js";
import { following, state } from "./state.js";
import { message } from "./widgets.js";

const ENGINES = ["rules", "local", "llm"];

/** An engine by what it is. Anything else is already a name: a model's, or a connected app's. */
export const readerName = (reader) => (ENGINES.includes(reader) ? t(`reader.${reader}`) : reader);

/** How a change was found, and by whom. */
export function foundBy({ kind, signal, reader }) {
  if (reader === "user") return t("found.user");
  const manner = t(kind === "parallel_stance" ? "kind.parallel_stance" : `signal.${signal}`);
  const who = reader === "prepared" ? t("found.prepared") : reader && t("found.by", { reader: readerName(reader) });
  return who ? `${manner} · ${who}` : manner;
}

/** Who really did the last reading, and why it was not the chat model, if that failed. */
export const readerLine = (signal) =>
  following(
    signal,
    () => state.reader,
    ({ engine, problem }) => [
      engine && h("p.hint", t("reader.line", { reader: readerName(engine) })),
      problem && h("p.failure", t("reader.problem"), message(problem)),
    ],
  );
