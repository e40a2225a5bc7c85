"""`Prompt:` and `Response:` pairs, which a journal has as well as a chat. In doubt, the response is an assistant's."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from memory_garden.text.normal import fold
from memory_garden.text.patterns import lazy
from memory_garden.vault.authorship.voices import mentions_ai
from memory_garden.vault.parsed import Draft, Voice

_OF_A_JOURNAL = r"journal|diary|grat(?:itude|eful)|reflection|morning pages|today|this week|日记|感恩|反思|今天"
_REQUEST = lazy(
    r"\b(?:(?:can|could|would) you (?:help|write|give|tell|make)|please|(?:help|give|tell|show) me|how (?:do|can) i|should i"
    r"|rewrite|draft|summari[sz]e|translate|explain|pretend|act as|write (?:an?|my))\b|请|帮我|如何|怎么办|翻译|润色|解释"
)
_YOU = r"\byou(?:rs?|rself)?\b|[你您]"
_I = lazy(r"\b(?:i|my|me)\b|我")
_ADVICE = r"\b(?:recommend|suggest|certainly|here(?:'s| is| are)|language model|(?:don't|not) have (?:personal|feel))|建议|以下是"


@dataclass
class Exchange:
    prompt: list[Draft] = field(default_factory=list)
    response: list[Draft] = field(default_factory=list)
    voices: list[tuple[Draft, Voice | None]] = field(default_factory=list)  # Of all up to the next label, as they were.


def return_answered_prompts(exchanges: list[Exchange], about_note: str, is_daily: bool) -> None:
    """Give the owner each response of their own. `about_note` is the note's path and its properties."""
    for exchange in exchanges:
        if exchange.response and _is_the_owners(exchange, about_note, is_daily):
            for draft, voice in exchange.voices:
                draft.voice = voice


def _is_the_owners(exchange: Exchange, about_note: str, is_daily: bool) -> bool:
    """A journal asks about its writer, who answers of themselves. An assistant is asked for something, and advises."""
    prompt, response = (fold(" ".join(each.text for each in part)) for part in (exchange.prompt, exchange.response))
    first = exchange.response[0]
    around = fold(" ".join((about_note, *first.headings, prompt)))
    return bool(
        (is_daily or first.when or re.search(_OF_A_JOURNAL, around))
        and (re.search(f"{_YOU}|{_OF_A_JOURNAL}", prompt) or _I.search(response))
        and not _REQUEST.search(prompt)
        and not re.search(f"{_YOU}|{_ADVICE}", response)
        and not mentions_ai(f"{around} {response}")
    )
