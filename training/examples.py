"""Draw the tagger's training examples. Each source is endless, and a round takes a set number of tokens from it."""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple, TypeVar

from memory_garden.models.local.catalogue import LONGEST_INPUT
from memory_garden.models.local.inputs import Window, size
from training import invented
from training.base import layout
from training.marks import Line, marked_lines
from training.writers import Section, Writer

T = TypeVar("T")

_UNTITLED_SHARE = 0.25  # A daily note has no title.
_SIDES = {"reversed": -1, "same": 1, "deepened": 1}


class Part(NamedTuple):
    window: Window
    lines: Sequence[Line]
    side: tuple[Line, int] | None = None  # A view, and 1 or -1 for its side among the example's parts.


Example = list[Part]


def sources(writers: Sequence[Writer], mistakes: Sequence[Line]) -> dict[str, Iterator[Example]]:
    place = {line: where for writer in writers for line, where in writer.place.items()}
    read = [line for line, (section, _) in place.items() if section.read]
    # The sure changes come twice as often as the borderline ones.
    told = [line for line in place for least in (0, 0.5) if line.targets["new"] > least]
    written = [(section, *each) for writer in writers for section in writer.sections for each in section.written]
    pairs = [
        pair for w in writers for pair in w.pairs for _ in range(abs(_SIDES.get(pair[2], 0)) + (pair[2] == "reversed"))
    ]

    def around(lines: Sequence[Line], least: int, most: int) -> Iterator[Example]:
        return ([_around(*place[line], random.randint(least, most))] for line in _shuffled(lines))

    return {
        "told": around(told, 60, 150),
        "lookalike": around([line for line in place if line.has("lookalike")], 40, 110),
        "mistake": around(mistakes, 50, 130),
        "prose": around(read, 100, 180),
        "written": ([_spliced(*each)] for each in _shuffled(written)),
        "pair": (
            [_around(*place[a], 30, side=1), _around(*place[b], 30, side=_SIDES[relation])]
            for a, b, relation in _shuffled(pairs)
        ),
        "paragraph": ([_part("", [], marked_lines(text))] for text in _shuffled(invented.paragraphs())),
        "subject": map(_sides, _shuffled(invented.subjects(held_out=False))),
    }


def _around(section: Section, index: int, tokens: int, side: int = 0) -> Part:
    start, end = _grown(section.lines, index, index + 1, tokens)
    before = section.lines[max(0, start - 1) : start] if not side and random.random() < 0.4 else []
    part = _part(section.title, before, section.lines[start:end])
    return part._replace(side=(section.lines[index], side)) if side else part


def _spliced(section: Section, after: int, text: str) -> Part:
    new = marked_lines(text, all_views_marked=False)
    if new and not text.startswith("¶"):
        new[0].tokens = layout().statement([" " * new[0].text[:1].isascii() + clause for clause in new[0].clauses])
    lines = [*section.lines[: after + 1], *new, *section.lines[after + 1 :]]
    start, end = _grown(
        lines, after + 1, after + 1 + len(new), sum(size(line.tokens) for line in new) + random.randint(10, 50)
    )
    return _part(section.title, [], lines[start:end])


def _sides(subject: invented.Subject) -> Example:
    """Two views from each side, and at times a text on the subject that holds none, or tells of a change."""
    example = []
    for side, kinds in ((1, ("a", "deeper")), (-1, ("b",))):
        for text in random.sample(subject.of(*kinds), 2):
            lines = marked_lines(text)
            if views := [line for line in lines if line.has("view")]:
                example.append(_part("", [], lines)._replace(side=(views[0], side)))
    if others := subject.of("event", "exposition", "lookalike", "reported", "changed"):
        example.append(_part("", [], marked_lines(random.choice(others))))
    if random.random() < 0.2:
        words = invented.attributions()[subject.lang]
        view = " ".join(line.text for line in marked_lines(random.choice(subject.of("a", "b"))) if line.has("view"))
        reported = random.choice(words["frames"]).format(name=random.choice(words["names"]), view=view)
        example.append(_part("", [], marked_lines(reported)))
    return example


def _grown(lines: Sequence[Line], start: int, end: int, tokens: int) -> tuple[int, int]:
    """Widen a run of lines at random ends, first to take in the rest of a told change, up to about `tokens`."""
    while start > 0 or end < len(lines):
        ends = [index for index in (start - 1, end) if 0 <= index < len(lines)]
        told = [index for index in ends if lines[index].targets["told"]]
        index = random.choice(told or ends)
        if sum(size(line.tokens) for line in [*lines[start:end], lines[index]]) > tokens + 30 * bool(told):
            break
        start, end = min(start, index), max(end, index + 1)
    return start, end


def _part(title: str, before: Sequence[Line], lines: Sequence[Line]) -> Part:
    title = "" if random.random() < _UNTITLED_SHARE else title
    window = layout().window(title, [line.tokens for line in before], [line.tokens for line in lines])
    return Part(window, lines) if len(window.tokens) <= LONGEST_INPUT else _part(title, [], lines[:-1])


def _shuffled(items: Sequence[T]) -> Iterator[T]:
    return cycle(random.sample(items, len(items)))
