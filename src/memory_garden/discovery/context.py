"""What stands around a change: events between its ends, and evidence for and against a reading."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from memory_garden.discovery.anchors import same_words
from memory_garden.engines.protocol import Engine, Mark, View
from memory_garden.records import LONGEST_QUOTE, Evidence, Passage, SearchMode
from memory_garden.search.ranking import Search
from memory_garden.store import Store
from memory_garden.store.passages import Scope
from memory_garden.text.sentences import sentence_spans

_PASSAGES_READ, _SENTENCES_READ = 12, 10
_ON_THE_SUBJECT, _NEAR_THE_SUBJECT = 0.5, 0.2
_CLEAR = 0.4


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
    mode: SearchMode = "blend"
    _matched: dict[tuple[str, View], float] = field(default_factory=dict)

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
            found = [sentence.evidence for passage in told_later + spread for sentence in _sentences(passage)[:1]]
        chosen = list(dict.fromkeys(found))[:limit]
        return [replace(quote, relation="within_interval") for quote in sorted(chosen, key=lambda q: q.date or "")]

    def mentions(
        self, subject: str, since: str | None = None, until: str | None = None, least: float = _ON_THE_SUBJECT
    ) -> list[Evidence]:
        """The author's own sentences on a subject, the closest first, and one from each passage."""
        passages = self.search.find(subject, _PASSAGES_READ, self._scope(since, until), self.mode)
        sentences = [sentence for passage in passages for sentence in _sentences(passage)[:_SENTENCES_READ]]
        if new := [sentence for sentence in sentences if (subject, sentence) not in self._matched]:
            self._matched.update(zip(((subject, each) for each in new), self.engine.match(subject, new), strict=True))
        scores = [self._matched[subject, sentence] for sentence in sentences]
        best: dict[int, Evidence] = {}
        for score, sentence in sorted(zip(scores, sentences, strict=True), key=lambda scored: -scored[0]):
            if score >= least:
                best.setdefault(sentence.passage.id, sentence.evidence)
        return list(best.values())

    def weigh(
        self, hypothesis: str, since: str | None = None, subject: str | None = None, views: Sequence[Evidence] = ()
    ) -> Weighed:
        """`views` on the subject are weighed too: search favours the hypothesis's own words, and so its own side."""
        near = self.mentions(subject, since) if subject else self.mentions(hypothesis, since, least=_NEAR_THE_SUBJECT)
        standing = [view for view in views if not view.revision and (view.date or "") >= (since or "")]
        near = standing + [quote for quote in near if not any(same_words(view, quote) for view in standing)]
        near = [quote for quote in near if quote.quote not in hypothesis and hypothesis not in quote.quote]
        leans = self.engine.agreement(hypothesis, [quote.quote for quote in near]) if near else []
        ranked = sorted(zip(leans, near, strict=True), key=lambda scored: -abs(scored[0]))
        return Weighed(
            support=[quote for lean, quote in ranked if lean >= _CLEAR],
            challenge=[quote for lean, quote in ranked if lean <= -_CLEAR],
            undecided=[quote for lean, quote in zip(leans, near, strict=True) if abs(lean) < _CLEAR],
        )

    def _scope(self, since: str | None, until: str | None) -> Scope:
        return Scope(since, until, own_only=True, shareable_only=self.shareable_only)


def strictly_between(quotes: Iterable[Evidence], earlier: Evidence, later: Evidence) -> list[Evidence]:
    return [quote for quote in quotes if (earlier.date or "") < (quote.date or "") < (later.date or "")]


def _sentences(passage: Passage) -> list[View]:
    spans = ((start, min(end, start + LONGEST_QUOTE)) for start, end in sentence_spans(passage.text))
    return [View(passage, Mark(span, "", "", 0.0)) for span in spans]
