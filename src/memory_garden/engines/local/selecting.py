"""From the selector's tags to the views on a subject: better chances for the known ones, and those that it adds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from memory_garden.engines.local import marking, told
from memory_garden.engines.local.calibration import Calibration, log_odds
from memory_garden.engines.local.excerpts import ReadSection
from memory_garden.engines.local.statements import is_reported
from memory_garden.engines.protocol import Mark, Matches, View
from memory_garden.engines.rules.cues import REPORTED
from memory_garden.text.sentences import without_stray_marks

_USUAL_MATCH = 0.1  # What `match` gives a statement that it was not asked about, but which stands by a likely one.
_FEW_STATEMENTS = 5  # A note of which fewer were read counts mostly as the others do.
_LEAST_TOLD, _LEAST_STRENGTH = 0.12, 0.35
_LEAST_ON = 0.2  # Where a sentence is hardly on the subject, its chance of being a view of it says nothing.


class ReadView(NamedTuple):
    """A view in what was read: its statements there, and its chance of being on the subject before that."""

    view: View
    statements: Sequence[int]
    before: float


def reconsidered(calibration: Calibration, matches: Matches, read: Sequence[ReadSection]) -> Matches:
    notes = fit_of_notes(read)
    return {
        each.view: calibration.answers(answer_signals(section, each, notes))
        for section, known in known_in(matches, read)
        for each in views_read(calibration, section, known)
    }


def known_in(matches: Matches, read: Sequence[ReadSection]) -> Iterator[tuple[ReadSection, list[ReadView]]]:
    by_passage = defaultdict(list)
    for view in matches:
        by_passage[view.passage.id].append(view)
    for each in read:
        views = (view for passage in each.section for view in by_passage[passage.id])
        found = (ReadView(view, [i for i in each.under(view) if i in each.seen], matches[view]) for view in views)
        yield each, [one for one in found if one.statements]


def fit_of_notes(read: Sequence[ReadSection]) -> dict[str, float]:
    """How far each note's log-odds of being on the subject lie above the usual. A post on it fits all through."""
    by_note = defaultdict[str, list[float]](list)
    for each in read:
        by_note[each.section[0].note_id] += [each.statements[index].tags.odds["on"] for index in each.seen]
    usual = fmean([odds for note in by_note.values() for odds in note] or [0.0])
    return {id_: sum(odds - usual for odds in note) / (len(note) + _FEW_STATEMENTS) for id_, note in by_note.items()}


def answer_signals(read: ReadSection, found: ReadView, notes: Mapping[str, float]) -> Mapping[str, float]:
    return {
        "before": log_odds(found.before),
        **{tag: max(read.statements[index].tags.odds[tag] for index in found.statements) for tag in ("on", "view")},
        "its_note": notes[found.view.passage.note_id],
    }


def views_read(calibration: Calibration, read: ReadSection, known: Sequence[ReadView]) -> Iterator[ReadView]:
    """Each statement that was read is in one of them."""
    taken: set[int] = set()
    for claim in told.claims(read.statements):
        if (sureness := calibration.told_on_the_subject(claim.signals)) >= _LEAST_TOLD:
            change = _told_change(read, claim, sureness, known)
            taken.update(change.statements)
            yield change
    for each in (*known, *_statements(read)):
        if taken.isdisjoint(each.statements):
            taken.update(each.statements)
            yield each._replace(view=replace(each.view, mark=_marked(read, each)))


def _told_change(read: ReadSection, claim: told.Claim, sureness: float, known: Sequence[ReadView]) -> ReadView:
    """The first reading keeps its own quotes where it had both parts, as `discover` shows them."""
    same = next((each for each in known if claim.statements[0] in each.statements), None)
    if same and same.view.former:
        return same._replace(view=replace(same.view, mark=replace(same.view.mark, declared=sureness)))
    mark = marking.told_change(read.section, read.statements, claim, sureness).mark
    view = View.in_section(read.section, claim.new.passage, replace(mark, strength=max(mark.strength, _LEAST_STRENGTH)))
    return ReadView(view, [i for i in read.under(view) if i in read.seen], same.before if same else _USUAL_MATCH)


def _statements(read: ReadSection) -> Iterator[ReadView]:
    for index in sorted(read.seen):
        statement = read.statements[index]
        passage = read.section[statement.passage]
        span = without_stray_marks(passage.text, statement.span)
        yield ReadView(View(passage, Mark(span, "", "", 0.0)), [index], _USUAL_MATCH)


def _marked(read: ReadSection, found: ReadView) -> Mark:
    """A sentence that the tagger passed over, such as one on a habit, may still show a view of this subject."""
    mark, statement = found.view.mark, read.statements[found.statements[-1]]
    strength = min(1.0, statement.chance("view") / max(statement.chance("on"), _LEAST_ON))
    is_own = not (is_reported(statement.words) or REPORTED.search(statement.words))
    is_new_view = not mark.strength and strength >= _LEAST_STRENGTH and is_own
    return replace(mark, strength=strength if is_new_view else mark.strength, declared=0.0)
