"""One text in terms of another, so that a long journal is not stored whole for each line that is added."""

import json
from typing import NamedTuple

_SHORTEST_WORTH_SEEKING = 12  # Blank lines and rules are everywhere, so they say nothing of where a run resumes.


class Delta(NamedTuple):
    text: str  # The lines that the base lacks.
    recipe: str  # JSON: runs of lines as [start, end], counted through the base and on through `text`.


def delta(text: str, base: str) -> Delta:
    lines = base.split("\n")
    shared = len(lines)
    places = {line: index for index, line in enumerate(lines) if len(line) >= _SHORTEST_WORTH_SEEKING}
    runs = [[0, 0]]
    for line in text.split("\n"):
        following = runs[-1][1]
        place = following if following < shared and lines[following] == line else places.get(line, len(lines))
        if place == len(lines):
            lines.append(line)
        if place == following:
            runs[-1][1] += 1
        else:
            runs.append([place, place + 1])
    return Delta("\n".join(lines[shared:]), json.dumps(runs, separators=(",", ":")))


def restored(change: Delta, base: list[str]) -> list[str]:
    """Both the base and the result are lists of lines, so that a long chain is followed without copying text."""
    lines, result = base + change.text.split("\n"), []
    for start, end in json.loads(change.recipe):
        result += lines[start:end]
    return result
