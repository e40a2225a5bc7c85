"""The table of known topics: which view is in which, what each name derives from, and which to show the model."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from memory_garden.engines.llm.asking import Version
from memory_garden.engines.protocol import Memo, Topic, View
from memory_garden.records import Passage
from memory_garden.text.normal import digest, fold
from memory_garden.text.terms import terms

_TOPICS_TRIED_PER_WORD = 200  # Keeps the search linear when one word is everywhere.
_NEAREST_PER_VIEW = 20
_FORGOTTEN = b""


@dataclass(eq=False)
class Known:
    name: str
    sources: tuple[Passage, ...]  # What the name derives from.
    views: list[View] = field(default_factory=list)


class Table:
    """The memo holds an entry for each topic, and for each view the key of its topic."""

    def __init__(self, memo: Memo, version: Version, views: Sequence[View]) -> None:
        self._memo, self._version, self._views = memo, version, views
        self._topics: dict[str, Known] = {}
        self._placed: dict[str, Known] = {}
        self._by_word: dict[str, dict[Known, None]] = defaultdict(dict)
        self._indexed: dict[Known, int] = {}
        self._recall()

    def unplaced(self) -> list[View]:
        return [view for view in self._views if self.key(view) not in self._placed]

    def topics(self) -> list[Topic]:
        timelines: dict[Known, list[View]] = defaultdict(list)
        for view in self._views:
            if known := self._placed.get(self.key(view)):
                timelines[known].append(view)
        return [Topic(known.name, tuple(views)) for known, views in timelines.items()]

    def add(self, placements: Iterable[tuple[View, Known]]) -> None:
        """A topic with a name that the table has already is that topic, whether or not the model was shown it."""
        entries: list[tuple[str, bytes, Sequence[Passage]]] = []
        for view, named in placements:
            key = self._topic_key(named.name)
            if key not in self._topics:
                self._topics[key] = named
                entries.append(
                    (key, json.dumps([named.name, [p.digest for p in named.sources]]).encode(), named.sources)
                )
            self._place(view, self._topics[key])
            entries.append((self.key(view), key.encode(), [view.passage]))
        self._memo.put(entries)

    def nearest(self, views: Sequence[View]) -> list[Known]:
        """Every topic: each view's likeliest in turn, then those most written about."""
        self._index()
        likely = chain.from_iterable(zip_longest(*map(self._likely, views)))
        rest = sorted(self._topics.values(), key=lambda known: (-len(known.views), known.name))
        return list(dict.fromkeys([*filter(None, likely), *rest]))

    def key(self, view: View) -> str:
        return digest(f"{self._version([view])} view {view.passage.digest} {view.mark.span}")

    def _topic_key(self, name: str) -> str:
        return digest(f"{self._version(())} topic {fold(name)}")

    def _recall(self) -> None:
        """A topic named after a passage that is no longer given is forgotten, and its views are sorted afresh."""
        given = {view.passage.digest: view.passage for view in self._views}
        homes = {key: home.decode() for key, home in self._memo.get(map(self.key, self._views)).items()}
        saved = {key: value for key, value in self._memo.get(set(homes.values())).items() if value != _FORGOTTEN}
        for key, value in saved.items():
            name, sources = json.loads(value)
            if all(source in given for source in sources):
                self._topics[key] = Known(name, tuple(given[source] for source in sources))
        # For good: were the passage to come back to its old topic, it would be parted from the others.
        if lost := saved.keys() - self._topics.keys():
            self._memo.put((key, _FORGOTTEN, ()) for key in lost)
        for view in self._views:
            if known := self._topics.get(homes.get(self.key(view), "")):
                self._place(view, known)

    def _place(self, view: View, known: Known) -> None:
        self._placed[self.key(view)] = known
        known.views.append(view)

    def _index(self) -> None:
        for known in self._topics.values():
            for view in known.views[self._indexed.get(known, 0) :]:
                for word in terms(known.name) | _words(view):
                    self._by_word[word][known] = None
            self._indexed[known] = len(known.views)

    def _likely(self, view: View) -> list[Known]:
        scores: dict[Known, float] = defaultdict(float)
        guessed = terms(view.mark.topic)
        for word in sorted(_words(view)):
            if len(holders := self._by_word.get(word, {})) <= _TOPICS_TRIED_PER_WORD:
                for known in holders:
                    scores[known] += (2 if word in guessed else 1) / len(holders)
        return sorted(scores, key=lambda known: (-scores[known], known.name))[:_NEAREST_PER_VIEW]


def _words(view: View) -> frozenset[str]:
    """Opposite views often share no word, but the first guesses at their subject do."""
    return terms(view.mark.topic) | terms(view.quote) | terms(view.former_quote or "")
