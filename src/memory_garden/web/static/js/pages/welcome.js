// The first run: a vault's folder and a few optional settings, or the demo.

import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { endpointFields, saveSettings, settingField } from "../setting-fields.js";
import { progressLine, showDemo } from "../shell.js";
import { onState, state, stateWhen } from "../state.js";
import { button, checkbox, disclosure, field, form, input } from "../widgets.js";

export async function render(_, signal) {
  if (state.failure) throw state.failure;
  const settings = await get("settings");
  const { ready, download_megabytes: size } = settings.models;
  const offersDownload = !ready && settings.values.engine !== "rules";
  const progress = h("div.working");
  onState(() => fill(progress, state.busy && progressLine()), signal);

  async function start({ path, download, ...changes }) {
    await saveSettings(settings, changes);
    await post("vault", { path, download_models: Boolean(download) });
    await stateWhen(() => state.vault_name || !state.busy);
    if (!state.vault_name) throw new Error(state.error);
  }

  const otherLanguage = () => saveSettings(settings, { language: state.language === "zh" ? "en" : "zh" });
  return [
    h(
      "div.intro",
      h("h1", t("welcome.title")),
      h("p.lead", t("welcome.lead")),
      h(
        "ul",
        ["read", "local", "yours"].map((promise) => h("li", t(`welcome.promise.${promise}`))),
      ),
      h(
        "div.row",
        button(t("welcome.demo"), () => showDemo(true)),
        !settings.fixed.language && button(t("welcome.language"), otherLanguage, "link"),
      ),
    ),
    form(
      "card.stack",
      start,
      h("h2", t("welcome.start")),
      field(t("vault.path"), input("path", { required: true, autofocus: true }), t("vault.path.hint")),
      settingField(settings, "assistant_name"),
      offersDownload &&
        h("div", checkbox("download", t("models.download", { size }), true), h("p.hint", t("models.why"))),
      disclosure(t("welcome.model"), h("div.stack", h("p.hint", t("settings.model.hint")), endpointFields(settings))),
      h("button.primary", t("welcome.read")),
      progress,
    ),
  ];
}
