"""Regular expressions that cost nothing until they are used."""

import re
from typing import Any, cast


def lazy(source: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`. A long pattern, or a class of Chinese characters, takes milliseconds, and few runs need it."""
    return cast("re.Pattern[str]", _Lazy(source, flags))


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        self.__dict__[name] = getattr(re.compile(self.pattern, self._flags), name)
        return self.__dict__[name]
