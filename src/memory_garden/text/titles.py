"""What a passage stands under."""

import re
from functools import lru_cache

from memory_garden.text.normal import plain

_LONGEST_PART = 100
_STOPS = tuple(".!。！")
# A date, and any serial number after it, says nothing of the subject.
_DATED = re.compile(r"^(?:\d{8}|\d{4}[-./年]\d\d?(?:[-./月]\d\d?日?)?)(?:[-_\s]+(?:\d+_)?|$)")


@lru_cache(maxsize=64)
def about(title: str, heading: str) -> str:
    return " › ".join(dict.fromkeys(filter(None, (_undated(title), _undated(heading)))))


def stated_in(about: str) -> str:
    """The parts that are sentences. A mere name is in every note that links to it, and a question in every template."""
    return " ".join(part for part in about.split(" › ") if part.endswith(_STOPS) or len(part) == _LONGEST_PART)


@lru_cache(maxsize=64)
def _undated(part: str) -> str:
    return _DATED.sub("", plain(part[: 4 * _LONGEST_PART]))[:_LONGEST_PART]
