"""The training data as records, split so that no field of subjects is on both sides."""

import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from memory_garden.text.sentences import Span, sentence_spans

DATA = Path(__file__).parent / "data"
HELD_OUT_SHARE = 8  # One field in this many.

_MARKED = re.compile("⟦(?P<view>.*?)⟧|⟪(?P<former>.*?)⟫|⟨(?P<instead>.*?)⟩", re.DOTALL)
_MARKS = re.compile("[⟦⟧⟪⟫⟨⟩]")


@dataclass(frozen=True)
class Marked:
    """A text and where its marks were. The seed statements have none, and say only what they hold `somewhere`."""

    text: str
    marks: tuple[tuple[str, Span], ...] = ()
    somewhere: str | None = None

    @classmethod
    def parse(cls, source: str, somewhere: str | None = None) -> "Marked":
        def unmarked(position: int) -> int:
            return len(_MARKS.sub("", source[:position]))

        marks = tuple((m.lastgroup, (unmarked(m.start()), unmarked(m.end()))) for m in _MARKED.finditer(source))
        return cls(_MARKS.sub("", source), marks, None if marks else somewhere)

    def part(self, kind: str) -> str | None:
        return next((self.text[slice(*span)] for found, span in self.marks if found == kind), None)

    @property
    def core(self) -> str:
        """From the first mark to the last."""
        return self.text[self.marks[0][1][0] : self.marks[-1][1][1]] if self.marks else self.text

    @property
    def sentences(self) -> str:
        """The whole sentences that hold the marks."""
        if not self.marks:
            return self.text
        start, end = self.marks[0][1][0], self.marks[-1][1][1]
        touched = [span for span in sentence_spans(self.text) if span[0] < end and span[1] > start]
        return self.text[touched[0][0] : touched[-1][1]]


@dataclass(frozen=True, eq=False)
class Subject:
    field: str
    name: str
    lang: str
    texts: dict[str, list[Marked]]  # By the keys of data/README.md.

    def of(self, *kinds: str) -> list[Marked]:
        return [text for kind in kinds for text in self.texts.get(kind, ())]


@dataclass(frozen=True)
class Paragraph:
    lang: str
    marked: Marked
    genre: str


@dataclass(frozen=True)
class Corpus:
    subjects: list[Subject]
    prose: list[Paragraph]


VIEWS = ("a", "b", "middle", "deeper", "parallel", "contextual")
NOT_VIEWS = ("event", "exposition", "lookalike", "reported")


@cache
def load(held_out: bool) -> Corpus:
    subjects = [_subject(row) for folder in ("statements", "subjects") for row in _rows(folder)]
    prose = [Paragraph(r["lang"], Marked.parse(r["text"]), r["genre"]) for r in _rows("prose")]
    return Corpus(
        [subject for subject in subjects if _is_held_out(subject.field) == held_out],
        [paragraph for paragraph in prose if _is_held_out(paragraph.marked.text) == held_out],
    )


def _is_held_out(key: str) -> bool:
    return zlib.crc32(key.encode()) % HELD_OUT_SHARE == 0


def _subject(row: dict) -> Subject:
    texts = {}
    for kind in (*VIEWS, *NOT_VIEWS, "changed", "question"):
        somewhere = "view" if kind in VIEWS else "change" if kind == "changed" else None
        sources = row.get(kind, [])
        texts[kind] = [Marked.parse(s, somewhere) for s in ([sources] if isinstance(sources, str) else sources)]
    return Subject(row.get("field", row["subject"]), row["subject"], row["lang"], texts)


def _rows(folder: str) -> Iterator[dict]:
    for path in sorted((DATA / folder).glob("*.jsonl")):
        yield from map(json.loads, path.read_text(encoding="utf-8").splitlines())
