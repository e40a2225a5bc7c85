"""The offline planner. It calls the same tools as a chat model, in a fixed order, and words the answer itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any, TypeVar

from memory_garden.agent import schemas
from memory_garden.agent.question import Question
from memory_garden.agent.run import Run
from memory_garden.discovery.anchors import same_words
from memory_garden.discovery.context import strictly_between
from memory_garden.records import Answer, AnswerType, Evidence
from memory_garden.support.language import tr
from memory_garden.text.terms import terms

_SHOWN = 3
_R = TypeVar("_R", bound=schemas.Result)


class Planner:
    def __init__(self, run: Run, question: Question, name: str, engine: str) -> None:
        self._run, self._question, self._name, self._engine = run, question, name, engine
        self._subject = question.subject

    def answer(self) -> Answer:
        match self._question.intent:
            case "change":
                return self._about_change()
            case "discovery":
                return self._open_question()
            case "lookup":
                return self._lookup()
            case "hard_day":
                reply = self._tr(
                    "That sounds hard. The notes can wait; say more if you like.",
                    "听起来很不容易。笔记可以先放一放，想说的话可以多说一点。",
                )
                return self._answer("conversation", reply)
            case "reply":
                reply = self._tr(
                    "You know best. A verdict on that answer will make me remember whether I read your notes rightly.",
                    "以你的判断为准。给那条回答一个判定，我就会记住自己有没有读对。",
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

    def _about_change(self) -> Answer:
        verdicts = self._call(schemas.Verdicts, "get_user_verdicts", topic=self._subject).verdicts
        timeline = self._call(schemas.TopicTimeline, "get_topic_timeline", topic=self._subject)
        found = self._call(schemas.TopicChanges, "find_change_candidates", topic=self._subject)
        if found.candidates:
            return self._traced(found.candidates[0], timeline.entries)
        if found.denied:
            reply = self._tr(
                "You have set aside the one reading that these notes suggest, and I found no other.",
                "这些笔记能给出的那种解读你已经否定过了，我没有找到别的。",
            )
            settled = any((verdict.claim, verdict.kind) == ("change", "not_a_change") for verdict in verdicts)
            answer = self._answer("no_change" if settled else "insufficient_evidence", reply)
            return replace(answer, citations=tuple(timeline.entries[:_SHOWN]))
        if found.held or found.contextual:
            return self._steady(found, timeline.silent_since)
        return self._too_thin(timeline)

    def _traced(self, change: schemas.Change, views: Sequence[Evidence]) -> Answer:
        earlier, later = change.earlier, change.later
        period = {"date_from": earlier.date, "date_to": later.date}
        between = self._call(schemas.Quotes, "find_interval_events", query=self._subject, limit=10, **period).results
        sides = {"hypothesis": later.quote, "topic": self._subject}
        agreeing = self._call(
            schemas.HypothesisEvidence, "search_hypothesis_evidence", stance="support", **sides
        ).results
        # What opposes the later view before it was written is simply the earlier view.
        against = self._call(
            schemas.HypothesisEvidence, "search_hypothesis_evidence", stance="challenge", date_from=later.date, **sides
        ).results
        counter, support = _besides(against, (earlier, later)), _besides(agreeing, (earlier, later))
        events = _besides(strictly_between(between, earlier, later), (*views, *support))
        unknowns = [self._tr("Why it changed. Nearness in time is not a cause.", "变化的缘由。时间上相近不代表因果。")]
        if earlier.date == later.date and not earlier.revision:
            unknowns.append(
                self._tr(
                    "The earlier view is as you recalled it; no older note was found.",
                    "早先的看法出自你的回忆，没有找到更早的笔记。",
                )
            )
        if not counter:
            unknowns.append(
                self._tr("I looked for later counter-evidence and found none.", "我找过之后的相反记录，没有找到。")
            )
        return replace(
            self._answer("traced_change", self._describe(change), unknowns),
            earlier=earlier,
            later=later,
            interval_events=events,
            support=support,
            counter_evidence=counter,
        )

    def _describe(self, change: schemas.Change) -> str:
        first, last = change.earlier.date, change.later.date
        if change.signal == "revision":
            reply = self._tr(f"You rewrote this view in place, by {last}.", f"到 {last}，你已经在原处改写了这个看法。")
        elif first == last:
            reply = self._tr(f"On {last} you wrote of such a change yourself.", f"{last} 那天，你自己写到了这个变化。")
        elif change.kind == "parallel_stance":
            reply = self._tr(
                f"By {last} a second view seems to stand beside the one of {first}.",
                f"到 {last}，在 {first} 的看法旁边似乎又多了一种。",
            )
        else:
            reply = self._tr(
                f"It may have. What you wrote on {last} differs from {first}.",
                f"可能变过。你在 {last} 写的，和 {first} 的不一样。",
            )
        if self._question.asks_why:
            reply = self._tr(
                f"Your notes show what you thought on {first} and on {last}, not why.",
                f"笔记只能看出你在 {first} 和 {last} 的想法，看不出缘由。",
            )
        if change.verdict in ("accurate", "partly_accurate"):
            reply += self._tr(" You have confirmed this before.", "你之前确认过这一点。")
        return reply

    def _steady(self, found: schemas.TopicChanges, silent_since: str | None) -> Answer:
        earlier, later = found.held or found.contextual
        if found.held:
            reply = self._tr(
                f"I see no change: {earlier.date} and {later.date} say much the same.",
                f"看不出变化：{earlier.date} 和 {later.date} 说的基本一致。",
            )
        else:
            reply = self._tr(
                "I see no change: these two differ, but each speaks of its own situation.",
                "看不出变化：这两条虽然不同，但各自针对不同的情形。",
            )
        last = silent_since or later.date
        unknown = self._tr(
            f"What you have thought since {last} without writing it down.", f"{last} 之后是否有过没写下来的想法。"
        )
        missed = self._tr(
            "Whether you wrote otherwise in words that I did not connect with this.",
            "是否还有换了说法、我没能对上的不同看法。",
        )
        return replace(self._answer("no_change", reply, [unknown, missed]), earlier=earlier, later=later)

    def _too_thin(self, timeline: schemas.TopicTimeline) -> Answer:
        if timeline.entries:
            reply = self._tr(
                "I found too little to compare: no two of your own dated views clearly meet.",
                "可供比较的记录太少：没有两条你自己写的、有日期的看法能明确对上。",
            )
        elif timeline.mentions:
            reply = self._tr(
                "I could not match a view of yours to these words. This is what comes nearest.",
                "我没能把这个说法和你的某个看法对上，下面是最接近的记录。",
            )
        else:
            reply = self._tr(
                "I found no dated view of your own on this.", "关于这件事，我没有找到你自己写下的、有日期的看法。"
            )
        return replace(
            self._answer("insufficient_evidence", reply),
            citations=tuple(timeline.entries + timeline.mentions)[:_SHOWN],
            question_to_user=self._tr(
                "Might you have written about it in other words?", "你会不会是用别的说法写过它？"
            ),
        )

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

    def _lookup(self) -> Answer:
        period = self._question.period._asdict() if self._question.period else {}
        if self._subject:
            close = self._passages_on_the_subject(period)
            reply = self._tr("This is what your notes hold on it.", "笔记里有这些相关的内容。")
        else:
            close = self._call(schemas.Quotes, "find_interval_events", limit=5, **period).results
            reply = self._tr("Some of what you wrote then.", "这是你那段时间写下的一部分。")
        if not close:
            return self._answer(
                "insufficient_evidence",
                self._tr("I found nothing on this in your notes.", "我在你的笔记里没有找到相关内容。"),
            )
        return replace(self._answer("lookup", reply), citations=tuple(close[:5]))

    def _passages_on_the_subject(self, period: dict[str, Any]) -> list[Evidence]:
        """A search always has a nearest passage, so its rank alone does not show that the notes hold an answer."""
        hits = self._call(schemas.Quotes, "search_sources", query=self._subject, **period).results
        wanted = terms(self._subject)
        close = [hit for hit in hits if 2 * len(wanted & terms(f"{hit.quote} {hit.path}")) >= min(len(wanted), 4)]
        if close:
            return close
        always = {"date_from": date.min.isoformat(), "date_to": date.max.isoformat()}
        return self._call(schemas.Quotes, "find_interval_events", query=self._subject, **(period or always)).results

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
