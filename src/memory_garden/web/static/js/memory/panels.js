// What stands beside the cards: counts, the form that adds one, the review queue and governance.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { moment, t } from "../i18n.js";
import { words } from "../quotes.js";
import { redraw } from "../route.js";
import { button, checkbox, disclosure, form, message, section, select } from "../widgets.js";
import { cardLink, change, decisions, tags, worthOpening } from "./cards.js";
import { LAYERS } from "./rings.js";

export function counts({ layers, broken }) {
  const count = (layer) =>
    h(`div.layer-${layer}`, h("dt", t(`layer.${layer}`)), h("dd", layers[layer].toLocaleString()));
  return [
    h("dl.facts.layers", LAYERS.map(count)),
    broken.map(({ path, reason }) => h("p.failure", t("memory.broken", { path, reason }))),
  ];
}

export function reviewQueue({ queue, health, graph }, open) {
  function entry(card) {
    const rivals = graph.cards.filter(({ id, status }) => status === "active" && card.conflicts_with.includes(id));
    return h(
      "li.card.stack",
      cardLink(card, open),
      rivals.length
        ? h(
            "div.related.rivals",
            h("span.label", t("link.conflict")),
            rivals.map((rival) => cardLink(rival, open)),
          )
        : h("p.hint", card.reason),
      decisions(card, rivals),
    );
  }
  const waiting = health.statuses.pending;
  const summary = waiting ? t("review.waiting", { n: waiting }) : t("review.none");
  return section(t("review.title"), summary, h("ol.stack.queue", queue.map(entry)));
}

export function adding() {
  const outcome = h("div.stack", { role: "status" });
  const label = t("preview.placeholder");
  const text = h("textarea", {
    name: "text",
    rows: 3,
    required: true,
    spellcheck: "false",
    placeholder: label,
    "aria-label": label,
  });
  text.addEventListener("input", () => fill(outcome));

  async function write({ way, layer, private: secret }) {
    const body = { text: text.value, layer: layer || null, private: Boolean(secret), dry_run: way === "preview" };
    if (!body.dry_run) return change("cards", body, worthOpening);
    const { refused, cards, reasons } = await post("memory/cards", body);
    fill(
      outcome,
      cards.map((card) => h("div.card.derived", tags(card), words(card.text))),
      reasons.map((reason) => h(refused ? "p.failure" : "p.hint", message(reason))),
    );
  }

  const layers = [["", t("preview.derive")], ...LAYERS.map((layer) => [layer, t(`layer.${layer}`)])];
  const asking = form(
    "stack",
    write,
    text,
    h("div.bar", select("layer", layers, "", { "aria-label": t("preview.layer") }), checkbox("private", t("preview.private"))),
    h(
      "div.row",
      h("button.primary", { name: "way", value: "save" }, t("preview.remember")),
      h("button", { name: "way", value: "preview" }, t("preview.show")),
    ),
    outcome,
  );
  return section(t("preview.title"), t("preview.hint"), asking);
}

export function governance(batches, open) {
  const run = (apply) => () => post("memory/govern", { apply }).then(redraw);
  const step = ({ action, cards, reason, created }) =>
    h(
      "li",
      h("span.label", t(`govern.${action}`)),
      [...cards, created].map((id) => id && button(id, () => open(id), "citation")),
      h("p.hint", reason),
    );
  const batch = ({ at, applied, suggestions }, index) => {
    const summary = t(applied ? "govern.applied" : "govern.suggested", { at: moment(at), n: suggestions.length });
    const steps = suggestions.length ? h("ol.stack", suggestions.map(step)) : h("p.hint", t("govern.nothing"));
    return Object.assign(disclosure(summary, steps), { open: index === 0 });
  };
  const offered = batches[0] && !batches[0].applied && batches[0].suggestions.length > 0;
  const controls = h(
    "div.row",
    button(t("govern.suggest"), run(false)),
    offered && button(t("govern.apply"), run(true)),
  );
  return section(t("govern.title"), t("govern.hint"), h("div.stack", controls, batches.map(batch)));
}
