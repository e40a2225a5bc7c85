"""Draw the judge's training examples. As for the tagger, each source is endless."""

import random
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from memory_garden.models.local import LocalModels, inputs
from memory_garden.models.local.network import deberta_tokenizer
from memory_garden.models.local.weights import Floats
from training import invented, invented_pairs
from training.examples import UNTITLED_SHARE, diary_line, shuffled
from training.invented_pairs import CHANGE, DRIFT, UNRELATED, Pair
from training.marks import Line, marked_lines
from training.writers import Thread, Writer

_NEAREST = 14
_SHORTEST_EXCERPT = 80  # In tokens. Excerpts that are cut short put more changes into the same time.


class Example(NamedTuple):
    """Either a `relation` between two texts, or the targets of the statements in an excerpt."""

    tokens: list[int]
    relation: Mapping[str, float] | None = None
    statements: Sequence[tuple[inputs.Range, Mapping[str, float]]] = ()
    names: Sequence[inputs.Range] = ()  # Where the subject of the excerpt's told change is named.


class Subject(NamedTuple):
    thread: Thread
    strangers: list[Line]  # Views off the subject that the encoder puts near it, or that stand in the same sections.


class Sources:
    """`hits` are the statements that the tagger takes for the new view of a told change, which the judge will meet."""

    def __init__(self, models: LocalModels, writers: Sequence[Writer], hits: Sequence[Line]) -> None:
        self._models, self._writers, self._hits = models, writers, hits
        self._tokenizer = deberta_tokenizer(models.cache)
        self._place = {line: where for writer in writers for line, where in writer.place.items()}

    def told(self) -> Iterator[Example]:
        """The surer a change, the more often it comes. The tagger may also have pointed at its old view."""
        new = [line for line in self._place for least in (0, 0.45, 0.7) if line.targets["new"] > least]
        return self._around([*new, *(line for line in self._place if line.targets["old"] > 0.45)])

    def mistake(self) -> Iterator[Example]:
        marked = [
            line for line in self._place if line.has("mistake") or (line.has("lookalike") and random.random() < 0.4)
        ]
        return self._around([line for line in [*marked, *self._hits] if not line.targets["told"]])

    def written(self) -> Iterator[Example]:
        every = [(section, *each) for w in self._writers for section in w.sections for each in section.written]
        for section, after, text in shuffled(every):
            if new := marked_lines(text):
                middle = max(range(len(new)), key=lambda index: (new[index].targets["new"], random.random()))
                lines = [*section.lines[: after + 1], *new, *section.lines[after + 1 :]]
                yield self._excerpt(section.title, lines, after + 1 + middle)

    def excerpt(self) -> Iterator[Example]:
        for row in shuffled(invented.excerpts()):
            lines = marked_lines(row["text"], subject=row.get("name", ""))
            middle = max(range(len(lines)), key=lambda index: (lines[index].targets["new"], random.random()))
            yield self._excerpt(row["title"], lines, middle)

    def diary(self) -> Iterator[Example]:
        for subject in shuffled(invented.subjects(held_out=False)):
            if lines := marked_lines(diary_line(subject)):
                yield self._excerpt("", lines, len(lines) // 2)

    def real_pair(self) -> Iterator[Example]:
        for thread, strangers in self._subjects():
            sides = [side for side in (thread.a, thread.b) if len(side) > 1]
            drawn = [(random.choice(thread.lines), random.choice(strangers), UNRELATED)]
            if thread.a and thread.b:
                drawn.append((random.choice(thread.a), random.choice(thread.b), CHANGE))
            if sides and random.random() < 0.7:
                drawn.append((*random.sample(random.choice(sides), 2), DRIFT))
            for *ends, relation in drawn:
                earlier, later = (line.text.rstrip("。.") for line in random.sample(ends, 2))
                yield self._pair(Pair(earlier, later, relation))

    def invented_pair(self) -> Iterator[Example]:
        neighbourhood = invented_pairs.Neighbourhood(invented.subjects(held_out=False), self._models)
        return map(self._pair, invented_pairs.pairs(neighbourhood))

    def _subjects(self) -> Iterator[Subject]:
        """A subject with more views comes more often."""
        every = [each for writer in self._writers for each in subjects_of(self._models, writer)]
        return shuffled([each for each in every for least in (0, 3, 6) if len(each.thread.lines) > least])

    def _around(self, lines: Sequence[Line]) -> Iterator[Example]:
        for line in shuffled(lines):
            section, index = self._place[line]
            yield self._excerpt(section.title, section.lines, index)

    def _excerpt(self, title: str, lines: Sequence[Line], middle: int) -> Example:
        title, longest = title * (random.random() > UNTITLED_SHARE), random.randint(_SHORTEST_EXCERPT, 128)
        tokens, ranges = inputs.excerpt(self._tokenizer, title, [line.text for line in lines], middle, longest)
        told = (mark.subject for mark in lines[middle].marks if mark.kind in ("old", "new"))
        names = list(_places_of(next(told, ""), self._tokenizer.spelt(tokens)))
        return Example(tokens, None, [(where, lines[index].targets) for index, where in ranges.items()], names)

    def _pair(self, pair: Pair) -> Example:
        return Example(inputs.pair(self._tokenizer, pair.earlier, pair.later), pair.relation)


def _places_of(name: str, pieces: Sequence[str]) -> Iterator[inputs.Range]:
    ends = list(accumulate(map(len, pieces)))
    for found in re.finditer(re.escape(name), "".join(pieces), re.IGNORECASE) if name else ():
        yield bisect_right(ends, found.start()), bisect_left(ends, found.end()) + 1


@cache
def subjects_of(models: LocalModels, writer: Writer) -> list[Subject]:
    views = [line for line in writer.place if line.has("view")]
    vectors = models.subjects.encode([line.text for line in views])
    asked = models.subjects.encode([" ".join(thread.questions) for thread in writer.threads])

    def strangers(thread: Thread, likeness: Floats) -> list[Line]:
        nearest = (views[row] for row in np.argsort(-likeness)[: _NEAREST + len(thread.lines)])
        beside = [line for on in thread.lines for line in writer.place[on][0].lines if line.has("view")]
        others = [*nearest, *random.sample(beside, min(len(beside), _NEAREST))]
        return [*thread.near * 2, *(line for line in others if line not in thread.lines)]

    return [Subject(t, strangers(t, vectors @ vector)) for t, vector in zip(writer.threads, asked, strict=True)]
