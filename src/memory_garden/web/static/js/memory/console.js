// The tool console: each MCP tool with its schema, a form to try it, and what a host would receive.

import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { go } from "../route.js";
import { button, checkbox, disclosure, field, form, input, message, select } from "../widgets.js";
import { setParams } from "./cards.js";

const ROLES = ["read", "write", "review"];
const LONG_TEXTS = ["text", "transcript"];

const json = (value) => h("pre", { tabindex: 0 }, JSON.stringify(value, null, 2));

export async function toolConsole(params) {
  const role = ROLES.includes(params.role) ? params.role : "review";
  const { tools } = await get("memory/tools", { role });
  const panel = h("div.stack.tool");

  function choose(tool) {
    names.forEach((name, index) => (name.ariaCurrent = tools[index] === tool ? "true" : null));
    fill(panel, trial(tool, role));
  }

  const names = tools.map((tool) => button(tool.name, () => (setParams({ tool: tool.name }), choose(tool))));
  choose(tools.find(({ name }) => name === params.tool) ?? tools[0]);
  const roles = select("role", ROLES.map((each) => [each, t(`console.role.${each}`)]), role, {
    onchange: () => go("memory", { tab: "tools", role: roles.value }),
  });
  return h("div.console", h("div.stack", field(t("console.role"), roles, t("console.hint")), h("div.tools", names)), panel);
}

function trial({ name, description, inputSchema, outputSchema, annotations }, role) {
  const parameters = Object.entries(inputSchema.properties).map(([key, schema]) => ({
    key,
    required: inputSchema.required?.includes(key),
    ...schema,
    ...schema.anyOf?.find(({ type }) => type !== "null"),
  }));
  const outcome = h("div.stack.outcome", { role: "status" });

  async function call(values) {
    const given = parameters.filter(({ key }) => values[key]).map((each) => [each.key, typed(each, values[each.key])]);
    const result = await post(`memory/tools/${name}`, { role, arguments: Object.fromEntries(given) });
    const texts = result.content.map(({ text }) => text);
    fill(
      outcome,
      h("h3", t("console.received")),
      result.isError ? texts.map((text) => h("p.failure", text)) : json(result.structuredContent),
      disclosure(t("console.whole", { n: texts.join("").length }), json(result)),
    );
  }

  const writes = !annotations.readOnlyHint;
  return [
    h("div.row", h("h2", name), h("span.tag", t(writes ? "console.writes" : "console.reads"))),
    h("p", message(description)),
    disclosure(t("console.schema"), json({ inputSchema, outputSchema, annotations })),
    form("stack", call, h("div.fields", parameters.map(control)), h("div.row", h("button.primary", t(writes ? "console.rehearse" : "console.call")))),
    outcome,
  ];
}

function control({ key, required, type, enum: choices, description, default: usual }) {
  if (type === "boolean") return h("div.field", checkbox(key, key), description && h("span.hint", message(description)));
  const attributes = { required, placeholder: usual };
  const element = choices
    ? select(key, [...(required ? [] : [""]), ...choices].map((choice) => [choice, choice]))
    : LONG_TEXTS.includes(key) || type === "array"
      ? h("textarea", { name: key, rows: 2, spellcheck: "false", ...attributes, ...(type === "array" && { placeholder: "[]" }) })
      : input(key, { ...attributes, ...(type !== "string" && { type: "number", step: "any" }) });
  return field(required ? `${key} *` : key, element, description);
}

// A list goes as typed. The server reads its JSON, and says what is wrong with it.
const typed = ({ type }, value) => (type === "boolean" ? true : ["string", "array"].includes(type) ? value : Number(value));
