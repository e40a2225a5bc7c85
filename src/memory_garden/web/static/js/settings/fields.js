// Settings as form fields, for the first run and the settings page.

import { post } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { refreshState } from "../state.js";
import { checkbox, field, input, select } from "../widgets.js";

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

/** An unticked box sends nothing, so a hidden field ahead of it says "false". */
export function switchField({ values, fixed }, name) {
  const box = checkbox(name, t(`setting.${name}`), values[name]);
  Object.assign(box.firstChild, { value: "true", disabled: name in fixed });
  const unticked = input(name, { type: "hidden", value: "false", disabled: name in fixed });
  return h("div", unticked, box, h("p.hint", t(`setting.${name}.hint`)));
}

/** Sends only what was changed, so an untouched key field keeps the saved key. */
export async function saveSettings({ values }, entered) {
  const changed = Object.entries(entered).filter(([name, text]) => text !== asText(name, values[name]));
  const changes = Object.fromEntries(changed);
  await post("settings", changes);
  Object.assign(values, changes, changes.llm_api_key && { llm_api_key: true });
  await refreshState();
}
