"""The offline planner. It calls the same tools as a chat model, in a fixed order, and words the answer itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any, TypeVar

from memory_garden.agent import schemas
from memory_garden.agent.periods import ALWAYS
from memory_garden.agent.question import Question
from memory_garden.agent.run import Run
from memory_garden.agent.wording import Wording
from memory_garden.discovery.anchors import same_words
from memory_garden.discovery.subject.context import strictly_between
from memory_garden.discovery.subject.record import is_within
from memory_garden.records import Answer, AnswerType, Evidence
from memory_garden.support.language import tr
from memory_garden.support.periods import is_before, when
from memory_garden.text.asking import keywords

_RECORD, _SHOWN, _PASSAGES, _NEAREST = 12, 3, 5, 5
_R = TypeVar("_R", bound=schemas.Result)


class Planner:
    def __init__(self, run: Run, question: Question, name: str, engine: str) -> None:
        self._run, self._question, self._name, self._engine = run, question, name, engine
        self._subject, self._say = question.subject, Wording(question)

    def answer(self) -> Answer:
        match self._question.intent:
            case "subject":
                return self._about_a_subject()
            case "discovery":
                return self._open_question()
            case "period":
                return self._about_a_period()
            case "hard_day":
                reply = self._tr(
                    "That sounds hard. The notes can wait; say more if you like.",
                    "听起来很不容易。笔记可以先放一放，想说的话可以多说一点。",
                )
                return self._answer("conversation", reply)
            case "reply":
                reply = self._tr(
                    "You know best. I will remember it if you give a verdict on a change, or pair two quotes yourself.",
                    "以你的判断为准。给一个判定，或者自己把两条记录配成一对，我就会记住。",
                )
                return self._answer("conversation", reply)
            case "small_talk":
                reply = self._tr(
                    f"I'm {self._name}. Ask what you once wrote, or whether your view of something has changed.",
                    f"我是{self._name}。你可以问我你写过什么，或者你对某件事的看法有没有变。",
                )
                return self._answer("conversation", reply)

    def nothing_safe_to_say(self) -> Answer:
        return self._answer(
            "insufficient_evidence", self._tr("I found nothing that I can stand behind.", "我没有找到站得住的证据。")
        )

    def _about_a_subject(self) -> Answer:
        """Always the record. On top of it, only what is supported."""
        asked = {"topic": self._subject, **self._question.period._asdict()}
        verdicts = self._call(schemas.Verdicts, "get_user_verdicts", topic=self._subject).verdicts
        timeline = self._call(schemas.TopicTimeline, "get_topic_timeline", limit=_RECORD, **asked)
        found = self._call(schemas.TopicChanges, "find_change_candidates", **asked)
        if found.candidates:
            answer = self._traced(found.candidates[0], timeline)
        elif found.denied:
            settled = any((verdict.claim, verdict.kind) == ("change", "not_a_change") for verdict in verdicts)
            answer = self._answer("no_change" if settled else "insufficient_evidence", self._say.denied())
        elif found.held:
            earlier, later = found.held
            unknown = self._say.since_then(timeline.silent_since or when(later))
            answer = replace(
                self._answer("no_change", self._say.held(earlier, later), [unknown]), earlier=earlier, later=later
            )
        elif not self._question.names_a_view and (passages := self._passages(timeline)):
            return replace(self._answer("lookup", self._say.looked_up()), citations=passages)
        else:
            answer = self._no_claim(timeline, found)
        record = self._record(timeline, answer)
        remarks = [
            self._say.extent(record, timeline) if answer.answer_type in ("traced_change", "no_change") else "",
            self._say.other_years(timeline.other_years),
            *(self._say.said_since(verdict.date) for verdict in verdicts[:1] if verdict.now),
        ]
        unknowns = (*answer.unknowns, *([self._say.unread()] if timeline.pending else []))
        return replace(answer, reply=self._say.joined([answer.reply, *remarks]), citations=record, unknowns=unknowns)

    def _traced(self, change: schemas.Change, timeline: schemas.TopicTimeline) -> Answer:
        earlier, later = change.earlier, change.later
        support, counter = (self._written_since(change, stance) for stance in ("support", "challenge"))
        period = {"date_from": earlier.date, "date_to": later.date, "query": self._subject, "limit": _RECORD}
        between = (
            self._call(schemas.Quotes, "find_interval_events", **period).results if is_before(earlier, later) else []
        )
        return replace(
            self._answer("traced_change", self._say.change(change), self._say.unknowns_of(change, bool(counter))),
            earlier=earlier,
            later=later,
            interval_events=_besides(strictly_between(between, earlier, later), timeline.entries + timeline.nearby),
            support=support,
            counter_evidence=counter,
        )

    def _written_since(self, change: schemas.Change, stance: str) -> tuple[Evidence, ...]:
        """What opposes the later view before it was written is simply the earlier view."""
        later, until = change.later, self._question.period.date_to
        asked = {"hypothesis": later.quote, "stance": stance, "topic": self._subject, "date_from": later.date}
        found = self._call(schemas.HypothesisEvidence, "search_hypothesis_evidence", **asked).results
        return tuple(q for q in found if is_before(later, q) and is_within(q.date, None, until))[:_SHOWN]

    def _no_claim(self, timeline: schemas.TopicTimeline, found: schemas.TopicChanges) -> Answer:
        """Failing to find a change is no evidence that there was none."""
        answer = self._answer("insufficient_evidence", "")
        record = self._record(timeline, answer)
        if not (timeline.sure and timeline.entries):
            reply = self._say.nearest(timeline.sure) if record else self._say.nothing()
            return replace(
                answer, reply=reply, question_to_user=None if timeline.other_years else self._say.other_words()
            )
        extent = self._say.extent(record, timeline)
        if self._question.period != ALWAYS and not self._question.asks_of_change:
            return self._answer("lookup", extent)
        if len({quote.date for quote in timeline.entries + timeline.nearby}) < 2:
            return replace(answer, reply=self._say.joined([extent, self._say.one_day()]))
        finding = self._say.situations(*found.contextual) if found.contextual else self._say.cannot_tell()
        return replace(answer, reply=self._say.joined([extent, finding]), question_to_user=self._say.offer_to_pair())

    def _record(self, timeline: schemas.TopicTimeline, answer: Answer) -> tuple[Evidence, ...]:
        """The quotes that the answer rests on, and what else is on the subject while there is room; oldest first."""
        kept, mentions = list(dict.fromkeys(answer.quoted())), _besides(timeline.mentions, timeline.entries)
        nearby = [replace(quote, relation="nearby") for quote in timeline.nearby]
        # A question that may ask for a fact is helped by a mention, and not by what is only near it.
        facts = () if self._question.names_a_view else mentions[:1]
        room = _RECORD if timeline.sure else _NEAREST * self._question.names_a_view
        for quote in (*facts, *timeline.entries, *mentions, *nearby):
            if len(kept) < room and not any(same_words(quote, other) for other in kept):
                kept.append(quote)
        return tuple(sorted(kept, key=lambda quote: (quote.date or "", quote.path, quote.line)))

    def _passages(self, timeline: schemas.TopicTimeline) -> tuple[Evidence, ...]:
        """The answer to a plain question, unless the notes hold views on it above all."""
        if timeline.sure and len(timeline.entries + timeline.nearby) > len(timeline.mentions) + 1:
            return ()
        asked = {"query": keywords(self._subject), "limit": _PASSAGES, **self._question.period._asdict()}
        found = self._call(schemas.Matches, "search_sources", **asked)
        return tuple(found.results) if found.close else ()

    def _open_question(self) -> Answer:
        found = self._call(schemas.Changes, "discover_cognitive_shifts", limit=_SHOWN)
        if not found.candidates:
            return self._answer(
                "insufficient_evidence",
                self._tr(
                    "I found no open change that is clear enough to show.", "我没有找到足够明确、尚未处理的变化。"
                ),
            )
        lines = [self._tr("These may have changed; only you can say.", "这些也许变过，只有你能确认。")]
        lines += [
            f"· {c.topic}: {c.earlier.date} [{c.earlier.id}] → {c.later.date} [{c.later.id}]" for c in found.candidates
        ]
        return replace(
            self._answer("discovery", "\n".join(lines)),
            citations=tuple(end for change in found.candidates for end in (change.earlier, change.later)),
            question_to_user=self._tr("Which would you like to look into?", "想仔细看看哪一条？"),
        )

    def _about_a_period(self) -> Answer:
        since, until = self._question.period
        period = {"date_from": since or date.min.isoformat(), "date_to": until or date.max.isoformat()}
        written = self._call(schemas.Quotes, "find_interval_events", limit=_RECORD, **period).results
        if not written:
            return self._answer("insufficient_evidence", self._say.nothing())
        return replace(self._answer("lookup", self._say.from_then()), citations=tuple(written))

    def _call(self, expected: type[_R], name: str, **arguments: Any) -> _R:
        result = self._run.call(name, arguments)
        assert isinstance(result, expected)
        return result

    def _answer(self, kind: AnswerType, reply: str, unknowns: Sequence[str] = ()) -> Answer:
        topic = "" if kind == "conversation" else self._subject
        return Answer(
            "", self._question.text, kind, reply, self._engine, "answered", topic=topic, unknowns=tuple(unknowns)
        )

    def _tr(self, en: str, zh: str) -> str:
        return tr(en, zh, self._question.language)


def _besides(quotes: Sequence[Evidence], others: Sequence[Evidence]) -> tuple[Evidence, ...]:
    return tuple(quote for quote in quotes if not any(same_words(quote, other) for other in others))[:_SHOWN]
