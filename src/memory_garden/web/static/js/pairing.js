// Two quotes picked by hand, on any pages, as a change. The first waits in a tray until the second is found.

import { post, remove } from "./api.js";
import { fill, h } from "./dom.js";
import { languageOf, t, written } from "./i18n.js";
import { go } from "./route.js";
import { button, field, form, input, openDialog } from "./widgets.js";

const LONGEST_QUOTE = 400;

const picked = () => JSON.parse(sessionStorage.getItem("picked"));

export function setPicked(evidence) {
  sessionStorage.setItem("picked", JSON.stringify(evidence));
  drawTray();
}

export function drawTray() {
  const first = picked();
  document.querySelectorAll("button.pick").forEach((each) => (each.textContent = pickLabel()));
  fill(
    document.querySelector("#tray"),
    first && [
      h("div", h("span.label", t("pairing.waiting")), h("p.hint", `${written(first)} · ${first.quote}`)),
      button(t("cancel"), () => setPicked(null), "link"),
    ],
  );
}

const pickLabel = () => t(picked() ? "pairing.second" : "pairing.first");

/** Only the author's own dated words can be an end of a change. */
export function pickButton(evidence) {
  function pick() {
    const first = picked();
    document.querySelector("dialog")?.close();
    if (first) confirm([first, evidence].sort((a, b) => a.date.localeCompare(b.date) || a.line - b.line));
    else setPicked(evidence);
  }
  return evidence.authorship === "own" && evidence.date && button(pickLabel(), pick, "link.pick");
}

/** Takes back a pair that the user made. Any other change has no such button. */
export const unpairButton = ({ id, reader }) =>
  reader === "user" && button(t("pairing.undo"), () => remove(`pairs/${id}`).then(() => go("topics")), "link");

function confirm([earlier, later]) {
  const ends = [narrowing(earlier, "earlier"), narrowing(later, "later")];
  async function save({ topic }) {
    const [earlier_quote, later_quote] = ends.map(({ chosen }) => chosen());
    const sent = { earlier: earlier.id, later: later.id, earlier_quote, later_quote, topic: topic.trim() || null };
    const candidate = await post("pairs", sent).catch(({ message }) => {
      // The server names the quotes by their ids, which the page never shows.
      const named = (id) => ({ [earlier.id]: t("pairing.left"), [later.id]: t("pairing.right") })[id] ?? id;
      throw new Error(message.replace(/\b[AR]\d+\b/g, named));
    });
    setPicked(null);
    dialog.close();
    go("timeline", { topic: candidate.topic });
  }
  const body = form(
    "stack",
    save,
    h(
      "div.ends",
      ends.map(({ element }) => element),
    ),
    field(t("pairing.topic"), input("topic"), t("pairing.topic.hint")),
    h("div.row", h("button.primary", t("pairing.save"))),
  );
  const dialog = openDialog("popup.pairing", t("pairing.title"), null, h("p.hint", t("pairing.hint")), body);
}

/** A quote as sentences to click. One outside the choice widens it, and one inside becomes all of it. */
function narrowing(evidence, side) {
  const lang = languageOf(evidence.quote);
  const segments = new Intl.Segmenter(lang, { granularity: "sentence" }).segment(evidence.quote);
  const sentences = [...segments].map(({ segment }) => segment);
  let [from, to] = [0, evidence.quote.length <= LONGEST_QUOTE ? sentences.length - 1 : 0];
  const text = (first, last) => sentences.slice(first, last + 1).join("").trim();
  const mark = () => parts.forEach((part, index) => (part.ariaPressed = String(from <= index && index <= to)));

  function choose(index) {
    const wider = [Math.min(from, index), Math.max(to, index)];
    const widens = (index < from || index > to) && text(...wider).length <= LONGEST_QUOTE;
    [from, to] = widens ? wider : [index, index];
    mark();
  }

  const parts = sentences.map((sentence, index) => button(sentence, () => choose(index), "sentence", { lang }));
  mark();
  const element = h(`div.${side}`, h("span.label", written(evidence)), parts);
  return { element, chosen: () => text(from, to) };
}
