"""Draw the tagger's training examples. Each source is endless, and a round takes a set number of tokens from it."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple, TypeVar

from memory_garden.models.local.catalogue import GRANITE
from memory_garden.models.local.inputs import Window, size
from memory_garden.text.normal import is_chinese
from training import invented
from training.base import layout
from training.marks import Line, marked_lines
from training.writers import Section, Writer

T = TypeVar("T")

_EVENTS_AROUND = 4
UNTITLED_SHARE = 0.25  # A daily note has no title.


class Example(NamedTuple):
    window: Window
    lines: Sequence[Line]


def sources(writers: Sequence[Writer]) -> dict[str, Iterator[Example]]:
    place = {line: where for writer in writers for line, where in writer.place.items()}
    # The sure changes come twice as often as the borderline ones.
    told = [line for line in place for least in (0, 0.5) if line.targets["new"] > least]
    written = [(section, *each) for writer in writers for section in writer.sections for each in section.written]

    def around(lines: Sequence[Line], least: int, most: int) -> Iterator[Example]:
        return (_around(*place[line], random.randint(least, most)) for line in shuffled(lines))

    return {
        "told": around(told, 60, 150),
        "lookalike": around([line for line in place if line.has("lookalike")], 40, 110),
        "mistake": around([line for line in place if line.has("mistake")], 50, 120),
        "prose": around([line for line, (section, _) in place.items() if section.read], 100, 180),
        "written": (_spliced(*each) for each in shuffled(written)),
        "paragraph": (_example("", [], marked_lines(text)) for text in shuffled(invented.paragraphs("prose"))),
        "day": (_example("", [], marked_lines(text)) for text in shuffled(invented.paragraphs("days"))),
        "aside": (_example("", [], marked_lines(text)) for text in _asides()),
        "statement": (
            _example("", [], marked_lines(diary_line(each))) for each in shuffled(invented.subjects(held_out=False))
        ),
    }


def _around(section: Section, index: int, tokens: int) -> Example:
    start, end = _grown(section.lines, index, index + 1, tokens)
    before = section.lines[max(0, start - 1) : start] if random.random() < 0.4 else []
    return _example(section.title, before, section.lines[start:end])


def _spliced(section: Section, after: int, text: str) -> Example:
    new = marked_lines(text, all_views_marked=False)
    if new and not text.startswith("¶"):
        new[0].tokens = layout().statement([" " * new[0].text[:1].isascii() + clause for clause in new[0].clauses])
    lines = [*section.lines[: after + 1], *new, *section.lines[after + 1 :]]
    start, end = _grown(
        lines, after + 1, after + 1 + len(new), sum(size(line.tokens) for line in new) + random.randint(10, 50)
    )
    return _example(section.title, [], lines[start:end])


def diary_line(subject: invented.Subject) -> str:
    """A short text on the subject, as in a diary: a view, a told change, someone else's view, or none."""
    if random.random() < 0.1:
        words = invented.attributions()[subject.lang]
        view = invented.view_text(random.choice(subject.of("a", "b")))
        return random.choice(words["frames"]).format(name=random.choice(words["names"]), view=view)
    others = subject.of("event", "lookalike", "reported", "changed", "changed")
    return random.choice(others if others and random.random() < 0.7 else subject.of("a", "b"))


def _asides() -> Iterator[str]:
    """A day's events with a view dropped among them, which nothing around it announces."""
    days = [marked_lines(text) for text in invented.paragraphs("days")]
    for subject in shuffled(invented.subjects(held_out=False)):
        chinese = subject.lang == "zh"
        day = next(day for day in random.sample(days, 50) if is_chinese(day[0].text) == chinese)
        texts = [line.text for line in day if not line.marks][:_EVENTS_AROUND]
        if texts and (view := re.search("⟦.*?⟧", random.choice(subject.of("a", "b")))):
            words = view[0][1:-1].rstrip(".。")
            place = random.randint(0, len(texts))
            if chinese and place and random.random() < 0.6:
                texts[place - 1] = texts[place - 1].rstrip("。") + "，"
            texts.insert(place, f"⟦{words[0].upper()}{words[1:]}⟧{random.choice('。。，') if chinese else '.'}")
            yield ("" if chinese else " ").join(texts)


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


def _example(title: str, before: Sequence[Line], lines: Sequence[Line]) -> Example:
    title = "" if random.random() < UNTITLED_SHARE else title
    window = layout().window(title, [line.tokens for line in before], [line.tokens for line in lines])
    return Example(window, lines) if len(window.tokens) <= GRANITE.longest else _example(title, [], lines[:-1])


def shuffled(items: Sequence[T]) -> Iterator[T]:
    return cycle(random.sample(items, len(items)))
