// All topics across the years, and a way to follow any other subject.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { go } from "../route.js";
import { state } from "../state.js";
import { overview } from "../timeline/overview.js";
import { button, empty, form, heading, input } from "../widgets.js";

export const live = true;

const AT_ONCE = 60;

export async function render() {
  const topics = await get("topics");
  const list = h("div");
  const subject = input("topic", {
    type: "search",
    required: true,
    placeholder: t("topics.find"),
    "aria-label": t("topics.find"),
    oninput: () => draw(AT_ONCE),
  });

  function draw(limit) {
    const typed = subject.value.trim().toLowerCase();
    const found = topics.filter(({ name }) => name.toLowerCase().includes(typed));
    const more = found.length > limit && button(t("topics.more", { n: found.length }), () => draw(Infinity), "more");
    const none = state.busy ? [t("week.pending"), t("pending")] : [t("topics.empty"), t("topics.empty.text")];
    fill(list, found.length ? h("div.card", overview(topics, found.slice(0, limit))) : empty(...none), more);
  }

  draw(AT_ONCE);
  const follow = form("bar", (values) => go("timeline", values), subject, h("button", t("topics.follow")));
  return [heading(t("nav.topics"), t("topics.lead"), follow), list];
}
