"""Where the first round's tagger goes wrong on the training writers. Its own mistakes are the best negatives."""

import json
from collections.abc import Sequence
from pathlib import Path

from memory_garden.models.local import LocalModels
from training.marks import Line
from training.writers import Writer

_LEAST_ODDS = -2.5  # Of a told change. Lower ones are not saved.
_MOST = 1200


def of(models: LocalModels, writers: Sequence[Writer], saved: Path) -> list[Line]:
    """The lines that most look like a told change to the tagger, and are labelled as none."""
    if not saved.exists():
        saved.write_text(json.dumps({writer.name: hits(models, writer) for writer in writers}), encoding="utf-8")
    found = json.loads(saved.read_bytes())
    wrong = []
    for writer in writers:
        lines = {(section.note, line.span[0]): line for line, (section, _) in writer.place.items()}
        for note, start, odds in found[writer.name]:
            line = lines.get((note, start))
            if line and not line.targets["told"] and (writer.place[line][0].read or line.has("lookalike")):
                wrong.append((odds, line))
    return [line for _, line in sorted(wrong, key=lambda each: -each[0])[:_MOST]]


def hits(models: LocalModels, writer: Writer) -> list[tuple[str, int, float]]:
    tags = models.tagger.tag_tokens(
        [(section.title, [line.tokens for line in section.lines]) for section in writer.sections]
    )
    return [
        (section.note, line.span[0], round(odds, 2))
        for section, its_tags in zip(writer.sections, tags, strict=True)
        for line, tagged in zip(section.lines, its_tags, strict=True)
        if (odds := max(tagged.odds["new"], tagged.odds["old"])) >= _LEAST_ODDS
    ]
