from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from memory_garden.engines.llm import prompts
from memory_garden.engines.protocol import Engine, Judgement, Mark, Memo, Section, Topic, View
from memory_garden.records import CHANGES, Passage
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import digest

if TYPE_CHECKING:
    from memory_garden.engines.llm.asking import Asker, Version
    from memory_garden.models.chat import ChatClient

_PASSAGES_PER_REQUEST = 80
_MODEL_THRESHOLD = 0.6


class LlmEngine:
    """Made for one run: it remembers the request size that the endpoint takes, and that it is down."""

    name = "llm"
    reads_context = False

    def __init__(self, chat: ChatClient, offline: Engine, memo: Memo, reporter: Reporter, concurrency: int) -> None:
        self._chat, self._offline, self._memo, self._reporter = chat, offline, memo, reporter
        self._concurrency = concurrency
        self.fell_short = False  # Whether the offline engine took any part, which a later run should try again.
        # Whoever judged a topic, its changes are held to that judge's own threshold.
        self.threshold = min(_MODEL_THRESHOLD, offline.threshold)
        self.batch_size = _PASSAGES_PER_REQUEST * concurrency
        self.extractor_version = self._version(prompts.EXTRACT)
        self.judge_version = self._version(prompts.GROUP + prompts.JUDGE + prompts.REPEATS)

    def extract(self, sections: Sequence[Section]) -> list[list[Mark] | None]:
        from memory_garden.engines.llm.extraction import extract

        passages = [passage for section in sections for passage in section]
        found = extract(self._asker, passages, _PASSAGES_PER_REQUEST)
        read = [passage for passage, marks in zip(passages, found, strict=True) if marks]
        self._memo.put((self._reading_key(passage), os.urandom(8), [passage]) for passage in read)
        self._say_left_over(found.count(None), tr("Passages left unread", "未能读取的段落"))
        return found

    def group(self, views: Sequence[View]) -> list[Topic]:
        from memory_garden.engines.llm.grouping import group

        topics, left = group(self._asker, self._memo, self._by_reading(prompts.GROUP, views), views)
        self._say_left_over(len(left), tr("Views left unsorted", "未能归类的观点"))
        return [*topics, *(self._offline.group(left) if left else ())]

    def judge(self, topics: Sequence[Topic]) -> list[list[Judgement]]:
        from memory_garden.engines.llm.judging import judge
        from memory_garden.engines.llm.repeats import without_repeats

        views = [view for topic in topics for view in topic.timeline]
        judged = judge(self._asker, self._memo, self._by_reading(prompts.JUDGE, views), topics)
        left = [topic for topic, judgements in zip(topics, judged, strict=True) if judgements is None]
        self._say_left_over(len(left), tr("Topics left unjudged", "未能判断的主题"))
        instead = iter(self._offline.judge(left) if left else ())
        whole = [
            _passing(next(instead), self._offline.threshold) if each is None else _passing(each, _MODEL_THRESHOLD)
            for each in judged
        ]
        return without_repeats(self._asker, self._memo, self._by_reading(prompts.REPEATS, views), whole, self.threshold)

    def match(self, subject: str, views: Sequence[View]) -> Sequence[float]:
        return self._offline.match(subject, views)

    def agreement(self, statement: str, texts: Sequence[str]) -> Sequence[float]:
        return self._offline.agreement(statement, texts)

    @cached_property
    def _asker(self) -> Asker:
        from memory_garden.engines.llm.asking import Asker

        return Asker(self._chat, self._reporter, self._concurrency)

    def _version(self, prompt: str) -> str:
        return f"llm-1 {self._chat.model} {digest(prompt)[:8]}"

    def _reading_key(self, passage: Passage) -> str:
        return f"{self.extractor_version} reading {passage.digest}"

    def _by_reading(self, prompt: str, views: Iterable[View]) -> Version:
        """An answer about views holds until their passages are read again, so a rebuild asks everything afresh."""
        readings, version = self._memo.get(self._reading_key(view.passage) for view in views), self._version(prompt)
        return lambda some: version + "".join(readings.get(self._reading_key(v.passage), b"").hex() for v in some)

    def _say_left_over(self, count: int, what: str) -> None:
        if count:
            self.fell_short = True
            name = self._offline.name
            left = tr(f"{what}: {count}. The {name} engine takes them.", f"{what}：{count} 个，改由 {name} 引擎处理。")
            self._reporter.notice(f"{self._asker.last_failure} {left}")


def _passing(judgements: Sequence[Judgement], threshold: float) -> list[Judgement]:
    return [j for j in judgements if j.relation not in CHANGES or j.confidence >= threshold]
