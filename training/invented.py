"""The invented data, split so that no field of subjects is on both sides. data/README.md has its format."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from training.base import DATA
from training.marks import marked_lines

_HELD_OUT_SHARE = 8  # One field in this many.
_VIEWS = ("a", "b", "deeper")
_OTHERS = ("event", "exposition", "lookalike", "reported", "changed", "question", "middle", "parallel", "contextual")


@dataclass(frozen=True, eq=False)
class Subject:
    field: str
    name: str
    lang: str
    texts: dict[str, list[str]]  # With their marks.

    def of(self, *kinds: str) -> list[str]:
        return [text for kind in kinds for text in self.texts[kind]]


@cache
def subjects(held_out: bool) -> list[Subject]:
    every = (_subject(row) for folder in ("statements", "subjects", "sides") for row in _rows(folder))
    return [subject for subject in every if (zlib.crc32(subject.field.encode()) % _HELD_OUT_SHARE == 0) == held_out]


@cache
def paragraphs(folder: str) -> list[str]:
    return [row["text"] for row in _rows(folder)]


@cache
def excerpts() -> list[dict[str, str]]:
    return list(_rows("excerpts"))


@cache
def attributions() -> dict[str, dict[str, list[str]]]:
    return json.loads((DATA / "attributions.json").read_text(encoding="utf-8"))


def view_text(source: str) -> str:
    return " ".join(line.text for line in marked_lines(source) if line.has("view"))


def _subject(row: dict[str, Any]) -> Subject:
    texts = {kind: row.get(kind, []) for kind in (*_VIEWS, *_OTHERS)}
    texts = {kind: [each] if isinstance(each, str) else each for kind, each in texts.items()}
    # The seed statements have no marks, and are marked whole.
    texts |= {kind: [text if "⟦" in text else f"⟦{text}⟧" for text in texts[kind]] for kind in _VIEWS}
    texts["changed"] = [text if "⟨" in text else f"⟨{text}⟩" for text in texts["changed"]]
    return Subject(row.get("field", row["subject"]), row["subject"], row["lang"], texts)


def _rows(folder: str) -> Iterator[dict[str, Any]]:
    for path in sorted((DATA / folder).glob("*.jsonl")):
        yield from map(json.loads, path.read_text(encoding="utf-8").splitlines())
