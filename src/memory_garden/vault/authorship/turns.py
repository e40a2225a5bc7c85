"""Where an assistant's turn begins and ends.

In a transcript a turn runs to the next label, through its own headings and rules. An answer that was pasted into a
note has no label after it, so it ends where the note seems to go on.
"""

from memory_garden.vault.authorship.voices import (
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
    def __init__(self, owner_names: tuple[str, ...]) -> None:
        self._owner_names = owner_names
        self.is_transcript = False  # Someone has asked.
        self._was_prompted = False
        self._heard = ""  # The last label that names no role.
        self._partner: str | None = None  # Who spoke just before the assistant first did.
        self._is_pasted = False  # The note had begun as the owner's prose, so it may go on as that.
        self._level = 0  # Of the section that holds the chat.
        self._is_running = False
        self._runs_on = False  # Through its own headings and rules.
        self._until = _NOWHERE  # The end of the list item or quote that holds the label.
        self._doubtful: list[Draft] | None = None  # Since a turn seemed to end. A label that follows shows it did not.
        self._doubtful_until = _NOWHERE
        self._is_introduced = False  # A lead-in has just handed over to an assistant.
        self._answer: int | None = None  # Where the paragraph, list or quote that it introduced starts.
        self._is_answer = False

    def is_ai(self, name: str) -> bool:
        return names_ai(name) or (self._was_prompted and names_reply(name))

    def is_asker(self, name: str) -> bool:
        return (
            name == self._partner
            or names_asker(name, self._owner_names)
            or (self.is_transcript and name.endswith(" said"))
        )

    @property
    def in_answer(self) -> bool:
        return self._is_running or self._is_answer

    def answer(self, name: str, level: int, until: int | None, list_end: int | None, is_plain: bool) -> None:
        """An assistant's label. `is_plain`: it is neither bold nor a heading, nor alone on its line."""
        if not self.is_transcript:
            self._level, self._partner = level, self._partner or self._heard or None
        self._until, self._doubtful_until = until or _NOWHERE, list_end or _NOWHERE
        self._runs_on, self._is_pasted = self.is_transcript and not self._is_pasted, False
        # A cast list has an "Assistant:" too.
        self._is_running = self.is_transcript or not (is_plain and names_any_assistant(name))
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
        self.is_transcript, self._was_prompted = True, names_prompt(name)
        self._is_running, self._doubtful, self._answer, self._is_answer = False, None, None, False

    def hear(self, name: str) -> None:
        if not self.in_answer:
            self._heard = name

    def begin_transcript(self, level: int) -> None:
        self.ask("", level)
        self._is_pasted = False

    def end(self) -> None:
        self.is_transcript = self._was_prompted = self._is_running = self._is_answer = False
        self._doubtful = self._answer = None

    def rule(self) -> None:
        self._is_introduced = False
        if self._is_running and not self._runs_on:
            self._seem_to_end()

    def heading(self, name: str, level: int, outer_level: int, is_label: bool) -> None:
        """`is_label`: it ends in a colon. Otherwise an assistant's name may be the subject of a section."""
        self._is_introduced = False
        if self.is_ai(name) and (self.is_transcript or is_label) and not (names_ai_answer(name) and not is_label):
            self.answer(name, level, None, None, is_plain=False)
            self._runs_on = True
        elif self.is_asker(name):
            self.ask(name, outer_level)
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
        if self._is_answer:
            draft.voice = _AI_LEAD_IN
        elif self._is_running:
            draft.voice = _AI_LABEL
        elif self._doubtful is not None:
            self._doubtful.append(draft)
        elif not self.is_transcript and draft.text.endswith(_SENTENCE_ENDS):
            self._is_pasted = True

    def _seem_to_end(self) -> None:
        self._is_running, self._doubtful = False, []
