"""What a passage stands under."""

import re
from functools import lru_cache

from memory_garden.text.normal import plain

_LONGEST_PART = 100
# A date, and any serial number after it, says nothing of the subject.
_DATED = re.compile(r"^(?:\d{8}|\d{4}[-./年]\d\d?(?:[-./月]\d\d?日?)?)(?:[-_\s]+(?:\d+_)?|$)")


@lru_cache(maxsize=64)
def about(title: str, heading: str) -> str:
    return " › ".join(dict.fromkeys(filter(None, (_undated(title), _undated(heading)))))


@lru_cache(maxsize=64)
def _undated(part: str) -> str:
    return _DATED.sub("", plain(part[: 4 * _LONGEST_PART]))[:_LONGEST_PART]
