"""What stands around a change: events between its ends, and evidence for and against a reading."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from memory_garden.discovery.anchors import same_words
from memory_garden.discovery.subject.record import Record
from memory_garden.discovery.subject.shortlist import Shortlist, sentences_on
from memory_garden.engines.protocol import Engine
from memory_garden.records import LONGEST_QUOTE, Evidence, Passage
from memory_garden.search.ranking import Search
from memory_garden.store import Store
from memory_garden.store.passages import Scope
from memory_garden.support.periods import is_before
from memory_garden.text.asking import keywords
from memory_garden.text.sentences import sentence_spans

_PASSAGES_SEARCHED, _PLACES_READ = 40, 4
_MOST_WEIGHED = 6  # Each is a run of the judge.
_ON_THE_SUBJECT = 0.3  # By `Engine.match`. Nothing else vouches for such a sentence, so the bar is high.
_CLEAR = 0.3


class Weighed(NamedTuple):
    """Each list has its clearest entry first. `undecided` is on the subject, but takes no side that we can tell."""

    support: list[Evidence]
    challenge: list[Evidence]
    undecided: list[Evidence]


@dataclass(frozen=True)
class Context:
    store: Store
    search: Search
    engine: Engine
    shareable_only: bool = False
    _agreements: dict[tuple[str, str], float] = field(default_factory=dict)

    def events(
        self, since: str | None, until: str | None, subject: str | None, limit: int, besides: Sequence[Evidence] = ()
    ) -> list[Evidence]:
        """What the author wrote between two days, oldest first. Nothing here says that it caused anything."""
        scope = self._scope(since, until)
        if subject:
            found = [q for q in self.mentions(subject, since, until) if not any(same_words(q, b) for b in besides)]
        else:
            told_later = self.store.passages.about_events_within(scope)
            openings = {passage.note_id: passage for passage in reversed(self.store.passages.within(scope))}
            spread = list(openings.values())[:: -max(1, len(openings) // limit)]
            found = [opening for passage in told_later + spread for opening in _opening(passage)]
        chosen = list(dict.fromkeys(found))[:limit]
        return [replace(quote, relation="within_interval") for quote in sorted(chosen, key=lambda q: q.date or "")]

    def mentions(self, subject: str, since: str | None = None, until: str | None = None) -> list[Evidence]:
        """The author's own sentences on a subject, the closest first, and one from each passage."""
        found = self.search.find(keywords(subject), _PASSAGES_SEARCHED, self._scope(since, until), "blend")
        read = Record.of(Shortlist(subject, sentences_on(subject, found), found, self.engine).read((), _PLACES_READ))
        best: dict[int, Evidence] = {}
        for entry in sorted(read.entries, key=lambda entry: -entry.relevance):
            if entry.match >= _ON_THE_SUBJECT:
                best.setdefault(entry.view.passage.id, entry.view.evidence)
        return list(best.values())

    def weigh(self, hypothesis: str, quotes: Iterable[Evidence], since: str | None = None) -> Weighed:
        """`quotes` are on the hypothesis's subject, the closest first. Those past the first few stay undecided."""
        standing = (quote for quote in quotes if not quote.revision and (quote.date or "") >= (since or ""))
        near = [quote for quote in standing if quote.quote not in hypothesis and hypothesis not in quote.quote]
        if new := [q.quote for q in near[:_MOST_WEIGHED] if (hypothesis, q.quote) not in self._agreements]:
            agreements = self.engine.agreement(hypothesis, new)
            self._agreements.update(zip(((hypothesis, text) for text in new), agreements, strict=True))
        leans = [self._agreements.get((hypothesis, quote.quote), 0.0) for quote in near]
        ranked = sorted(zip(leans, near, strict=True), key=lambda scored: -abs(scored[0]))
        return Weighed(
            support=[quote for lean, quote in ranked if lean >= _CLEAR],
            challenge=[quote for lean, quote in ranked if lean <= -_CLEAR],
            undecided=[quote for lean, quote in zip(leans, near, strict=True) if abs(lean) < _CLEAR],
        )

    def _scope(self, since: str | None, until: str | None) -> Scope:
        return Scope(since, until, own_only=True, shareable_only=self.shareable_only)


def strictly_between(quotes: Iterable[Evidence], earlier: Evidence, later: Evidence) -> list[Evidence]:
    return [quote for quote in quotes if is_before(earlier, quote) and is_before(quote, later)]


def _opening(passage: Passage) -> list[Evidence]:
    return [passage.evidence(start, min(end, start + LONGEST_QUOTE)) for start, end in sentence_spans(passage.text)[:1]]
