// The offer to download the offline models, with its progress or what went wrong.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { progressLine } from "../shell.js";
import { following, refreshState, state } from "../state.js";
import { button, message } from "../widgets.js";

export function downloadOffer(signal) {
  const read = () => ({ ...state.jobs.models, progress: state.jobs.models?.running && state.progress });
  return following(signal, read, async ({ running, error }) => {
    if (running) return h("div.working", progressLine());
    const { ready, unavailable, download_megabytes: size } = (await get("settings")).models;
    if (ready || unavailable) return h("p.hint", message(unavailable ?? t("models.ready")));
    const download = button(t("models.download", { size }), () => post("models").then(refreshState));
    return [h("div.row", download, h("p.hint", t("models.why"))), h("p.failure", { role: "alert" }, message(error ?? ""))];
  });
}
