// Who read the notes, in the user's words.

import { h } from "./dom.js";
import { hasString, t } from "./i18n.js";
import { following, state } from "./state.js";
import { message } from "./widgets.js";

/** An engine by what it is. Anything else is already a name: a model's, or a connected app's. */
export const readerName = (reader) => (hasString(`reader.${reader}`) ? t(`reader.${reader}`) : reader);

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
