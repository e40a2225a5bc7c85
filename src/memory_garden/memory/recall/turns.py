"""The recent-turn window: a conversation's last turns, kept for a day and apart from the cards."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from memory_garden.memory.cards.secrets import find_secret
from memory_garden.memory.records import Speaker, Turn, Written
from memory_garden.records import LONGEST_REQUEST
from memory_garden.store.memory.hosts import MemoryHosts
from memory_garden.support.arguments import check_choice, checked_text
from memory_garden.support.language import tr
from memory_garden.text.normal import digest

_HOURS_KEPT = 24


@dataclass(frozen=True)
class RecentTurns:
    hosts: MemoryHosts
    size: int  # 0 while the window is off.
    dry_run: bool

    def add(self, conversation: str, speaker: Speaker, text: str) -> Written:
        from memory_garden.memory.cards.cardfile import is_tagged_private

        check_choice(speaker, Speaker)
        name, too_long = digest(checked_text(conversation)), len(text) > LONGEST_REQUEST
        text = checked_text(text[:LONGEST_REQUEST])
        if not self.size:
            off = tr(
                "Turns are not kept. `config memory_recent_turns 6` keeps six.",
                "未保留对话轮次。运行 `config memory_recent_turns 6` 可保留六轮。",
            )
            return Written(False, reasons=(off,), refused=True)
        earlier = self._rows(conversation)
        # A reply may repeat what it answers in any words, so it is left out with it.
        answers_one_left_out = speaker == "assistant" and bool(earlier) and earlier[-1][1] is None
        kept = not (answers_one_left_out or too_long or find_secret(text) or is_tagged_private(text))
        if not self.dry_run:
            self.hosts.add_turn(name, speaker, text if kept else None, self.size)
        why = tr(
            "Not kept: this turn, or the one that it answers, is private, holds a secret or is too long.",
            "未保留：这一轮或它所回答的那一轮是私密的、含有密钥或太长。",
        )
        return Written(kept and not self.dry_run, reasons=() if kept else (why,), refused=not kept)

    def of(self, conversation: str | None, may_show: Callable[[str], bool]) -> list[Turn]:
        turns, hidden = [], False
        for speaker, text, at in self._rows(conversation or "")[-self.size :]:
            hidden = text is None or not may_show(text) or (hidden and speaker == "assistant")
            if not hidden:
                turns.append(Turn(speaker, text, at))
        return turns

    def _rows(self, conversation: str) -> list[Any]:
        self.hosts.expire_turns(_HOURS_KEPT if self.size else 0)
        return self.hosts.turns(digest(conversation.strip())) if self.size and conversation else []
