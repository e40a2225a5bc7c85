// What may leave this machine, and what has.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { hasString, moment, t } from "../i18n.js";
import { redraw } from "../route.js";
import { following, refreshState } from "../state.js";
import { button, disclosure, message } from "../widgets.js";

const COLUMNS = ["at", "destination", "purpose", "characters", "passages"];

export async function consentSection() {
  const { purposes } = await get("privacy");
  return purposes.length ? purposes.map(consent) : h("p", t("consent.none"));
}

function consent({ purpose, granted, needed, description }) {
  const toggle = () => post("consent", { purpose, granted: !granted }).then(refreshState).then(redraw);
  return h(
    "div.card.consent",
    { role: "group", "aria-label": t(`consent.${purpose}`) },
    h(
      "div",
      h("h3", t(`consent.${purpose}`), needed && granted && h("span.tag.accurate", t("consent.granted"))),
      h("p.hint", message(description)),
      !needed && h("p.hint", t("consent.needless")),
    ),
    needed && button(t(granted ? "consent.withdraw" : "consent.grant"), toggle),
  );
}

export function sentSection(signal) {
  let everything = false;
  const showAll = () => ((everything = true), refreshState());
  const head = () =>
    h(
      "tr",
      COLUMNS.map((name) => h("th", t(`sent.${name}`))),
    );
  const draw = ({ sent, total }) => [
    total ? h("div.scroller", h("table", h("thead", head()), h("tbody", sent.map(row)))) : h("p", t("sent.none")),
    total > sent.length &&
      h("p.hint", t("sent.more", { shown: sent.length, total }), button(t("sent.all"), showAll, "link")),
  ];
  return following(signal, () => get("sent", { everything }), draw);
}

function row({ at, destination, purpose, characters, passages }) {
  const places = disclosure(
    String(passages.length),
    passages.map((place) => h("div", place)),
  );
  const why = hasString(`purpose.${purpose}`) ? t(`purpose.${purpose}`) : purpose.replaceAll("_", " ");
  return h(
    "tr",
    [moment(at), destination, why, characters.toLocaleString(), places].map((cell) => h("td", cell)),
  );
}
