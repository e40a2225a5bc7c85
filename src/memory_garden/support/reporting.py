"""How long work tells a front end what it is doing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memory_garden.records import Candidate


class Reporter:
    """Silent, and declines every question. Front ends override what they can show."""

    can_ask = False  # Whether `confirm` reaches a person.

    def progress(self, task: str, done: int, total: int) -> None:
        """`done` of `total` steps of `task` are finished."""

    def notice(self, message: str) -> None:
        """Something that the user should hear, such as a fallback."""

    def spent(self, model: str, requests: int, tokens: int) -> None:
        """After a chat model has read notes: about how many tokens were sent to it."""

    def found_so_far(self, candidates: Sequence[Candidate]) -> None:
        """During a long first reading: the changes that the author tells of in what has been read, best first."""

    def confirm(self, question: str) -> bool:
        return False
