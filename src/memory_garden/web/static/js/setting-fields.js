// Settings as form fields, for the first run and the settings page.

import { post } from "./api.js";
import { t } from "./i18n.js";
import { refreshState } from "./state.js";
import { field, input, select } from "./widgets.js";

const CHOICES = {
  language: ["auto", "en", "zh"],
  engine: ["auto", "rules", "local", "llm"],
  date_order: ["auto", "dmy", "mdy"],
  weekly_limit: ["3", "4", "5"],
};

const asText = (name, value) => (name === "llm_api_key" ? "" : [value ?? []].flat().join(", "));

export function settingField({ values, fixed }, name, attributes = {}) {
  const [value, disabled] = [asText(name, values[name]), name in fixed];
  const choices = CHOICES[name]?.map((choice) => [choice, Number(choice) ? choice : t(`choice.${choice}`)]);
  const control = choices
    ? select(name, choices, value, { disabled })
    : input(name, { value, disabled, ...attributes });
  const hint = disabled
    ? t("settings.fixed", { name: name.toUpperCase(), origin: fixed[name] })
    : t(`setting.${name}.hint`);
  return field(t(`setting.${name}`), control, hint);
}

export const endpointFields = (settings) => [
  settingField(settings, "llm_base_url", { type: "url" }),
  settingField(settings, "llm_model"),
  settingField(settings, "llm_api_key", {
    type: "password",
    autocomplete: "new-password",
    placeholder: settings.values.llm_api_key && t("settings.key.saved"),
  }),
];

/** Sends only what was changed, so an untouched key field keeps the saved key. */
export async function saveSettings({ values }, entered) {
  const changed = Object.entries(entered).filter(([name, text]) => text !== asText(name, values[name]));
  const changes = Object.fromEntries(changed);
  await post("settings", changes);
  Object.assign(values, changes, changes.llm_api_key && { llm_api_key: true });
  await refreshState();
}
