from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from memory_garden.engines.llm import prompts
from memory_garden.engines.protocol import Engine, Judgement, Memo, Snapshot, Stance, Topic
from memory_garden.language import tr
from memory_garden.records import CHANGES, Passage
from memory_garden.reporting import Reporter
from memory_garden.text.normal import digest

if TYPE_CHECKING:
    from memory_garden.engines.llm.asking import Asker
    from memory_garden.models.chat import ChatClient

_PASSAGES_PER_REQUEST = 80
_MODEL_THRESHOLD = 0.6


class LlmEngine:
    """Made for one run: it remembers the request size that the endpoint takes, and that it is down."""

    name = "llm"

    def __init__(self, chat: ChatClient, offline: Engine, memo: Memo, reporter: Reporter, concurrency: int) -> None:
        self._chat, self._offline, self._memo, self._reporter = chat, offline, memo, reporter
        self._concurrency = concurrency
        # Whoever judged a topic, its changes are held to that judge's own threshold.
        self.threshold = min(_MODEL_THRESHOLD, offline.threshold)
        self.batch_size = _PASSAGES_PER_REQUEST * concurrency
        self.extractor_version = self._version(prompts.EXTRACT)
        self.judge_version = self._version(prompts.GROUP + prompts.JUDGE + prompts.REPEATS)

    def extract(self, passages: Sequence[Passage]) -> list[list[Stance] | None]:
        from memory_garden.engines.llm.extraction import extract

        found = extract(self._asker, passages, _PASSAGES_PER_REQUEST)
        self._say_left_over(found.count(None), tr("Passages left unread", "未能读取的段落"))
        return found

    def group(self, snapshots: Sequence[Snapshot]) -> list[Topic]:
        from memory_garden.engines.llm.grouping import group

        topics, left = group(self._asker, self._memo, self._version(prompts.GROUP), snapshots)
        self._say_left_over(len(left), tr("Views left unsorted", "未能归类的观点"))
        return [*topics, *(self._offline.group(left) if left else ())]

    def judge(self, topics: Sequence[Topic]) -> list[list[Judgement]]:
        from memory_garden.engines.llm.judging import judge
        from memory_garden.engines.llm.repeats import without_repeats

        judged = judge(self._asker, self._memo, self._version(prompts.JUDGE), topics)
        left = [topic for topic, judgements in zip(topics, judged, strict=True) if judgements is None]
        self._say_left_over(len(left), tr("Topics left unjudged", "未能判断的主题"))
        instead = iter(self._offline.judge(left) if left else ())
        whole = [
            _passing(next(instead), self._offline.threshold) if each is None else _passing(each, _MODEL_THRESHOLD)
            for each in judged
        ]
        return without_repeats(self._asker, self._memo, self._version(prompts.REPEATS), whole, self.threshold)

    def match(self, subject: str, snapshots: Sequence[Snapshot]) -> Sequence[float]:
        return self._offline.match(subject, snapshots)

    def agreement(self, statement: str, texts: Sequence[str]) -> Sequence[float]:
        return self._offline.agreement(statement, texts)

    @cached_property
    def _asker(self) -> Asker:
        from memory_garden.engines.llm.asking import Asker

        return Asker(self._chat, self._reporter, self._concurrency)

    def _version(self, prompt: str) -> str:
        return f"llm-1 {self._chat.model} {digest(prompt)[:8]}"

    def _say_left_over(self, count: int, what: str) -> None:
        if count:
            name = self._offline.name
            left = tr(f"{what}: {count}. The {name} engine takes them.", f"{what}：{count} 个，改由 {name} 引擎处理。")
            self._reporter.notice(f"{self._asker.last_failure} {left}")


def _passing(judgements: Sequence[Judgement], threshold: float) -> list[Judgement]:
    return [j for j in judgements if j.relation not in CHANGES or j.confidence >= threshold]
