// Renaming, merging and muting a topic.

import { post } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { go, redraw } from "../route.js";
import { refreshState } from "../state.js";
import { button, disclosure, field, form, input, openDialog, select } from "../widgets.js";

export function editing({ name: topic, muted }, topics) {
  const others = topics.filter(({ name }) => name !== topic).map(({ name }) => [name, name]);
  async function rename({ name }) {
    await post("topics/rename", { topic, name });
    go("timeline", { topic: name.trim() });
  }
  async function unmerge() {
    await post("topics/unmerge", { topic });
    await refreshState();
    go("topics");
  }
  const merge = ({ other }) => previewMerge([topic, other]);
  const mute = () => post("topics/mute", { topic, muted: !muted }).then(redraw);
  const menu = h(
    "div.card.stack",
    form("bar", rename, field(t("edit.name"), input("name", { value: topic })), h("button", t("edit.rename"))),
    others.length > 0 &&
      form("bar", merge, field(t("edit.other"), select("other", others)), h("button", t("merge.preview"))),
    h("div.row", button(t(muted ? "edit.unmute" : "edit.mute"), mute), h("span.hint", t("edit.mute.hint"))),
    h("div.row", button(t("edit.unmerge"), unmerge, "link")),
  );
  return h("div.menu", muted && h("span.tag", t("topics.muted")), disclosure(t("edit.title"), menu));
}

async function previewMerge(topics) {
  const { effects } = await post("topics/merge/preview", { topics });
  async function merge() {
    await post("topics/merge", { topics });
    await refreshState();
    dialog.close();
    redraw();
  }
  const list = h(
    "ul",
    effects.map((effect) => h("li", effect)),
  );
  const choices = h("div.row", h("button.primary", t("edit.merge")), button(t("cancel"), () => dialog.close()));
  const dialog = openDialog("popup", t("merge.title"), null, form("stack", merge, list, choices));
}
