"""One question, from the words typed to the answer saved: by the chat model if it can, else by the offline planner."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from memory_garden.agent import prompts
from memory_garden.agent.access import Access
from memory_garden.agent.guard import faults
from memory_garden.agent.planner import Planner
from memory_garden.agent.question import Question, understand
from memory_garden.agent.run import Run
from memory_garden.agent.toolbox import Toolbox
from memory_garden.errors import ModelError, NotFound, Refused
from memory_garden.records import Answer, TraceStep
from memory_garden.settings import Settings
from memory_garden.support.ids import new_id
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter

if TYPE_CHECKING:
    from memory_garden.models.chat import ChatClient

_TURNS_RECALLED = 6


@dataclass(frozen=True)
class Agent:
    access: Access  # As seen on this machine. Each run takes a fresh copy.
    settings: Settings
    reporter: Reporter
    chat: ChatClient | None
    catch_up: Callable[[], object]  # Analyses the whole vault, which only an open question needs.

    def ask(self, text: str, conversation: str | None) -> Answer:
        conversations = self.access.store.conversations
        turns = conversations.turns(conversation) if conversation else []
        if conversation and not turns:
            raise NotFound(
                tr(
                    f"There is no conversation {conversation}. Leave it out to begin one.",
                    f"没有对话 {conversation}，不指定即可开始新的对话。",
                )
            )
        previous = next((turn for turn in reversed(turns) if turn.answer_type != "conversation"), None)
        question = understand(text, turns)
        if question.intent == "discovery":
            self.catch_up()

        trace: list[TraceStep] = []
        answer, stop_reason = self._by_model(self.chat, question, turns, trace) if self.chat else (None, "answered")
        answer = answer or self._offline(question, trace)
        # A subject that was carried over may be a name that the earlier turn took from a private note.
        carried = previous.consulted if previous and question.subject not in text else ()
        answer = replace(
            answer,
            consulted=tuple(sorted({*answer.consulted, *carried})),
            id=new_id("Q"),
            conversation=conversation or new_id("K"),
            stop_reason=stop_reason,
            trace=(*trace, TraceStep("stop", stop_reason, "")),
        )
        conversations.add(answer)
        return answer

    def _offline(self, question: Question, trace: list[TraceStep]) -> Answer:
        run = self._run(question, trace, outside=False)
        planner = Planner(run, question, self._name(question), self.access.pipeline.readers().offline.name)
        answer = _finished(planner.answer(), question, run)
        # A topic's name is the user's own words, and an open answer is nothing but names and dates.
        found = [] if answer.answer_type == "discovery" else faults(answer, question, run.toolbox)
        run.note("guard", "refused" if found else "passed", " ".join(found))
        return _finished(planner.nothing_safe_to_say(), question, run) if found else answer

    def _by_model(
        self, chat: ChatClient, question: Question, turns: list[Answer], trace: list[TraceStep]
    ) -> tuple[Answer | None, str]:
        from memory_garden.agent.loop import Loop

        gate = self.access.gate
        run = self._run(question, trace, outside=gate.withholds_private)
        if run.toolbox.access.outside:
            may_leave = gate.shareable()  # Words can also have been moved out of a note, into a private one.
            withheld = {quote.note_id for turn in turns for quote in turn.quoted() if not may_leave(quote)}
            shareable = gate.shareable_notes() - withheld
            turns = [turn for turn in turns if shareable.issuperset(turn.consulted)]
            turns = [turn for turn in turns if not gate.holds_private_words(f"{turn.question}\n{turn.reply}")]
        turns = turns[-_TURNS_RECALLED:]
        run.toolbox.access.consulted.update(*(turn.consulted for turn in turns))
        messages: list[dict[str, Any]] = [
            {
                "role": "system",
                "content": prompts.system_prompt(self.settings.home, self._name(question), question.language),
            },
            *(message for turn in turns for message in _as_messages(turn)),
            {"role": "user", "content": question.text},
        ]
        loop = Loop(chat, run, self.settings, messages, [quote for turn in turns for quote in turn.quoted()])
        try:
            answer, stop_reason = loop.answer(question, lambda draft: _finished(draft, question, run))
            cause = tr("The model's answer failed the evidence checks twice.", "模型的回答两次都没有通过证据检查。")
        except (ModelError, Refused) as error:
            answer, stop_reason, cause = None, "model_failed", str(error)
            run.note("model", "failed", cause)
        if not answer:
            self.reporter.notice(f"{cause} " + tr("This is the offline answer.", "以下是离线回答。"))
        return answer, stop_reason

    def _run(self, question: Question, trace: list[TraceStep], outside: bool) -> Run:
        toolbox = Toolbox(replace(self.access, outside=outside))
        if question.subject:
            del toolbox.tools["discover_cognitive_shifts"]
        return Run(toolbox, self.reporter, trace)

    def _name(self, question: Question) -> str:
        return self.settings.assistant_name or tr("Zhiwei", "知微", question.language)


def _finished(answer: Answer, question: Question, run: Run) -> Answer:
    """What every answer gets from code, whoever drafted it."""
    if answer.answer_type == "traced_change":
        still = tr("Does the later view still hold for you?", "后来的这个看法，你现在还认同吗？", question.language)
        answer = replace(answer, question_to_user=still)
    answer = replace(
        answer,
        topic=answer.topic or question.subject * (answer.answer_type != "conversation"),
        later=answer.later and replace(answer.later, role="latest_memory_candidate"),
        interval_events=tuple(replace(event, relation="within_interval") for event in answer.interval_events),
        offers_verdict=bool(answer.earlier and answer.later),
        consulted=tuple(sorted(run.toolbox.access.consulted)),
    )
    every = (*answer.citations, *answer.quoted())
    cited = (quote if quote.relation == "nearby" else replace(quote, role=None, relation=None) for quote in every)
    return replace(answer, citations=tuple(dict.fromkeys(cited)))


def _as_messages(turn: Answer) -> list[dict[str, Any]]:
    said = {
        "answer_type": turn.answer_type,
        "reply": turn.reply,
        "topic": turn.topic,
        "question_to_user": turn.question_to_user,
    }
    return [
        {"role": "user", "content": turn.question},
        {"role": "assistant", "content": json.dumps(said, ensure_ascii=False)},
    ]
