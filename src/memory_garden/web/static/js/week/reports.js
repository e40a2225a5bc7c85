// What can be taken away: the week as Markdown, a reminder for a calendar, and the page of a year.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { t, weekday } from "../i18n.js";
import { button, field, form, input, openDialog, select } from "../widgets.js";

const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

export const reports = () =>
  h(
    "div.row.reports",
    button(t("digest.title"), digest),
    button(t("reminder.title"), reminder),
    button(t("year.title"), year),
  );

function download(name, type, text) {
  const address = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

async function digest() {
  const { markdown } = await post("digest");
  const text = h("textarea", { readonly: true, rows: 12, "aria-label": t("digest.title") }, markdown);
  const done = h("span.hint", { role: "status" });
  async function copy() {
    text.select();
    await navigator.clipboard.writeText(markdown);
    done.textContent = t("digest.copied");
  }
  const body = form("stack", copy, text, h("div.row", h("button.primary", t("digest.copy")), done));
  openDialog("popup", t("digest.title"), null, h("p.hint", t("digest.hint")), body);
}

/** A dialog that ends in a file. */
function offerFile(name, fields, make) {
  const save = (values) => make(values).then(() => dialog.close());
  const body = form("stack", save, h("div.fields", fields), h("div.row", h("button.primary", t(`${name}.make`))));
  const dialog = openDialog("popup", t(`${name}.title`), null, h("p.hint", t(`${name}.hint`)), body);
}

function reminder() {
  const days = WEEKDAYS.map((name, index) => [name, weekday(index)]);
  const fields = [
    field(t("reminder.day"), select("day", days, "sunday")),
    field(t("reminder.at"), input("at", { type: "time", value: "18:00", required: true })),
  ];
  offerFile("reminder", fields, async (values) =>
    download("memory-garden.ics", "text/calendar", (await get("reminder", values)).calendar),
  );
}

async function year() {
  const years = (await get("years")).map(String).map((each) => [each, each]);
  offerFile("year", field(t("year.which"), select("year", years)), async (values) =>
    download(`${values.year}.html`, "text/html", (await get("year", values)).html),
  );
}
