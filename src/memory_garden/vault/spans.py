"""Stretches of a text, for asking what lies in them."""

from bisect import bisect_right
from collections.abc import Iterable

Span = tuple[int, int]


class Spans:
    def __init__(self, spans: Iterable[Span]) -> None:
        """The spans must be in order, and must not overlap."""
        self.spans = list(spans)
        self._ends = [end for _, end in self.spans]

    def __contains__(self, position: int) -> bool:
        index = bisect_right(self._ends, position)
        return index < len(self._ends) and self.spans[index][0] <= position

    def gaps(self, start: int, end: int) -> list[Span]:
        """The parts of `start:end` that no span covers."""
        index = bisect_right(self._ends, start)
        if index == len(self._ends) or end <= self.spans[index][0]:
            return [(start, end)] if start < end else []
        gaps = []
        while index < len(self._ends) and self.spans[index][0] < end:
            if start < self.spans[index][0]:
                gaps.append((start, self.spans[index][0]))
            start = self._ends[index]
            index += 1
        if start < end:
            gaps.append((start, end))
        return gaps
