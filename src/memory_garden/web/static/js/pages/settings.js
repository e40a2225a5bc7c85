// The vault, the engines, the chat model, consent, and what was sent.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { moment, t } from "../i18n.js";
import { redraw } from "../route.js";
import { endpointFields, saveSettings, settingField } from "../setting-fields.js";
import { showDemo, syncNow } from "../shell.js";
import { state, stateWhen } from "../state.js";
import { applyTheme, theme } from "../theme.js";
import { button, checkbox, disclosure, facts, field, form, heading, input, select, toast } from "../widgets.js";

const THEMES = ["auto", "light", "dark"];

export async function render(_, signal) {
  const [settings, privacy] = await Promise.all([get("settings"), get("privacy")]);
  const fields = (...names) =>
    h(
      "div.fields",
      names.map((name) => settingField(settings, name)),
    );
  const forgetKey = () => post("settings", { llm_api_key: "" }).then(redraw);
  const hasSavedKey = settings.values.llm_api_key && !settings.fixed.llm_api_key;

  /** Starts background work, and shows the new figures when it ends, unless that would wipe something typed. */
  async function background(start) {
    let typed = false;
    addEventListener("input", () => (typed = true), { signal });
    await start();
    await stateWhen(() => !state.busy);
    if (!signal.aborted && !typed) redraw();
  }

  async function save(entered) {
    await saveSettings(settings, entered);
    toast(t("saved"));
    if (Object.keys(entered).some((name) => name.startsWith("llm_"))) redraw();
  }

  const saved = (controls, extra) => form("stack", save, controls, h("div.row", h("button", t("save")), extra));
  return [
    heading(t("nav.settings")),
    part("vault", vault(settings, background)),
    part("you", saved(fields("assistant_name", "owner_names", "language", "weekly_limit")), themeField()),
    part("reading", saved(fields("private_folders", "excluded_folders", "quoted_folders", "date_order"))),
    part("engine", saved(fields("engine")), localEngine(settings.models, background)),
    part("model", saved(endpointFields(settings), hasSavedKey && button(t("settings.key.forget"), forgetKey, "link"))),
    part("consent", privacy.purposes.length ? privacy.purposes.map(consent) : h("p", t("consent.none"))),
    part("sent", privacy.sent.length ? sent(privacy) : h("p", t("sent.none"))),
  ];
}

const part = (name, ...children) =>
  h(
    `section.part.part-${name}`,
    h("div", h("h2", t(`settings.${name}`)), h("p.hint", t(`settings.${name}.hint`))),
    h("div.stack", children),
  );

function vault({ status, skipped, fixed }, background) {
  const read = ({ path, loss }) => background(() => post("vault", { path, accept_loss: Boolean(loss) }));
  const counts = ["notes", "passages", "snapshots", "undated_notes", "private_notes"];
  const path = input("path", { value: status.vault, required: true, readonly: "vault_path" in fixed });
  return [
    facts([
      ...counts.map((name) => [t(`status.${name}`), status[name].toLocaleString()]),
      [t("setting.engine"), status.engine],
    ]),
    state.demo
      ? h("p", t("demo.fixed"))
      : form(
          "stack",
          read,
          field(t("vault.path"), path, t("vault.move.hint")),
          state.error && checkbox("loss", t("vault.loss")),
          h(
            "div.row",
            h("button", t("save")),
            button(t("vault.sync"), () => background(syncNow)),
            button(t("welcome.demo"), () => showDemo(true), "link"),
          ),
        ),
    skipped.length > 0 &&
      disclosure(
        t("vault.skipped", { n: skipped.length }),
        h(
          "ul.hint",
          skipped.map((file) => h("li", h("code", file.path), " ", file.reason)),
        ),
      ),
  ];
}

function themeField() {
  const choices = THEMES.map((name) => [name, t(`choice.${name}`)]);
  const control = select("theme", choices, theme(), { onchange: (event) => applyTheme(event.target.value) });
  return h("div.fields", field(t("settings.theme"), control));
}

function localEngine({ ready, download_megabytes: size }, background) {
  if (ready) return h("p.hint", t("models.ready"));
  const download = button(t("models.download", { size }), () => background(() => post("models")));
  return h("div.row", download, h("p.hint", t("models.why")));
}

function consent({ purpose, granted, description }) {
  const toggle = () => post("consent", { purpose, granted: !granted }).then(redraw);
  return h(
    "div.card.consent",
    { role: "group", "aria-label": t(`consent.${purpose}`) },
    h(
      "div",
      h("h3", t(`consent.${purpose}`), granted && h("span.tag.accurate", t("consent.granted"))),
      h("p.hint", description),
    ),
    button(t(granted ? "consent.withdraw" : "consent.grant"), toggle),
  );
}

function sent({ sent: entries, sent_total: total }) {
  const columns = ["at", "destination", "purpose", "characters", "passages"];
  const row = ({ at, destination, purpose, characters, passages }) => {
    const places = disclosure(
      String(passages.length),
      passages.map((place) => h("div", place)),
    );
    return h(
      "tr",
      [moment(at), destination, purpose, characters.toLocaleString(), places].map((cell) => h("td", cell)),
    );
  };
  const head = h(
    "tr",
    columns.map((name) => h("th", t(`sent.${name}`))),
  );
  return [
    h("div.scroller", h("table", h("thead", head), h("tbody", entries.map(row)))),
    total > entries.length && h("p.hint", t("sent.more", { shown: entries.length, total })),
  ];
}
