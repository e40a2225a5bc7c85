// The first run: a vault's folder and a few optional settings, or the demo.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { saveSettings, settingField } from "../settings/fields.js";
import { endpointFields } from "../settings/model.js";
import { readVault, vaultField } from "../settings/vault.js";
import { progressLine, showDemo } from "../shell.js";
import { onState, state } from "../state.js";
import { button, checkbox, disclosure, form } from "../widgets.js";

export async function render(_, signal) {
  if (state.failure) throw state.failure;
  const settings = await get("settings");
  const { ready, unavailable, download_megabytes: size } = settings.models;
  const offersDownload = !ready && !unavailable && settings.values.engine !== "rules";
  const progress = h("div.working");
  onState(() => fill(progress, state.busy && progressLine()), signal);

  async function start({ path, download, ...changes }) {
    await saveSettings(settings, changes);
    await readVault({ path, download_models: Boolean(download) });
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
      vaultField(settings, t("vault.path.hint"), { autofocus: true }),
      settingField(settings, "assistant_name"),
      offersDownload &&
        h("div", checkbox("download", t("models.download", { size }), true), h("p.hint", t("models.why"))),
      disclosure(t("welcome.model"), h("div.stack", h("p.hint", t("settings.model.hint")), endpointFields(settings))),
      h("button.primary", t("welcome.read")),
      progress,
    ),
  ];
}
