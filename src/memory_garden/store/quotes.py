"""Finding a stored quote in today's notes, though it was moved, given another date or edited a little."""

from __future__ import annotations

from dataclasses import replace

from memory_garden.records import Evidence, Passage, Revision
from memory_garden.store.database import Database
from memory_garden.store.notes import Notes
from memory_garden.store.passages import Passages

_STILL_THE_SAME_WORDS = 0.6
_DATED_WITHIN_A_NOTE = {"heading", "timestamp"}


class Quotes:
    def __init__(self, db: Database) -> None:
        self._notes, self._passages = Notes(db), Passages(db)

    def today(self, quote: Evidence) -> Evidence:
        """In today's wording and place. One that is gone stays as it was."""
        passage, words = self.find(quote) or (None, "")
        found = passage and passage.find(words)
        return replace(found, role=quote.role, relation=quote.relation) if found else quote

    def find(self, quote: Evidence) -> tuple[Passage, str] | None:
        """The passage in which it stands, and its words there."""
        if (same := self._passages.find(quote.id)) and same.note_id == quote.note_id and quote.quote in same.text:
            return same, quote.quote
        passages = self._passages.of_note(quote.note_id)
        replaced = [old for old, _ in self._passages.replacements()] if quote.revision else []
        if holders := [p for p in (*replaced, *passages) if p.note_id == quote.note_id and quote.quote in p.text]:
            return min(holders, key=lambda p: (p.date != quote.date, abs(p.line - quote.line))), quote.quote
        return None if quote.revision else self._edited(quote, passages)

    def last_revision_with(self, quote: Evidence) -> Revision | None:
        return next((each for each in reversed(self._notes.revisions(quote.note_id)) if quote.quote in each.text), None)

    def _edited(self, quote: Evidence, passages: list[Passage]) -> tuple[Passage, str] | None:
        """Similar words of another day's entry, or that stood beside the quote all along, are another sentence."""
        from memory_garden.text.likeness import likeness, runs_like

        alike = [
            (score, passage, words)
            for passage in passages
            if passage.date == quote.date or not {passage.date_source, quote.date_source} <= _DATED_WITHIN_A_NOTE
            for words in runs_like(quote.quote, passage.text)
            if (score := likeness(quote.quote, words)) >= _STILL_THE_SAME_WORDS
        ]
        before = self.last_revision_with(quote) if alike else None
        beside = before.text.replace(quote.quote, "") if before else ""
        best = max((each for each in alike if each[2] not in beside), key=lambda each: each[0], default=None)
        return best and best[1:]
