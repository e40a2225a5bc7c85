"""Messages to people, in English or Chinese. Both wordings stand side by side where the message is made."""

import locale
import os
from typing import Literal

Language = Literal["en", "zh"]

_chosen: Language | None = None


def use(language: str) -> None:
    """Set the process's language; anything but `en` or `zh` follows the locale."""
    global _chosen
    _chosen = "zh" if language == "zh" else "en" if language == "en" else None


def current() -> Language:
    if _chosen:
        return _chosen
    named = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None) or locale.getlocale()[0]
    return "zh" if (named or "").lower().startswith(("zh", "chinese")) else "en"


def tr(en: str, zh: str, language: Language | None = None) -> str:
    return zh if (language or current()) == "zh" else en
