// Conversations with the garden, with each step shown while it happens.

import { answerView } from "../answer.js";
import { get, lines } from "../api.js";
import { fill, h } from "../dom.js";
import { day, languageOf, t } from "../i18n.js";
import { href } from "../route.js";
import { state } from "../state.js";
import { button, form, heading } from "../widgets.js";

export async function render({ conversation }, signal) {
  const [past, turns, { verdicts }] = await Promise.all([
    get("conversations"),
    conversation ? get(`conversations/${encodeURIComponent(conversation)}`) : [],
    get("verdicts"),
  ]);
  const thread = h(
    "div.turns",
    turns.map((answer) => turn(answer.question, answerView(answer, verdicts))),
  );
  thread.lastChild?.setAttribute("data-start", "");
  const aside = h("aside", pastList(past, conversation));
  const box = questionBox();

  async function ask({ question }) {
    const steps = h("ol.steps", { role: "status" }, h("li", t("ask.thinking")));
    const asked = thread.appendChild(turn(question, steps));
    box.value = "";
    asked.scrollIntoView();
    try {
      const answer = await follow({ question, conversation }, steps);
      steps.replaceWith(answerView(answer, []));
      conversation = answer.conversation;
    } catch (error) {
      asked.remove();
      box.value ||= question;
      throw error;
    }
    if (signal.aborted) return;
    asked.scrollIntoView();
    history.replaceState(null, "", href("ask", { conversation }));
    fill(aside, pastList(await get("conversations"), conversation));
  }

  const suggest = (question) => button(question, () => ((box.value = question), box.form.requestSubmit()));
  const suggestions = h("div.row.suggestions", [t("ask.example.changes"), t("ask.example.topic")].map(suggest));
  const title = state.assistant_name ? t("ask.named", { name: state.assistant_name }) : t("ask.title");
  const composer = form("bar.composer", ask, box, h("button.primary", t("ask.send")));
  return [h("div", heading(title, t("ask.lead")), thread, composer, suggestions), aside];
}

async function follow(request, steps) {
  for await (const { step, answer, error } of lines("ask", request)) {
    if (answer) return answer;
    if (error) throw new Error(error);
    if (steps.lastChild.textContent !== step.task) steps.append(h("li", step.task));
  }
  throw new Error(t("error.unreachable"));
}

const turn = (question, content) => h("article.exchange", h("h2", { lang: languageOf(question) }, question), content);

function questionBox() {
  const onkeydown = (event) => {
    // While Chinese is being composed, Enter picks characters. Safari tells that only by the key code.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  const label = t("ask.placeholder");
  const attributes = { name: "question", rows: 1, required: true, autofocus: true, spellcheck: "false" };
  return h("textarea", { ...attributes, placeholder: label, "aria-label": label, onkeydown });
}

function pastList(conversations, current) {
  const link = ({ id, title, updated_at }) =>
    h(
      "a.past",
      { href: href("ask", { conversation: id }), "aria-current": id === current && "page" },
      h("span.name", title),
      h("span.hint", day(updated_at)),
    );
  return [
    h("h2", t("ask.history"), current && h("a", { href: href("ask") }, t("ask.new"))),
    conversations.length ? conversations.map(link) : h("p.hint", t("ask.history.empty")),
  ];
}
