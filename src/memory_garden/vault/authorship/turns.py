"""Where an assistant's turn begins and ends.

In a transcript a turn runs to the next label, through its own headings and rules. An answer that was pasted into a
note has no label after it, so it ends where the note seems to go on.
"""

from memory_garden.vault.authorship.prompts import Exchange
from memory_garden.vault.authorship.voices import (
    BLOCKQUOTE,
    introduces_ai,
    names_ai,
    names_ai_answer,
    names_any_assistant,
    names_asker,
    names_own_section,
    names_prompt,
    names_reply,
)
from memory_garden.vault.parsed import Draft, Voice

_AI_LABEL = Voice("ai", "ai_label")
_AI_LEAD_IN = Voice("ai", "ai_lead_in")
_SENTENCE_ENDS = tuple(".:。：")
_NOWHERE = 2**62


class Turns:
    def __init__(self, owner_names: tuple[str, ...], is_saved_chat: bool) -> None:
        """`is_saved_chat`: the note says where the chat was held, so any "Answer" in it is the assistant's."""
        self.owner_names, self._is_saved_chat = owner_names, is_saved_chat
        self.is_transcript = False  # Someone has asked.
        self._was_prompted = False
        self._you_said = False  # In a chat that is copied from its page, whoever else "said" is the assistant.
        self._heard = ""  # The last label that names no role.
        self._was_pasted = False  # `_is_pasted` when that label came.
        self._is_among_topics = False  # As in "Work: …", "AI: …", "Health: …".
        self._partner: str | None = None  # Who spoke just before the assistant first did.
        self._is_pasted = False  # The note had begun as the owner's prose, so it may go on as that.
        self._level = 0  # Of the section that holds the chat.
        self._is_running = False
        self._runs_on = False  # Through its own headings and rules.
        self._until = _NOWHERE  # The end of the list item or quote that holds the label.
        self._doubtful: list[Draft] | None = None  # Since a turn seemed to end. A label that follows shows it did not.
        self._doubtful_until = _NOWHERE
        self._question: list[Draft] | None = None  # What stands under the asker's heading.
        self._is_introduced = False  # A lead-in has just handed over to an assistant.
        self._answer: int | None = None  # Where the paragraph, list or quote that it introduced starts.
        self._is_answer = False
        self.exchanges: list[Exchange] = []  # Each "Prompt" whose response names no assistant.
        self._exchange: Exchange | None = None

    def is_ai(self, name: str) -> bool:
        return (
            names_ai(name)
            or (self._was_prompted and names_reply(name))
            or (self._you_said and name.endswith(" said") and not names_asker(name, self.owner_names))
        )

    def is_asker(self, name: str) -> bool:
        return (
            name == self._partner
            or names_asker(name, self.owner_names)
            or (self.is_transcript and name.endswith(" said"))
            or (self._is_saved_chat and name == "question")
        )

    @property
    def in_answer(self) -> bool:
        return self._is_running or self._is_answer

    @property
    def _awaits_answer(self) -> bool:
        return self.is_transcript and not self._is_running and self._doubtful is None

    def answer(
        self, name: str, level: int, until: int | None, list_end: int | None, is_plain: bool, is_remark: bool = False
    ) -> None:
        """An assistant's label. `is_plain`: it is neither bold nor a heading, nor alone on its line.

        `is_remark`: the words after it read as said of the assistant.
        """
        if self._exchange and names_ai(name):
            self.exchanges.pop()
            self._exchange = None
        question, self._question = self._question or [], None
        # Exporters set a whole question off as a quote. A quote within a question is someone else's.
        for draft in question if all(draft.voice is BLOCKQUOTE for draft in question) else ():
            draft.voice = None
        if not self.is_transcript:
            self._level, self._partner = level, self._partner or self._heard or None
        self._until, self._doubtful_until = until or _NOWHERE, list_end or _NOWHERE
        if self.is_transcript:
            self._runs_on = not self._is_pasted
        else:
            is_pasted = self._was_pasted if self._partner else self._is_pasted
            self._runs_on = not (is_pasted or is_plain or names_ai_answer(name))
        self._is_pasted, self._is_among_topics = False, is_plain and bool(self._heard) and not self.is_transcript
        # A cast list has an "Assistant:" too, and a list of tools a "ChatGPT:".
        is_subject = names_any_assistant(name) or (list_end and is_remark and not names_ai_answer(name))
        self._is_running = self.is_transcript or not ((is_plain or list_end) and is_subject)
        self._doubtful = None if self._is_running else []

    def ask(self, name: str, level: int) -> None:
        """A person's label."""
        if names_own_section(name):
            self.end()
            return
        for draft in self._doubtful or ():
            draft.voice = _AI_LABEL
        if not self.is_transcript and not self._is_running and self._doubtful is None:
            self._level = level
        self.is_transcript, self._was_prompted = True, self._is_saved_chat or names_prompt(name)
        self._you_said = name == "you said"
        self._exchange = Exchange() if name.startswith(("prompt", "提示")) and not self._is_saved_chat else None
        if self._exchange:
            self.exchanges.append(self._exchange)
        self._is_running, self._doubtful, self._answer, self._is_answer = False, None, None, False

    def hear(self, name: str) -> None:
        if name and self._is_running and self._is_among_topics:
            self._seem_to_end()
        elif not self.in_answer:
            self._heard, self._was_pasted = name, self._is_pasted

    def begin_transcript(self, level: int) -> None:
        self.ask("", level)
        self._is_pasted = False

    def end(self) -> None:
        self.is_transcript = self._was_prompted = self._you_said = self._is_running = self._is_answer = False
        self._doubtful = self._answer = self._question = self._exchange = None

    def rule(self) -> None:
        self._is_introduced = False
        if self._is_running and not self._runs_on:
            self._seem_to_end()

    def heading(self, name: str, level: int, outer_level: int, is_label: bool) -> None:
        """`is_label`: it ends in a colon. Otherwise an assistant's name may be the subject of a section."""
        self._is_introduced = False
        is_summary = names_ai_answer(name) and not (is_label or self._awaits_answer)
        if self.is_ai(name) and (self.is_transcript or is_label) and not is_summary:
            self.answer(name, level, None, None, is_plain=False)
            self._runs_on = True
        elif self.is_asker(name):
            self.ask(name, outer_level)
            self._question = [] if self.is_transcript else None
        elif level <= (self._level if self._runs_on else max(self._level, 2)):
            if self._is_running:
                self._seem_to_end()
        elif self._doubtful == [] and self._until == _NOWHERE:
            # Assistants set out a long answer under small headings, often with a rule above each.
            self._is_running, self._doubtful = True, None

    def enter(self, start: int, outermost: int) -> None:
        """A paragraph begins. `outermost` is where the list or quote around it starts, or else its own start."""
        if self._is_running and start >= self._until:
            self._seem_to_end()
        if start >= self._doubtful_until:
            self._doubtful = None
        if self._is_introduced:
            self._answer = outermost
        self._is_answer, self._is_introduced = self._answer == outermost, False

    def leave_at_colon(self, paragraph: str) -> None:
        self._is_introduced = self._is_answer or introduces_ai(paragraph)

    def claim(self, draft: Draft) -> None:
        if self._exchange and not self._is_answer:
            self._exchange.voices.append((draft, draft.voice))
            if self._doubtful is None:
                (self._exchange.response if self._is_running else self._exchange.prompt).append(draft)
        if self._is_answer:
            draft.voice = _AI_LEAD_IN
        elif self._is_running:
            draft.voice = _AI_LABEL
        elif self._doubtful is not None:
            self._doubtful.append(draft)
        elif self._question is not None:
            self._question.append(draft)
        elif not self.is_transcript and draft.text.endswith(_SENTENCE_ENDS):
            self._is_pasted = True

    def _seem_to_end(self) -> None:
        self._is_running, self._doubtful = False, []
