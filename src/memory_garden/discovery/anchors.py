"""Finding again the words that the user once judged, after edits, moves and new extractors."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from memory_garden.records import Evidence
from memory_garden.text.likeness import likeness

_SAME_WORDS = 0.7


def same_words(first: Evidence, second: Evidence) -> bool:
    """One quote in any note, or, within a note, the same words cut or edited a little differently."""
    if first.quote == second.quote:
        return True
    if first.note_id != second.note_id:
        return False
    return (
        first.quote in second.quote or second.quote in first.quote or likeness(first.quote, second.quote) >= _SAME_WORDS
    )


class Holders:
    """Says which of many groups of quotes hold a given one, without comparing it with all of them."""

    def __init__(self, groups: Iterable[Sequence[Evidence]]) -> None:
        self._near: dict[str, list[tuple[int, Evidence]]] = defaultdict(list)
        for index, group in enumerate(groups):
            for quote in group:
                self._near[quote.note_id].append((index, quote))
                self._near[quote.quote].append((index, quote))

    def of(self, anchor: Evidence) -> set[int]:
        near = self._near.get(anchor.note_id, []) + self._near.get(anchor.quote, [])
        return {index for index, quote in near if same_words(anchor, quote)}

    def of_most(self, anchors: Iterable[Evidence]) -> int | None:
        votes = Counter(index for anchor in anchors for index in sorted(self.of(anchor)))
        return max(votes, key=votes.__getitem__, default=None)
