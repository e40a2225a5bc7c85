"""One year of a garden: what changed, what held and what fell silent. Nothing private enters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from memory_garden.discovery.anchors import Holders
from memory_garden.discovery.changes import JudgedTopic
from memory_garden.discovery.denials import Denials
from memory_garden.discovery.ranking import CONFIRMING, Ranking
from memory_garden.discovery.reports.sharing import Sharing
from memory_garden.discovery.reports.wording import answer_to_revisit, standing
from memory_garden.discovery.subject.timeline import silent_since
from memory_garden.engines.protocol import Engine
from memory_garden.errors import NotFound
from memory_garden.records import Evidence, Revisit, Verdict
from memory_garden.store import Store
from memory_garden.store.passages import Scope
from memory_garden.support import clock
from memory_garden.support.language import tr

_MOST_UNANSWERED, _MOST_HELD, _MOST_SILENT = 6, 5, 6
_HELD_DAYS = 180
_AGREES = 0.7


@dataclass(frozen=True)
class Entry:
    topic: str
    day: str  # Where it stands in the year.
    quotes: tuple[Evidence, ...]
    answer: str | None = None  # The user's. Without one, the entry is only a reading.
    now: str | None = None


@dataclass(frozen=True)
class Year:
    number: int
    notes_by_month: tuple[int, ...]
    changed: list[Entry]
    held: list[Entry]
    silent: list[Entry]


def years(store: Store) -> list[int]:
    answered = {int(revisit.answered_at[:4]) for revisit in store.revisits.all() if revisit.answered_at}
    return sorted(answered.union(store.passages.years_written()), reverse=True)


class YearReview:
    def __init__(self, number: int, store: Store, sharing: Sharing, engine: Engine) -> None:
        if number not in (known := years(store)):
            latest = tr(f" The latest year is {known[0]}.", f"最近的一年是 {known[0]}。") if known else ""
            raise NotFound(tr(f"Nothing of yours is dated {number}.", f"没有日期在 {number} 年的笔记。") + latest)
        self._number, self._store, self._sharing, self._engine = number, store, sharing, engine
        self._first, self._last = f"{number}-01-01", f"{number}-12-31"
        self._topics = [topic for topic in sharing.topics if not topic.muted]
        self._muted = Holders(topic.quotes for topic in sharing.topics if topic.muted)

    def gathered(self, verdicts: Sequence[Verdict], revisits: Sequence[Revisit]) -> Year:
        changed = [*self._judged(verdicts, "change"), *self._answered(revisits, "changed")]
        changed += self._found(changed)
        held = [*self._judged(verdicts, "no_change"), *self._answered(revisits, "still")]
        held += self._repeated(changed + held)
        in_order = (sorted(entries, key=lambda entry: entry.day) for entries in (changed, held, self._silent()))
        return Year(self._number, self._notes_by_month(), *in_order)

    def _within(self, day: str | None) -> bool:
        return self._first <= (day or "")[:10] <= self._last

    def _entry(self, *quotes: Evidence, day: str = "", answer: str | None = None, now: str | None = None) -> Entry:
        last = quotes[-1]
        distinct = {(quote.date, quote.quote): quote for quote in quotes}.values()
        shown = tuple(replace(quote, about=self._sharing.words(quote.about) or "") for quote in distinct)
        return Entry(self._sharing.topic(last), day or last.date or "", shown, answer, self._sharing.words(now))

    def _judged(self, verdicts: Sequence[Verdict], claim: str) -> Iterator[Entry]:
        """Each pair once, though it may have been confirmed under an answer too."""
        seen = set()
        for each in verdicts:
            if not (each.claim == claim and each.kind in CONFIRMING and each.earlier and each.later):
                continue
            ends = each.earlier, each.later
            if self._within(each.later.date) and self._may_show(*ends) and each.later.quote not in seen:
                seen.add(each.later.quote)
                answer = standing(each.kind, None) if claim == "change" else tr("My view held", "我的看法没变")
                yield self._entry(*ends, answer=answer, now=each.now)

    def _answered(self, revisits: Sequence[Revisit], answer: str) -> Iterator[Entry]:
        for each in revisits:
            if each.answer and each.answer == answer and self._within(each.answered_at) and self._may_show(each.view):
                day = (each.answered_at or "")[:10]
                yield self._entry(each.view, day=day, answer=answer_to_revisit(each.answer), now=each.now)

    def _found(self, known: Sequence[Entry]) -> list[Entry]:
        """All that were marked true, and the best few that still wait for an answer."""
        told = Holders(entry.quotes for entry in known)
        found = [
            each
            for each in Ranking(self._store.feedback).open_candidates(self._topics)
            if self._within(each.later.date) and not told.of(each.later)
        ]
        true = [each for each in found if each.reaction == "true"]
        waiting = [each for each in found if not each.reaction][:_MOST_UNANSWERED]
        return [self._entry(c.earlier, c.later, answer=standing(None, c.reaction)) for c in true + waiting]

    def _repeated(self, known: Sequence[Entry]) -> list[Entry]:
        """Views from an earlier year that were said again. That no change was found does not show that one held."""
        told, denials, held = Holders(entry.quotes for entry in known), Denials(self._store.feedback), []
        for topic in sorted(self._topics, key=lambda topic: -len(topic.entries)):
            if topic.changes or any(told.of(entry) or denials.disowns(entry) for entry in topic.entries):
                continue
            last = next((entry for entry in reversed(topic.entries) if self._within(entry.date)), None)
            if last and (first := self._first_agreeing(topic, last)):
                held.append(self._entry(first, last))
            if len(held) == _MOST_HELD:
                break
        return held

    def _first_agreeing(self, topic: JudgedTopic, last: Evidence) -> Evidence | None:
        before = [
            entry
            for entry in topic.entries
            if entry.date and entry.date < self._first and clock.days_between(entry.date, last.date or "") >= _HELD_DAYS
        ]
        scores = self._engine.agreement(last.quote, [entry.quote for entry in before]) if before else ()
        return next((entry for entry, score in zip(before, scores, strict=True) if score >= _AGREES), None)

    def _silent(self) -> list[Entry]:
        """Topics whose silence grew long enough to count during this year."""
        latest = self._store.passages.latest_date() or ""

        def since(topic: JudgedTopic, day: str) -> str | None:
            return silent_since([entry for entry in topic.entries if (entry.date or "") <= day], min(day, latest))

        fell = [topic for topic in self._topics if since(topic, self._last) and not since(topic, self._first)]
        fell = sorted(fell, key=lambda topic: -len(topic.entries))[:_MOST_SILENT]
        return [self._entry([e for e in topic.entries if (e.date or "") <= self._last][-1]) for topic in fell]

    def _may_show(self, *quotes: Evidence) -> bool:
        return self._sharing.quotes(*quotes) and not any(map(self._muted.of, quotes))

    def _notes_by_month(self) -> tuple[int, ...]:
        passages = self._store.passages.within(Scope(self._first, self._last, own_only=True, shareable_only=True))
        months = Counter(month for month, _ in {(int((p.date or "")[5:7]), p.note_id) for p in passages})
        return tuple(months[month] for month in range(1, 13))
