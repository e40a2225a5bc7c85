"""The real writers. Their labels are offsets, so the posts themselves are found by hash in the folders given."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from memory_garden.models.local.catalogue import ANSWERING
from memory_garden.records import Passage
from memory_garden.settings import Settings
from memory_garden.text.asking import peeled
from memory_garden.text.normal import digest
from memory_garden.text.titles import about
from memory_garden.vault import Vault
from training.base import DATA
from training.marks import UNKNOWN, Line, Mark, lines_of

# Never trained on: the calibration and the constants are chosen on these.
HELD_OUT = ("en-benbalter", "en-matthiask", "zh-jimmylv", "zh-tobyqin")

_FAVOURS = {"+": 1.0, "-": 0.0, "0": UNKNOWN}


@dataclass(eq=False)
class Section:
    """The statements under one heading."""

    note: str
    title: str
    passages: list[Passage]  # Each one's id is its offset in the file.
    lines: list[Line]
    read: bool  # False if only the places with a mark were labelled.
    written: list[tuple[int, str]]  # Model-written text, and the line that it follows.


@dataclass(eq=False)
class Thread:
    """Every view on one subject. `a` and `b` take opposite sides, `on` takes neither, and `near` only looks related."""

    name: str
    questions: list[str]
    a: list[Line]
    b: list[Line]
    on: list[Line]
    near: list[Line]

    @property
    def lines(self) -> list[Line]:
        return [*self.a, *self.b, *self.on]


@dataclass(eq=False)
class Answers:
    """The statements that were read for one subject, each with the names in ANSWERING that are true of it."""

    questions: list[str]
    name: str  # Empty where there is only a question.
    labels: dict[Line, frozenset[str]]


@dataclass(eq=False)
class Writer:
    name: str
    sections: list[Section]
    place: dict[Line, tuple[Section, int]]
    threads: list[Thread]
    answers: list[Answers]


def load(folders: Sequence[Path]) -> list[Writer]:
    paths = (path for folder in folders for path in folder.rglob("*") if path.suffix in (".md", ".markdown", ".mdx"))
    by_hash = {hashlib.sha256(path.read_bytes()).hexdigest()[:16]: path for path in paths if path.is_file()}
    return [_writer(labels, by_hash) for labels in sorted((DATA / "writers").glob("*.jsonl"))]


def _writer(labels: Path, by_hash: Mapping[str, Path]) -> Writer:
    source, *notes = _rows(labels)
    if missing := [note["name"] for note in notes if note["sha256"] not in by_hash]:
        raise SystemExit(f"{missing[0]} is not under --prose. Check out {source['repository']} at {source['commit']}.")
    sections = [section for note in notes for section in _sections(note, by_hash[note["sha256"]])]
    place = {line: (section, index) for section in sections for index, line in enumerate(section.lines)}
    starts = {(section.note, line.span[0]): line for line, (section, _) in place.items()}
    names = [note["name"] for note in notes]

    def lines(places: Sequence[Sequence[int]]) -> list[Line]:
        return [starts[names[post], start] for post, start in places if (names[post], start) in starts]

    def answers(row: Mapping[str, Any]) -> Answers:
        holders = {name: lines(row[name]) for name in ANSWERING}
        read = [*lines(row["off"]), *holders["on"]]
        labelled = {line: frozenset(name for name in ANSWERING if line in holders[name]) for line in read}
        return Answers(row["questions"], row["name"], labelled)

    sides = ((t, [lines(t[key]) for key in ("a", "b", "on", "near")]) for t in _rows(DATA / "threads" / labels.name))
    threads = [Thread(thread["name"], thread["questions"], *each) for thread, each in sides]
    answered = list(map(answers, _rows(DATA / "answers" / labels.name)))
    return Writer(labels.stem, sections, place, [thread for thread in threads if thread.lines], answered)


def as_asked(question: str) -> str:
    """As the engine gets it, without the words of asking."""
    return peeled(question) or question


def _rows(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def _sections(labels: Mapping[str, Any], path: Path) -> Iterator[Section]:
    text, marks = path.read_text(encoding="utf-8-sig"), list(_marks(labels))
    note = Vault(DATA, Settings(DATA)).parse(labels["name"], text)
    line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
    own = (passage for passage in note.passages if passage.authorship == "own")
    for heading, parsed in groupby(own, lambda passage: passage.heading):
        name, title = labels["name"], about(note.title, heading)
        passages = [
            Passage(
                text.find(p.text, line_starts[p.line - 1]),
                name,
                name,
                p.line,
                p.text,
                digest(p.text),
                p.date,
                None,
                "own",
                about=title,
            )
            for p in parsed
        ]
        lines = [line for passage in passages for line in lines_of(passage.text, marks, passage.id)]
        written = [
            (index, words)
            for end, words in labels.get("written", ())
            for index, line in enumerate(lines)
            if line.span[0] < end <= line.span[1]
        ]
        if lines:
            yield Section(name, title, passages, lines, labels["read"], written)


def _marks(labels: Mapping[str, Any]) -> Iterator[Mark]:
    for start, end, grade, sign, subject in labels.get("views", ()):
        yield Mark("view", (start, end), grade - 1, _FAVOURS[sign], subject.casefold())
    for told in labels.get("told", ()):
        for kind in ("old", "new", "turn"):
            yield from (Mark(kind, (s, e), told["sureness"], subject=told["subject"]) for s, e in told[kind])
    yield from (Mark("lookalike", (start, end)) for start, end in labels.get("lookalikes", ()))
    yield from (Mark("mistake", (start, end)) for start, end in labels.get("mistakes", ()))
    yield from (Mark("quoted", (start, end)) for start, end in labels.get("quoted", ()))
