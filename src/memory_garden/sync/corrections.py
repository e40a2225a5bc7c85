"""The user's corrections. One about a passage is anchored to its words, and follows them through edits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from memory_garden.store import Store
from memory_garden.store.notes import Correction, NoteFacts
from memory_garden.store.passage_writer import NewPassage
from memory_garden.support.language import tr
from memory_garden.sync.reading import Reading
from memory_garden.text.likeness import likeness

_STILL_THE_SAME_PASSAGE = 0.6
_SHORTEST_TELLING_QUOTE = 12
_SHARED = Correction("", "private", "false")


class Corrections:
    """Every correction, as one sync applies and updates them."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_note = store.notes.corrections()

    def __contains__(self, note_id: str) -> bool:
        return note_id in self._by_note

    def applied(self, note_id: str, reading: Reading) -> Reading:
        """Call this before the note's stored passages are replaced: they show what an edit did."""
        if note_id not in self:
            return reading
        if not reading.facts.private and _SHARED in self._by_note[note_id]:
            # With no mark left to overrule, it would only defeat a `#private` that is added later.
            self._store.notes.drop_correction(note_id, "", "private")
            self._by_note[note_id].remove(_SHARED)
        self._follow_edit(note_id, [passage.text for passage in reading.passages])
        return corrected(reading, self._by_note[note_id])

    def _follow_edit(self, note_id: str, texts: list[str]) -> None:
        old = self._store.passages.of_note(note_id)
        corrections, present = self._by_note[note_id], set(texts)
        for correction in [each for each in corrections if each.quote and each.quote not in present]:
            if correction.field != "private" and (positions := positions_of(correction.quote, texts)):
                self._store.notes.drop_correction(note_id, correction.quote, correction.field)
                corrections.remove(correction)
                for position in positions:
                    self._add(note_id, correction._replace(quote=texts[position]))
        # The old words stay marked too: verdicts and earlier revisions still hold them.
        marked = {quote for quote, *said in corrections if said == ["private", "true"]}
        hidden = {passage.text for passage in old if passage.private and passage.text in marked}
        for text in _heirs(hidden - present, [passage.text for passage in old], texts):
            self._add(note_id, Correction(text, "private", "true"))

    def _add(self, note_id: str, correction: Correction) -> None:
        self._store.notes.correct(note_id, correction)
        self._by_note.setdefault(note_id, []).append(correction)


def positions_of(quote: str, texts: Sequence[str]) -> Sequence[int]:
    """The passages that a correction is about: all for an empty quote, else its own, even split, joined or edited."""
    if same := [position for position, text in enumerate(texts) if text == quote or not quote]:
        return same
    if overlapping := [position for position, text in enumerate(texts) if _overlap(quote, text)]:
        return overlapping
    score, closest = max(((likeness(quote, text), position) for position, text in enumerate(texts)), default=(0, 0))
    return [closest] if score >= _STILL_THE_SAME_PASSAGE else []


def _overlap(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    return len(shorter) >= _SHORTEST_TELLING_QUOTE and shorter in longer


def _heirs(gone: set[str], before: list[str], after: list[str]) -> Iterator[str]:
    """Whatever stands where these passages stood, however unlike them. For privacy, too much is the safe error."""
    if not gone:
        return
    known = set(before)
    for operation, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if operation == "replace" and gone.intersection(before[i:j]):
            yield from (text for text in after[k:m] if text not in known)
    yield from (after[position] for text in gone for position in positions_of(text, after))


def corrected(reading: Reading, corrections: Sequence[Correction]) -> Reading:
    facts, passages = reading.facts, list(reading.passages)
    texts, warnings = [passage.text for passage in passages], list(facts.details["warnings"])
    for quote, field, value in sorted(corrections, key=lambda correction: bool(correction.quote)):
        changes: dict[str, dict[str, Any]] = {
            "date": {"date": value or None, "date_source": "correction", "precision": "day"},
            "authorship": {"authorship": value, "authorship_reason": "correction"},
            "private": {"private": value == "true"},
        }
        # Sharing is allowed for the very words that it was allowed for, and no others.
        exact = quote and (field, value) == ("private", "false")
        positions = [i for i, text in enumerate(texts) if text == quote] if exact else positions_of(quote, texts)
        for position in positions:
            if quote or field != "date" or not _has_a_date_of_its_own(reading.passages[position], reading.facts):
                passages[position] = passages[position]._replace(**changes[field])
        if not quote and field == "date":
            facts = facts._replace(recorded_at=value or None, date_source="correction", precision="day")
        elif not quote and field == "private":
            facts = facts._replace(private=value == "true")
        elif quote and not positions and field != "private":
            warnings.append(_lapsed(quote))
    if facts.private:
        passages = [passage._replace(private=True) for passage in passages]
    facts = facts._replace(details=facts.details | {"warnings": tuple(dict.fromkeys(warnings))})
    return Reading(facts, passages, reading.replaced)


def _has_a_date_of_its_own(passage: NewPassage, note: NoteFacts) -> bool:
    """Such as that of its heading, or the day on which it was added. Correcting the note's date leaves that alone."""
    is_the_notes = (passage.date, passage.date_source) == (note.recorded_at, note.date_source)
    return bool(passage.date) and not is_the_notes


def _lapsed(quote: str) -> str:
    return tr(
        f"The passage that you corrected, “{quote[:40]}…”, is gone. Correct its successor, or use `correct --clear`.",
        f"你更正过的段落“{quote[:40]}…”已不存在。请更正新的段落，或使用 `correct --clear`。",
    )
