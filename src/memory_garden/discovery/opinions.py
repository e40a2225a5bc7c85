"""The one table of opinions, laid over what the offline engine found. Everything that shows a change reads this.

A reader's opinion is a change that it proposed, and equally a pair that it read and did not propose. The user outranks
a host, a host an endpoint, and all of them the offline engines. Of two endpoints' models, the later to read stands.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, get_args

from memory_garden.discovery.anchors import Holders, same_words
from memory_garden.discovery.changes import Change, JudgedTopic, change_id, joined
from memory_garden.discovery.repeats import by_subject
from memory_garden.errors import BadInput
from memory_garden.records import LONGEST_QUOTE, Evidence, Relation, Signal
from memory_garden.store import Store
from memory_garden.store.opinions import Opinion, Role
from memory_garden.support import clock
from memory_garden.support.language import tr
from memory_garden.support.periods import is_before
from memory_garden.text.terms import terms

SURE_ENOUGH = 0.7  # On the scale of the reading rules. Less confident pairs are kept, but not shown.
_RANKS = {role: rank for rank, role in enumerate(get_args(Role), 1)}
_LONGEST_TOPIC, _STAND_IN_TOPIC = 80, 30


class Reader(NamedTuple):
    name: str
    role: Role


USER = Reader("user", "user")


def opinion_of(
    reader: Reader,
    earlier: Evidence,
    later: Evidence,
    topic: str | None,
    kind: Relation = "true_change",
    confidence: float = 1.0,
    task: str = "",
) -> Opinion:
    """Raises BadInput unless the two quotes can be the ends of a change."""
    if fault := _fault(earlier, later):
        raise BadInput(fault)
    name = " ".join("".join(c if c.isprintable() else " " for c in topic or "").split())[:_LONGEST_TOPIC]
    name = name.strip() or _stand_in_topic(later)
    return Opinion(change_id(earlier, later), *reader, task, name, kind, confidence, earlier, later, clock.now())


def _stand_in_topic(later: Evidence) -> str:
    return " ".join(later.quote.split())[:_STAND_IN_TOPIC]


def _without(private: set[str], opinion: Opinion) -> Opinion:
    """A reader may have named the topic in words that it took from a private neighbour."""
    if private and (terms(opinion.topic) & private) - terms(f"{opinion.earlier.quote} {opinion.later.quote}"):
        return opinion._replace(topic=_stand_in_topic(opinion.later))
    return opinion


def _fault(earlier: Evidence, later: Evidence) -> str | None:
    for end in (earlier, later):
        if end.authorship != "own":
            return tr(f"{end.id} is not the author's own words.", f"{end.id} 不是作者本人的话。")
        if not end.date:
            return tr(f"{end.id} has no date.", f"{end.id} 没有日期。")
        if len(end.quote) > LONGEST_QUOTE:
            return tr(
                f"{end.id} is longer than {LONGEST_QUOTE} characters. Narrow it to the sentence that holds the view.",
                f"{end.id} 超过 {LONGEST_QUOTE} 个字符，请缩小到表达观点的那句话。",
            )
    if is_before(earlier, later) or _one_entry(earlier, later):
        return None
    return tr(
        f"{earlier.id} ({earlier.date}) was not written before {later.id} ({later.date}), nor in the same entry.",
        f"{earlier.id}（{earlier.date}）并非写于 {later.id}（{later.date}）之前，也不在同一篇记录里。",
    )


def _one_entry(earlier: Evidence, later: Evidence) -> bool:
    return (earlier.note_id, earlier.date) == (later.note_id, later.date)


class OpinionTable:
    """As it stands now, so make one for each use."""

    def __init__(self, store: Store) -> None:
        self._store, self._readings = store, store.opinions.readings()
        self._read: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
        for row, reading in enumerate(self._readings):
            for place in reading.places:
                self._read[place.digest].append((row, place.start, place.end))

    def over(self, topics: Sequence[JudgedTopic]) -> list[JudgedTopic]:
        """A proposed change is a topic under its reader's name. It takes in the topic that holds its ends, if free."""
        standing = self.standing()
        if not (standing or self._readings):
            return list(topics)
        proposed = Holders([opinion.later] for opinion in standing)
        left = {row: self.without_overruled(topic, proposed) for row, topic in enumerate(topics)}
        holders, made = Holders(topic.quotes for topic in topics), []
        for group in by_subject(standing, holders):
            changes = tuple(map(_change, group))
            ends = tuple(end for change in changes for end in (change.earlier, change.later))
            parts = [JudgedTopic(group[0].topic, ends, changes)]
            for change in changes:
                rows = holders.of(change.later)
                rows &= rows if _one_entry(change.earlier, change.later) else holders.of(change.earlier)
                for topic in (left.pop(row) for row in sorted(rows) if row in left):
                    others = (entry for entry in topic.entries if not any(same_words(entry, end) for end in ends))
                    parts.append(replace(topic, entries=tuple(others)))
            made.append(joined(group[0].topic, parts))
        return made + [topic for topic in left.values() if len(topic.entries) > 1 or topic.changes]

    def without_overruled(self, topic: JudgedTopic, proposed: Holders | None = None) -> JudgedTopic:
        """Less the offline engine's changes that a stronger reader has read, or has proposed in its own way."""
        kept = (
            change
            for change in topic.changes
            if change.rank
            or not (self._read_together(change.earlier, change.later) or (proposed and proposed.of(change.later)))
        )
        return replace(topic, changes=tuple(kept))

    def standing(self) -> list[Opinion]:
        """With today's quotes, the strongest first, and one for each pair."""
        found = filter(None, map(self.today, self._store.opinions.all()))
        ranked = sorted(found, key=lambda opinion: (-_RANKS[opinion.role], -opinion.confidence))
        by_pair: dict[str, Opinion] = {}
        for opinion in ranked:
            if opinion.confidence >= SURE_ENOUGH and not self._is_overruled(opinion):
                by_pair.setdefault(change_id(opinion.earlier, opinion.later), opinion)
        private = self._private_terms() if by_pair else {}
        return [_without(private.get(opinion.task, set()), opinion) for opinion in by_pair.values()]

    def today(self, opinion: Opinion) -> Opinion | None:
        """A model judged the very words, and a small edit can reverse them. The user's own pair follows an edit."""
        ends = []
        for end in (opinion.earlier, opinion.later):
            passage, words = self._store.quotes.find(end) or (None, "")
            if not (passage and (words == end.quote or opinion.role == "user") and (found := passage.find(words))):
                return None
            ends.append(found)
        return None if _fault(*ends) else opinion._replace(earlier=ends[0], later=ends[1])

    def _private_terms(self) -> dict[str, set[str]]:
        """For each task, the words of what its reader saw that is private now."""
        texts = self._store.opinions.private_texts() if self._readings else {}
        return {
            reading.task: {
                term for place in reading.places if place.digest in texts for term in terms(texts[place.digest])
            }
            for reading in self._readings
        }

    def _is_overruled(self, opinion: Opinion) -> bool:
        rows = self._read_together(opinion.earlier, opinion.later) if opinion.role == "endpoint" else set()
        if any(self._readings[row].role == "host" for row in rows):
            return True
        return bool(rows) and self._readings[max(rows)].reader != opinion.reader

    def _read_together(self, earlier: Evidence, later: Evidence) -> set[int]:
        return self._readings_of(earlier) & self._readings_of(later) if self._readings else set()

    def _readings_of(self, quote: Evidence) -> set[int]:
        if not (passage := self._store.passages.find(quote.id)) or (start := passage.text.find(quote.quote)) < 0:
            return set()
        end = start + len(quote.quote)
        return {row for row, first, last in self._read.get(passage.digest, ()) if first < end and start < last}


def _change(opinion: Opinion) -> Change:
    earlier, later = opinion.earlier, opinion.later
    told = _one_entry(earlier, later)
    read: Signal = "revision" if earlier.revision else "explicit_contrast" if told else "snapshot_pair"
    return Change(
        *(opinion.kind, read if opinion.task else "proposed", opinion.confidence, earlier, later, {}),
        reader=opinion.reader,
        rank=_RANKS[opinion.role],
        task=opinion.task,
    )
