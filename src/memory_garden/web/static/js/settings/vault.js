// Choosing a vault, and how it was read.

import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { showDemo, syncNow } from "../shell.js";
import { finished, following, state } from "../state.js";
import { button, checkbox, disclosure, facts, field, form, input, message, openDialog, toast } from "../widgets.js";

const COUNTS = ["notes", "passages", "snapshots", "undated_notes", "private_notes"];

/** Whatever goes wrong is the folder's doing, so it is told at that field. */
export async function readVault(choice) {
  try {
    await post("vault", choice);
    await finished("vault");
  } catch (error) {
    throw Object.assign(error, { field: "path" });
  }
}

export function vaultField({ known_vaults: known, fixed }, hint, attributes) {
  const readonly = "vault_path" in fixed;
  const control = input("path", { required: true, readonly, ...attributes });
  function choose(path) {
    control.value = path;
    control.dispatchEvent(new Event("input", { bubbles: true }));
    control.focus();
  }
  const offer = ({ name, path }) => button(name, () => choose(path), "", { title: path });
  return h(
    "div.vault-field",
    field(t("vault.path"), control, hint),
    !readonly &&
      h(
        "div.row",
        known.length > 0 && [h("span.hint", t("vault.known")), known.map(offer)],
        button(t("vault.browse"), () => browse(control.value, choose), "link"),
      ),
  );
}

async function browse(start, choose) {
  const body = h("div.stack");
  function draw({ path, parent, folders, notes }) {
    const entry = (label, to) => h("li", h("button.link", { name: "path", value: to }, label));
    const list = h(
      "ol.folders",
      parent && entry(t("vault.up"), parent),
      folders.map((folder) => entry(folder.name, folder.path)),
    );
    const use = button(t("vault.use"), () => (dialog.close(), choose(path)), "primary");
    const enter = async (to) => draw(await get("folders", to));
    fill(body, h("code", path), form("", enter, list), h("div.row", use, h("span.hint", t("vault.notes", { n: notes }))));
    list.querySelector("button")?.focus();
  }
  draw(await get("folders", { path: start }).catch(() => get("folders")));
  const dialog = openDialog("popup", t("vault.choose"), null, body);
}

export async function vaultSection(settings, signal) {
  const whenRead = (draw) =>
    following(
      signal,
      () => state.rounds,
      async () => draw(await get("settings")),
    );
  return [await whenRead(figures), state.demo ? h("p", t("demo.fixed")) : moving(settings)];
}

const figures = ({ status, skipped }) => [
  facts(COUNTS.map((name) => [t(`status.${name}`), status[name].toLocaleString()])),
  skipped.length > 0 &&
    disclosure(
      t("vault.skipped", { n: skipped.length }),
      h(
        "ul.hint",
        skipped.map((file) => h("li", h("code", file.path), " ", message(file.reason))),
      ),
    ),
];

function moving(settings) {
  const asksToConfirm = (error) => Boolean(error?.includes("--confirm"));
  const loss = checkbox("loss", t("vault.loss"));
  loss.hidden = !asksToConfirm(state.error);
  async function read(entered) {
    try {
      await readVault({ path: entered.path, accept_loss: Boolean(entered.loss) });
    } catch (error) {
      loss.hidden = !asksToConfirm(error.message);
      throw error;
    }
    loss.hidden = true;
    loss.firstChild.checked = false;
    toast(t("saved"));
  }
  return form(
    "stack",
    read,
    vaultField(settings, t("vault.move.hint"), { value: settings.status.vault }),
    loss,
    h(
      "div.row",
      h("button", t("save")),
      button(t("vault.sync"), syncNow),
      button(t("welcome.demo"), () => showDemo(true), "link"),
    ),
  );
}
