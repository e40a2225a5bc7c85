"""Messages to people, in English or Chinese. Both wordings stand side by side where the message is made.

The language belongs to the running context, never to the process. A new thread starts without one: give it
`contextvars.copy_context().run`, unless it only calls a garden.
"""

from __future__ import annotations

import locale
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from types import FunctionType
from typing import Any, Literal, TypeVar

Language = Literal["en", "zh"]

_Class = TypeVar("_Class", bound=type)
_LANGUAGES: dict[str, Language] = {"en": "en", "zh": "zh"}
_chosen: ContextVar[Language | None] = ContextVar("language", default=None)


def tr(en: str, zh: str, language: Language | None = None) -> str:
    return zh if (language or current()) == "zh" else en


def current() -> Language:
    if chosen := _chosen.get() or _named(os.environ.get("MG_LANGUAGE", "")):
        return chosen
    named = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None) or locale.getlocale()[0]
    return "zh" if (named or "").lower().startswith(("zh", "chinese")) else "en"


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Anything but `en` or `zh`, such as `auto`, leaves the choice to the caller, and in the end to the locale."""
    before = _chosen.get()
    _chosen.set(_named(language) or before)
    try:
        yield
    finally:
        _chosen.set(before)


def speaks_its_language(cls: _Class) -> _Class:
    """Makes a class's public methods speak its instance's `language`, whichever thread calls them."""

    def spoken(method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def call(self: Any, *arguments: Any, **options: Any) -> Any:
            with speaking(self.language):
                return method(self, *arguments, **options)

        return call

    for name, member in list(vars(cls).items()):
        if isinstance(member, FunctionType) and not name.startswith("_"):
            setattr(cls, name, spoken(member))
    return cls


def _named(language: str) -> Language | None:
    return _LANGUAGES.get(language.strip().lower())
