// The chat model: a provider or an address, its models, and a test.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { redraw } from "../route.js";
import { following, refreshState, state } from "../state.js";
import { button, field, form, message, select, toast } from "../widgets.js";
import { saveSettings, settingField, switchField } from "./fields.js";

export function endpointFields(settings, trouble) {
  const { providers, values, fixed } = settings;
  const address = settingField(settings, "llm_base_url", { type: "url" });
  function choose({ target }) {
    const control = address.querySelector("input");
    control.value = target.value;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const choices = [["", t("model.other")], ...providers.map(({ base_url: url, name }) => [url, name])];
  return [
    !fixed.llm_base_url && field(t("model.provider"), select("", choices, values.llm_base_url, { onchange: choose })),
    address,
    trouble,
    settingField(settings, "llm_api_key", {
      type: "password",
      autocomplete: "new-password",
      placeholder: values.llm_api_key && t("settings.key.saved"),
    }),
    settingField(settings, "llm_model", { list: "offered" }),
    switchField(settings, "llm_remote"),
  ];
}

export async function modelSection(settings, signal) {
  const offered = h("datalist", { id: "offered" });
  const trouble = await following(
    signal,
    () => state.reader.problem,
    (problem) => problem && h("p.failure", { role: "alert" }, message(problem)),
  );

  async function list() {
    const names = await post("endpoint/models");
    fill(
      offered,
      names.map((value) => h("option", { value })),
    );
    toast(t("model.listed", { n: names.length }));
    element.elements.llm_model.focus();
  }

  async function test() {
    const { state: outcome, detail } = settings.values.llm_base_url ? await post("endpoint/test") : {};
    if (outcome !== "problem") toast(detail ?? t("saved"));
    await refreshState();
    redraw();
  }

  async function save({ next, ...entered }) {
    await saveSettings(settings, entered);
    await (next === "list" ? list() : test());
  }

  const forgetKey = () => post("settings", { llm_api_key: "" }).then(redraw);
  const element = form(
    "stack",
    save,
    endpointFields(settings, trouble),
    switchField(settings, "llm_thorough"),
    offered,
    h(
      "div.row",
      h("button", t("model.test")),
      h("button", { name: "next", value: "list" }, t("model.list")),
      settings.values.llm_api_key && !settings.fixed.llm_api_key && button(t("settings.key.forget"), forgetKey, "link"),
    ),
    h("p.hint", t("model.test.hint")),
  );
  return element;
}
