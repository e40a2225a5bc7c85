"""What a report may hold. A file can be passed on, so it gets what a remote model would: nothing private."""

from __future__ import annotations

from collections.abc import Sequence

from memory_garden.discovery.anchors import Holders
from memory_garden.discovery.changes import JudgedTopic, visible_part
from memory_garden.privacy import Gate
from memory_garden.records import Evidence


class Sharing:
    def __init__(self, gate: Gate, topics: Sequence[JudgedTopic]) -> None:
        self._gate, self._shareable = gate, gate.shareable()
        self.topics = visible_part(topics, self._shareable)
        self._names = {topic.name for topic in topics}
        self._holders = Holders(topic.quotes for topic in self.topics)

    def quotes(self, *quotes: Evidence) -> bool:
        return all(map(self._shareable, quotes))

    def words(self, text: str | None) -> str | None:
        """Something that the user typed, unless it repeats private words."""
        return text if text and not self._gate.holds_private_words(text) else None

    def topic(self, quote: Evidence) -> str:
        """The name of a quote's topic. Empty where a private note may have shaped it."""
        index = self._holders.of_most([quote])
        name = "" if index is None else self.topics[index].name
        return self.words(name) or "" if name in self._names else ""
