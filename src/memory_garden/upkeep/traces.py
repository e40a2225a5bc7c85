"""Finding what some notes left in the user's records and cards, wherever those are kept, and taking it out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from memory_garden.errors import BadInput
from memory_garden.memory.cards import cardfile
from memory_garden.memory.cards.sharing import INHERITING
from memory_garden.store import Store, erasure
from memory_garden.store.user_data import Row, UserData, quotes_in
from memory_garden.support.decoding import decode
from memory_garden.text.normal import estimated_tokens, fold
from memory_garden.text.sentences import sentence_spans
from memory_garden.upkeep.archive import memory_files

_FEWEST_TELLING_TOKENS = 6
_NAME_FROM_QUOTE = 30


class Traces:
    def __init__(self, store: Store, note_ids: Iterable[str], texts: Iterable[str]) -> None:
        self._store, self._note_ids = store, set(note_ids)
        lines = {line.lstrip("#>-* \t") for text in texts for line in text.split("\n")}
        sentences = {line[start:end].rstrip(".。") for line in lines for start, end in sentence_spans(line)}
        self._sentences = [each for each in sentences if estimated_tokens(each) >= _FEWEST_TELLING_TOKENS]
        self._folded = fold("\n".join(lines))

    def are_in(self, text: str) -> bool:
        return any(note_id in text for note_id in self._note_ids) or any(
            sentence in text and not self._stands_elsewhere(sentence) for sentence in self._sentences
        )

    def without(self, user_data: UserData) -> UserData:
        """The records that stay. The logs of purged paths and of what was sent hold no text."""
        turns = list(self._turns(user_data["conversations"]))
        erased = {turn["id"] for turn in user_data["conversations"]} - {turn["id"] for turn in turns}
        kept = user_data | {"conversations": turns, "topic_edits": list(self._edits(user_data["topic_edits"]))}
        for kind in user_data.keys() - {"conversations", "topic_edits", "corrections", "purged", "sent"}:
            kept[kind] = [
                self._reworded(row)
                for row in user_data[kind]
                if not any(map(self._is_from_note, quotes_in(row))) and row.get("subject_id") not in erased
            ]
        kept["corrections"] = [row for row in user_data["corrections"] if not self._is_from_note(row)]
        kept["readings"] = [
            row | {"places": [place for place in row["places"] if place[0] not in self._note_ids]}
            for row in user_data["readings"]
        ]
        return kept

    def cards(self, root: Path) -> list[str]:
        """The files under a home's or an export's memory folder that quote the notes, or derive from one that does."""
        files = [name for name in memory_files(root) if name.endswith(".md")]
        found = {name for name in files if self.are_in(decode((root / name).read_bytes()) or "")}
        cards = []
        for name in files if found else ():
            with suppress(BadInput):  # A broken card has no links.
                cards.append(cardfile.read(root, name))
        while True:
            ids = {card.id for card in cards if card.file in found}
            heirs = {c.file for c in cards if any(link.type in INHERITING and link.target in ids for link in c.links)}
            if heirs <= found:
                return sorted(found)
            found |= heirs

    def _stands_elsewhere(self, words: str) -> bool:
        """Whether they are also in a note that stays, as a template's would be."""
        return erasure.stands_elsewhere(self._store, words, self._note_ids)

    def _is_from_note(self, row: Row) -> bool:
        return row["note_id"] in self._note_ids

    def _turns(self, turns: list[Row]) -> Iterator[Row]:
        """A model saw each turn while it wrote the later ones, so those go too."""
        tainted = set()
        for turn in turns:
            if turn["conversation"] in tainted or self.are_in("\n".join(_strings(turn))):
                tainted.add(turn["conversation"])
            else:
                yield turn | {"answer": self._reworded(turn["answer"])}

    def _edits(self, edits: list[Row]) -> Iterator[Row]:
        for edit in edits:
            topics = [[quote for quote in topic if not self._is_from_note(quote)] for topic in edit["anchors"]]
            if len(left := [topic for topic in topics if topic]) >= min(2, len(topics)):
                typed_by_user = edit["action"] == "rename" and not self.are_in(edit["name"])
                edit = edit | {"anchors": left}
                yield edit if typed_by_user else self._reworded(edit, "name")

    def _reworded(self, row: Row, name_key: str = "topic") -> Row:
        """A topic may have been named in the note's words, and a verdict's comment may repeat them."""
        quotes, name = [quote["quote"] for quote in quotes_in(row)], fold(row.get(name_key) or "")
        if name and name in self._folded and name not in fold("\n".join(quotes)) and not self._stands_elsewhere(name):
            row = row | {name_key: "".join(quotes[:1])[:_NAME_FROM_QUOTE]}
        return row | {key: None for key in ("note", "now") if row.get(key) and self.are_in(row[key])}


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
