"""Finding again the words that the user once judged, after edits, moves and new extractors."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from memory_garden.records import Evidence
from memory_garden.text.sentences import sentence_spans

_NEEDS_ITS_HEADING = re.compile(r"\b(?:it|this|these|those|they|them)\b|[它这那]", re.IGNORECASE)


def same_words(first: Evidence, second: Evidence) -> bool:
    """One quote in any note, or the same words of one passage, cut differently. Similar words are another view.

    A stored quote must first be brought up to date, as `Feedback.today` does.
    """
    if first.quote == second.quote:
        return first.id == second.id or first.about == second.about or not _NEEDS_ITS_HEADING.search(first.quote)
    return first.id == second.id and (_overlap(first.quote, second.quote) or _overlap(second.quote, first.quote))


def _overlap(quote: str, other: str) -> bool:
    return any(quote[start:end] in other for start, end in sentence_spans(quote))


class Holders:
    """Says which of many groups of quotes hold a given one, without comparing it with all of them."""

    def __init__(self, groups: Iterable[Sequence[Evidence]]) -> None:
        self._near: dict[str, list[tuple[int, Evidence]]] = defaultdict(list)
        for index, group in enumerate(groups):
            for quote in group:
                self._near[quote.id].append((index, quote))
                self._near[quote.quote].append((index, quote))

    def of(self, anchor: Evidence) -> set[int]:
        near = self._near.get(anchor.id, []) + self._near.get(anchor.quote, [])
        return {index for index, quote in near if same_words(anchor, quote)}

    def of_most(self, anchors: Iterable[Evidence]) -> int | None:
        votes = Counter(index for anchor in anchors for index in sorted(self.of(anchor)))
        return max(votes, key=votes.__getitem__, default=None)
