from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from memory_garden.engines.llm import prompts
from memory_garden.engines.protocol import Mark, Section
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import digest

if TYPE_CHECKING:
    from memory_garden.engines.llm.asking import Asker
    from memory_garden.engines.reading import Pair, ReadingTask
    from memory_garden.models.chat import ChatClient

_PASSAGES_PER_REQUEST = 160


class LlmEngine:
    """Answers reading tasks, and in a thorough read first marks the views itself.

    Made for one run: it remembers the request size that the endpoint takes, and that it is down.
    """

    name = "llm"
    reads_context = False

    def __init__(self, chat: ChatClient, offline: str, reporter: Reporter, concurrency: int) -> None:
        self._chat, self._offline, self._reporter, self._concurrency = chat, offline, reporter, concurrency
        self.model = chat.model
        self.fell_short = False  # Whether any part was left to the offline engine, which a later run should try again.
        self.batch_size = _PASSAGES_PER_REQUEST * concurrency
        self.extractor_version = f"llm-1 {chat.model} {digest(prompts.EXTRACT)[:8]}"

    def extract(self, sections: Sequence[Section]) -> list[list[Mark] | None]:
        from memory_garden.engines.llm.extraction import extract

        found = extract(self._asker, [passage for section in sections for passage in section], _PASSAGES_PER_REQUEST)
        self._say_left_over(found.count(None), tr("Passages left unread", "未能读取的段落"))
        return found

    def read(
        self, plan: Callable[[int], Sequence[ReadingTask]], until: float
    ) -> Iterator[tuple[ReadingTask, list[Pair]]]:
        """`plan` gives the unread tasks, of at most so many tokens. Each answer is to be saved as it comes.

        Past `until` no task is started, and TimeoutError follows the answers that were under way.
        """
        from memory_garden.engines.llm.comparing import compare

        left = yield from compare(self._asker, plan, until)
        self._say_left_over(left, tr("Tasks left unread", "未能完成的阅读任务"))

    def say_what_was_spent(self) -> None:
        if "_asker" in vars(self) and (sizes := self._asker.tokens_sent):
            self._reporter.spent(self.model, len(sizes), sum(sizes))

    @cached_property
    def _asker(self) -> Asker:
        from memory_garden.engines.llm.asking import Asker

        return Asker(self._chat, self._reporter, self._concurrency)

    def _say_left_over(self, count: int, what: str) -> None:
        if count:
            self.fell_short, name = True, self._offline
            left = tr(f"{what}: {count}. The {name} engine takes them.", f"{what}：{count} 个，改由 {name} 引擎处理。")
            self._reporter.notice(f"{self._asker.last_failure} {left}")
