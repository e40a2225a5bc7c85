"""Have the model point out the views in passages, and keep only quotes that the passage really holds."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, groupby

from pydantic import BaseModel, Field

from memory_garden.engines.llm import prompts
from memory_garden.engines.llm.asking import Asker, as_json
from memory_garden.engines.protocol import Mark
from memory_garden.engines.reading import short_about
from memory_garden.errors import ModelError, Refused
from memory_garden.models.chat_endpoint import in_background
from memory_garden.models.chat_errors import BadReply, TimedOut, TooLarge
from memory_garden.records import LONGEST_QUOTE, Passage
from memory_garden.support.language import tr
from memory_garden.text.normal import estimated_tokens
from memory_garden.text.sentences import Span, clause_spans, trimmed

_BUDGET = 8000  # Tokens of passages in one request.
_PARTS = 4  # A failed batch is retried in this many.
_LONE_FAILURES, _SUCCESSES_PER_FAILURE = 3, 10
_SMALLEST_SCALE = 1 / 16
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
    """In batches of at most `most`, several at once, and in smaller ones where a reply is of no use."""
    found: dict[Passage, list[Mark]] = {}
    queue, lone_failures = deque([list(passages)] if passages else []), 0
    sending = tr(f"Sending passages to {asker.model}", f"正在把段落发给 {asker.model}")
    while queue and not (asker.down or _hopeless(lone_failures, len(found))):
        asker.progress(sending, len(found), len(passages))
        wave, scale = _next_wave(asker, queue, most), asker.scale
        for batch, future in [(batch, in_background(partial(_read, asker, batch))) for batch in wave]:
            try:
                read = future.result()
            except (ModelError, Refused) as error:
                _learn(asker, error, batch, scale)
                read = {}
            if read:
                found, lone_failures = found | read, 0
            failed = [passage for passage in batch if passage not in read]
            if len(batch) > 1 or asker.scale < scale:
                queue.extendleft(reversed(_parts(failed)))
            else:
                lone_failures += len(failed)
        asker.timed_out_before |= asker.scale < scale and isinstance(asker.last_failure, TimedOut)
    # With anything found, what was paid for is returned to be saved, and the next call raises.
    if passages and not found and (asker.down or _hopeless(lone_failures, 0)):
        raise asker.last_failure
    asker.progress(sending, len(passages), len(passages))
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


def _label(written: str | None) -> str:
    """A model's few words, as one short printable line."""
    return " ".join("".join(c if c.isprintable() else " " for c in written or "").split())[:_LONGEST_LABEL].strip()


def without_targets(text: str) -> str:
    """The addresses of links cost many tokens, and hold no view."""
    return re.sub(rf"(?<=\]){_TARGET}", "", text)


def _next_wave(asker: Asker, queue: deque[list[Passage]], most: int) -> list[list[Passage]]:
    """Batches are cut only when their turn comes, at the size that is known to pass by then."""
    wave: list[list[Passage]] = []
    while queue and len(wave) < asker.concurrency:
        passages = queue.popleft()
        totals = accumulate(map(_tokens, passages[: int(most * asker.scale)]))
        size = sum(total <= _BUDGET * asker.scale for total in totals) or 1
        wave.append(passages[:size])
        if passages[size:]:
            queue.appendleft(passages[size:])
    return wave


def _learn(asker: Asker, error: ModelError | Refused, batch: list[Passage], scale: float) -> None:
    if asker.down:
        return
    asker.last_failure = error
    # One passage that is large by itself says nothing about the size of other requests.
    reducible = len(batch) > 1 or _tokens(batch[0]) < _BUDGET * scale / 2
    if isinstance(error, TooLarge) and reducible:
        asker.scale = min(asker.scale, max(scale / 2, _SMALLEST_SCALE))
    elif isinstance(error, TimedOut) and len(batch) > 1 and not asker.timed_out_before and scale > _SMALLEST_SCALE:
        asker.scale = max(scale / _PARTS, _SMALLEST_SCALE)
    elif not isinstance(error, BadReply):
        asker.down = True


def _hopeless(lone_failures: int, done: int) -> bool:
    """Single passages failing in a row mean that the model cannot do the task. Each success earns it some patience."""
    return lone_failures >= _LONE_FAILURES + done // _SUCCESSES_PER_FAILURE


def _parts(passages: list[Passage]) -> list[list[Passage]]:
    size = -(-len(passages) // _PARTS) or 1
    return [passages[start : start + size] for start in range(0, len(passages), size)]


def _tokens(passage: Passage) -> int:
    return estimated_tokens(as_json(without_targets(passage.text)))


def _read(asker: Asker, batch: Sequence[Passage]) -> dict[Passage, list[Mark]]:
    """One request. A passage that got no usable answer is left out."""
    # Ids count from 1 in each request, so the same notes make the same request in any garden.
    data = {"passages": [{"id": number, **row} for number, row in enumerate(_rows(batch), 1)]}
    views = asker.request(prompts.EXTRACT, data, batch, _Reply).views
    if views and not any(1 <= view.passage <= len(batch) for view in views):
        return {}
    read = {passage: _marks([v for v in views if v.passage == n], passage.text) for n, passage in enumerate(batch, 1)}
    return {passage: marks for passage, marks in read.items() if marks is not None}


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
            mark = Mark(span, _label(view.topic), "", view.strength, True, declared, former)
            marks.setdefault(span, mark)
    return None if views and not marks else [marks[span] for span in sorted(marks)]
