"""Questions to the notes, from the user or from a host."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memory_garden.garden.base import GardenBase
from memory_garden.records import Answer, Conversation
from memory_garden.support.arguments import checked_text
from memory_garden.support.language import speaks_its_language

if TYPE_CHECKING:
    from memory_garden.agent.toolbox import Toolbox


@speaks_its_language
class AskingMethods(GardenBase):
    def ask(self, question: str, *, conversation: str | None = None, use_verdicts: bool = True) -> Answer:
        """Answer from the notes. Pass an answer's `conversation` to go on from it.

        `use_verdicts=False` answers as if the user had never confirmed or denied anything, to measure what that adds.
        """
        question = checked_text(question)
        return self._up_to_date("ask", vectors=True).agent(use_verdicts).ask(question, conversation)

    def conversations(self) -> list[Conversation]:
        return self._services.store.conversations.recent()

    def turns(self, conversation: str) -> list[Answer]:
        """With each quote as it stands today."""
        from memory_garden.sync.citations import as_it_stands

        store = self._services.store
        return [as_it_stands(store, answer) for answer in store.conversations.turns(conversation)]

    def tools(self, client: str) -> Toolbox:
        """The eight read-only tools for an outside host: private notes are hidden, and each result is logged."""
        return self._synced_once().toolbox(client)
