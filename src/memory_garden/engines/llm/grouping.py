"""Have the model sort new views into the known topics, one request after another so that aliases converge."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel

from memory_garden.engines.llm import prompts
from memory_garden.engines.llm.asking import Asker, Task, Version, fitting, numbered, shown, tokens_in
from memory_garden.engines.llm.extraction import label
from memory_garden.engines.llm.table import Known, Table
from memory_garden.engines.protocol import Memo, Topic, View
from memory_garden.records import Passage
from memory_garden.support.language import tr
from memory_garden.text.normal import fold
from memory_garden.text.terms import terms

_BUDGET, _MOST_VIEWS = 7000, 120
_NAMES_BUDGET = _EXAMPLES_BUDGET = 3500
_EXAMPLES_PER_VIEW = 8


class _Topic(BaseModel):
    name: str
    views: list[int]


class _Reply(BaseModel):
    topics: list[_Topic]


def group(asker: Asker, memo: Memo, version: Version, views: Sequence[View]) -> tuple[list[Topic], list[View]]:
    """The topics, and the views that the model failed to place."""
    table = Table(memo, version, views)
    # Views with like first guesses then share a request.
    new = sorted({table.key(view): view for view in table.unplaced()}.values(), key=lambda v: fold(v.mark.topic))
    task = Task[View, Known](
        partial(_sort, asker, table),
        lambda view: tokens_in(shown(view)),
        _BUDGET,
        _MOST_VIEWS,
        tr("Sorting views into topics", "正在归类主题"),
        in_turn=True,
    )
    for placements in asker.each(task, new):
        table.add(placements)
    topics = table.topics()
    if asker.gave_up and not topics:
        raise asker.last_failure
    return topics, table.unplaced()


def _sort(asker: Asker, table: Table, batch: Sequence[View]) -> list[Known | None]:
    known = table.nearest(batch)
    known = known[: fitting((tokens_in({"name": topic.name}) for topic in known), _NAMES_BUDGET * asker.scale)]
    firsts = [topic.views[0] for topic in known[: _EXAMPLES_PER_VIEW * len(batch)]]
    firsts = firsts[: fitting((tokens_in(view.quote) for view in firsts), _EXAMPLES_BUDGET * asker.scale)]
    rows = [{"name": topic.name} for topic in known]
    for row, first in zip(rows, firsts, strict=False):
        row["example"] = first.quote

    seen = [(view.passage.text, (view.passage,)) for view in (*batch, *firsts)] + [(t.name, t.sources) for t in known]
    data = {"known": sorted(rows, key=lambda row: row["name"]), "views": numbered(map(shown, batch))}
    reply = asker.request(prompts.GROUP, data, (passage for _, sources in seen for passage in sources), _Reply)

    names = {number: label(topic.name) for topic in reversed(reply.topics) for number in topic.views}
    members: dict[str, list[View]] = defaultdict(list)
    for number, view in enumerate(batch, 1):
        members[names.get(number, "")].append(view)
    topics = {name: Known(name, _sources(name, views, seen)) for name, views in members.items() if name}
    return [topics.get(names.get(number, "")) for number in range(1, len(batch) + 1)]


def _sources(name: str, views: Sequence[View], seen: Sequence[tuple[str, Sequence[Passage]]]) -> tuple[Passage, ...]:
    """A name derives from the views that it was made for, and from wherever else in the request it took a word."""
    sources = [view.passage for view in views]
    for word in sorted(terms(name).difference(*(terms(passage.text) for passage in sources))):
        sources += next((passages for text, passages in seen if word in terms(text)), ())
    return tuple(dict.fromkeys(sources))
