"""The judge reads again the few places where the tagger saw a told change. It is the better reader, and far dearer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from memory_garden.engines.local import told
from memory_garden.engines.local.tagging import TaggedStatement
from memory_garden.engines.protocol import Section
from memory_garden.models.local import LocalModels

WORTH_REREADING = 0.04  # The tagger's chance of a new view.
_JUDGE_SHARE = 0.55


def reread(
    models: LocalModels, sections: Sequence[Section], tagged: Sequence[Sequence[TaggedStatement]]
) -> list[list[TaggedStatement]]:
    """The same statements, with the two networks' tags blended where both read them."""
    places = [(row, index) for row, statements in enumerate(tagged) for index in likely_new_views(statements)]
    asked = [(sections[row][0].about, [each.words for each in tagged[row]], index) for row, index in places]
    result = list(map(list, tagged))
    # Where two excerpts overlap, that of the likelier change counts.
    for (row, _), read in reversed(list(zip(places, models.judge.reread(asked) if asked else (), strict=True))):
        for index, odds in read.odds.items():
            result[row][index] = replace(_blended(tagged[row][index], odds), subject=read.subject)
    return result


def likely_new_views(statements: Sequence[TaggedStatement]) -> list[int]:
    found = (claim.statements[0] for claim in told.claims(statements))
    return [index for index in found if statements[index].chance("new") >= WORTH_REREADING]


def _blended(statement: TaggedStatement, judged: Mapping[str, float]) -> TaggedStatement:
    odds = statement.tags.odds
    blend = {tag: _JUDGE_SHARE * judged[tag] + (1 - _JUDGE_SHARE) * odds[tag] for tag in judged}
    return replace(statement, tags=statement.tags._replace(odds={**odds, **blend}))
