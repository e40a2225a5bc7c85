"""Draw the selector's training examples: an excerpt after a question, with the targets of its statements."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from memory_garden.models.local import inputs
from memory_garden.models.local.catalogue import ANSWERING, TELLING
from memory_garden.models.local.tokens import Unigrams
from memory_garden.text.normal import is_chinese
from training import invented
from training.examples import UNTITLED_SHARE, shuffled
from training.marks import UNKNOWN, Line, marked_lines
from training.writers import Answers, Writer, as_asked

_OFF_THE_SUBJECT_KEPT = 0.6  # Of the excerpts that hold nothing on the subject, which are most.
_ASKED_ANOTHER = 0.3  # Of those that hold a view. Without these, any firm view passes for an answer.
_SAYS = ("a", "b", "a", "b", "deeper", "middle", "parallel", "contextual", "changed")
_ONLY_MENTIONS = ("event", "exposition", "lookalike", "reported")


class Example(NamedTuple):
    tokens: list[int]
    statements: Sequence[tuple[inputs.Range, Sequence[float]]]  # The targets of ANSWERING, and then of TELLING.


def real(tokenizer: Unigrams, writers: Sequence[Writer]) -> Iterator[Example]:
    """Each pass cuts the labelled statements into other excerpts, under other wordings of their question."""
    while True:
        cut = [each for writer in writers for answers in writer.answers for each in _cut(tokenizer, writer, answers)]
        yield from random.sample(cut, len(cut))


def diary(tokenizer: Unigrams) -> Iterator[Example]:
    """A line among a day's events, asked about its own subject or about another of its field."""
    subjects, fields = invented.subjects(held_out=False), defaultdict(list)
    for subject in subjects:
        fields[subject.field, subject.lang].append(subject)
    days = [[line for line in marked_lines(text) if not line.marks] for text in invented.paragraphs("days")]
    events = {chinese: [day for day in days if day and is_chinese(day[0].text) == chinese] for chinese in (True, False)}
    for subject in shuffled(subjects):
        asked = subject if random.random() < 0.45 else random.choice(fields[subject.field, subject.lang])
        question = random.choice([asked.name, *map(as_asked, asked.of("question") * 2)])
        kind = random.choice([kind for kind in (*_SAYS, *_ONLY_MENTIONS) if subject.texts[kind]])
        said = marked_lines(random.choice(subject.of(kind)))
        around = random.choice(events[subject.lang == "zh"])[: random.randint(0, 2)]
        place = random.randint(0, len(around))
        labels = {line: _invented_labels(line, kind) if asked is subject else {} for line in said}
        lines = [*around[:place], *said, *around[place:]]
        if said:
            excerpt = inputs.asked_excerpt(tokenizer, question, "", [line.text for line in lines], place)
            yield _example(excerpt, lines, {line: {} for line in around} | labels, told_is_marked=True)


def _cut(tokenizer: Unigrams, writer: Writer, answers: Answers) -> Iterator[Example]:
    """A told change is the middle of two excerpts more, since there are so few."""
    labels = {line: dict.fromkeys(names, 1.0) for line, names in answers.labels.items()}
    first = answers.questions[0]  # The one that the labeller saw.
    told, covered = [line for line in labels if "new" in labels[line]], set[Line]()
    for number, line in enumerate([*told * 2, *random.sample(list(labels), len(labels))]):
        if line in covered:
            continue
        (section, middle), title = writer.place[line], random.random() > UNTITLED_SHARE / 2
        question = as_asked(random.choice([*answers.questions, first, first, answers.name or first]))
        texts = [each.text * (each not in covered) for each in section.lines]
        excerpt = inputs.asked_excerpt(tokenizer, question, section.title * title, texts, middle)
        read = [section.lines[index] for index in excerpt.statements]
        covered.update(read if number >= 2 * len(told) else ())
        if any(labels.get(each) for each in read) or random.random() < _OFF_THE_SUBJECT_KEPT * len(read) / 3:
            yield _example(excerpt, section.lines, labels, section.read)
        other = random.choice(writer.answers)
        holds_a_view = any("view" in labels.get(each, ()) for each in read)
        if holds_a_view and random.random() < _ASKED_ANOTHER and other.labels.keys().isdisjoint(section.lines):
            excerpt = inputs.asked_excerpt(
                tokenizer, as_asked(other.questions[0]), section.title * title, texts, middle
            )
            yield _example(excerpt, section.lines, {each: {} for each in section.lines}, section.read)


def _invented_labels(line: Line, kind: str) -> dict[str, float]:
    if line.marks:
        return {"on": 1.0, "view": 1.0, "old": line.targets["old"], "new": line.targets["new"]}
    return {"on": 1.0 if kind in ("event", "exposition", "lookalike") else UNKNOWN}


def _example(
    excerpt: inputs.Excerpt, lines: Sequence[Line], labels: Mapping[Line, Mapping[str, float]], told_is_marked: bool
) -> Example:
    def targets(line: Line) -> list[float]:
        answering = [labels[line].get(name, 0.0) if line in labels else UNKNOWN for name in ANSWERING]
        return answering + [line.targets[name] if told_is_marked or line.marks else UNKNOWN for name in TELLING]

    return Example(excerpt.tokens, [(where, targets(lines[index])) for index, where in excerpt.statements.items()])
