// The vault, who reads it, the chat model, consent, and what was sent.

import { get } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { readerLine } from "../reader.js";
import { redraw } from "../route.js";
import { downloadOffer } from "../settings/download.js";
import { saveSettings, settingField } from "../settings/fields.js";
import { modelSection } from "../settings/model.js";
import { consentSection, sentSection } from "../settings/privacy.js";
import { vaultSection } from "../settings/vault.js";
import { applyTheme, theme } from "../theme.js";
import { field, form, heading, select, toast } from "../widgets.js";

const THEMES = ["auto", "light", "dark"];

export async function render(_, signal) {
  const settings = await get("settings");
  const [vault, reader, download, model, consent, sent] = await Promise.all([
    vaultSection(settings, signal),
    readerLine(signal),
    downloadOffer(signal),
    modelSection(settings, signal),
    consentSection(),
    sentSection(signal),
  ]);
  const fields = (...names) =>
    h(
      "div.fields",
      names.map((name) => settingField(settings, name)),
    );

  async function save(entered) {
    await saveSettings(settings, entered);
    toast(t("saved"));
    redraw();
  }

  const saved = (controls) => form("stack", save, controls, h("div.row", h("button", t("save"))));
  return [
    heading(t("nav.settings")),
    part("vault", vault),
    part("you", saved(fields("assistant_name", "owner_names", "language", "weekly_limit")), themeField()),
    part("reading", saved(fields("private_folders", "excluded_folders", "quoted_folders", "date_order"))),
    part("engine", saved(fields("engine")), reader, download),
    part("model", model),
    part("consent", consent),
    part("sent", sent),
  ];
}

const part = (name, ...children) =>
  h(
    `section.part.part-${name}`,
    h("div", h("h2", t(`settings.${name}`)), h("p.hint", t(`settings.${name}.hint`))),
    h("div.stack", children),
  );

function themeField() {
  const choices = THEMES.map((name) => [name, t(`choice.${name}`)]);
  const control = select("theme", choices, theme(), { onchange: (event) => applyTheme(event.target.value) });
  return h("div.fields", field(t("settings.theme"), control));
}
