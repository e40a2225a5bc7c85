"""Have the model point out the views in passages, and keep only quotes that the passage really holds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from pydantic import BaseModel, Field

from memory_garden.engines.llm import prompts
from memory_garden.engines.llm.asking import Asker, Task, numbered, tokens_in
from memory_garden.engines.protocol import Mark
from memory_garden.engines.reading import short_about
from memory_garden.errors import ModelError, Refused
from memory_garden.records import LONGEST_QUOTE, Passage
from memory_garden.text.sentences import Span, clause_spans, trimmed

_BUDGET = 8000
_LONGEST_LABEL = 80
_DECLARED = 0.9
_MARKS = {mark: f"[{kind}]" for kind in ("'‘’", '"“”') for mark in kind}
_TARGET = r"\(https?://[^()\s]*\)"
_PATTERNS = _MARKS | {"]": rf"\](?:{_TARGET})?"}


class _View(BaseModel):
    passage: int
    quote: str
    former: str | None = None
    changed: bool | None = None
    topic: str | None = None
    strength: float = Field(0.7, ge=0, le=1)


class _Reply(BaseModel):
    views: list[_View]


def extract(asker: Asker, passages: Sequence[Passage], most: int) -> list[list[Mark] | None]:
    task = Task[Passage, list[Mark]](partial(_read, asker), _tokens, _BUDGET, most)
    found: dict[Passage, list[Mark]] = {}
    try:
        for results in asker.each(task, passages):
            found.update(results)
    except (ModelError, Refused):
        if not found:  # Otherwise what was paid for is returned to be saved, and the next request raises.
            raise
    if asker.gave_up and not found:
        raise asker.last_failure
    return [found.get(passage) for passage in passages]


def locate(quote: str, text: str) -> Span | None:
    """Where the text holds the quote. Only line wrapping, the curl of quotation marks and links' targets may differ."""
    if not any(map(str.isalnum, quote)):
        return None
    words = ("".join(_PATTERNS.get(c) or re.escape(c) for c in word) for word in without_targets(quote).split())
    if not (found := re.search(re.escape(quote.strip()), text) or re.search(r"\s+".join(words), text)):
        return None
    start, end = found.span()
    if end - start > LONGEST_QUOTE:
        ends = (stop for _, stop in clause_spans(text, (start, end)) if stop - start <= LONGEST_QUOTE)
        end = max(ends, default=start + LONGEST_QUOTE)
    return trimmed(text, (start, end))


def label(written: str | None) -> str:
    """A model's few words, as one short printable line."""
    return " ".join("".join(c if c.isprintable() else " " for c in written or "").split())[:_LONGEST_LABEL].strip()


def without_targets(text: str) -> str:
    """The addresses of links cost many tokens, and hold no view."""
    return re.sub(rf"(?<=\]){_TARGET}", "", text)


def _tokens(passage: Passage) -> int:
    return tokens_in(without_targets(passage.text))


def _read(asker: Asker, batch: Sequence[Passage]) -> list[list[Mark] | None]:
    data = {"passages": numbered(_rows(batch))}
    views = asker.request(prompts.EXTRACT, data, batch, _Reply).views
    if views and not any(1 <= view.passage <= len(batch) for view in views):
        return [None] * len(batch)
    return [_marks([v for v in views if v.passage == n], passage.text) for n, passage in enumerate(batch, 1)]


def _rows(batch: Sequence[Passage]) -> Iterator[dict[str, str]]:
    for _, run in groupby(batch, lambda passage: (passage.note_id, passage.about)):
        for index, passage in enumerate(run):
            yield ({} if index else {"about": short_about(passage)}) | {"text": without_targets(passage.text)}


def _marks(views: Sequence[_View], text: str) -> list[Mark] | None:
    """None when views were seen but all misquoted: the passage is worth another reading."""
    marks: dict[Span, Mark] = {}
    for view in views:
        if span := locate(view.quote, text):
            former = locate(view.former or "", text)
            declared = _DECLARED if former or view.changed else 0.0
            mark = Mark(span, label(view.topic), "", view.strength, True, declared, former)
            marks.setdefault(span, mark)
    return None if views and not marks else [marks[span] for span in sorted(marks)]
