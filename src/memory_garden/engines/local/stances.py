"""From the tagger's chances for each clause to the spans that are worth quoting."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from memory_garden.records import LONGEST_QUOTE
from memory_garden.text.likeness import units
from memory_garden.text.normal import is_chinese, plain
from memory_garden.text.sentences import Span, clause_spans, sentence_spans, trimmed

LEAST_STRENGTH = 0.3
_FEWEST_UNITS = 3
_JOINS = 0.03  # A doubtful clause beside a view is often its subject or its condition.
_TOLD = 0.4
_CONTEXT_CHARACTERS = 120
_SENTENCES_BETWEEN_PARTS = 3
_QUESTION = re.compile(r"[?？][\W_]*$")
_LEANS_BACK = re.compile(
    r"(?:(?:but|and|so),? )?(?:it|they|that|this|these|those)(?:['’]\w+| (?:is|are|was|were))\b", re.I
)
_LACKS_SUBJECT = re.compile("[是才就比也都却更还又只]|[真总不倒]是|胜过|不如|简直|纯属|根本|其实|反而|等于|[这那]才")


@dataclass(frozen=True, slots=True)
class Clause:
    span: Span
    sentence: Span
    previous: int  # Where the sentence before begins.
    view: float = 0.0
    former: float = 0.0
    declared: float = 0.0


@dataclass(frozen=True, slots=True)
class Found:
    span: Span
    strength: float
    declared: float = 0.0
    former: Span | None = None


def clauses_of(text: str) -> list[Clause]:
    """None for a passage too short to hold a view."""
    if len(units(text[:LONGEST_QUOTE])) < _FEWEST_UNITS:
        return []
    sentences = sentence_spans(text)
    return [
        Clause(span, sentence, before[0])
        for before, sentence in pairwise(sentences[:1] + sentences)
        for span in clause_spans(text, sentence)
    ]


def find(text: str, clauses: Sequence[Clause]) -> list[Found]:
    sentences = [
        list(sentence)
        for span, sentence in groupby(clauses, lambda clause: clause.sentence)
        if not _QUESTION.search(text, *span)
    ]
    views = [run for sentence in sentences for run in _view_runs(text, sentence)]
    found = []
    for former in (run for sentence in sentences for run in _runs(sentence, _is_former)):
        if successor := _successor(former, views, clauses):
            views.remove(successor)
            found.append(_told_change(text, former, successor))
    for run in views:
        strength, declared = max(clause.view for clause in run), max(clause.view * clause.declared for clause in run)
        found.append(Found(_readable(text, run), strength, declared if declared >= _TOLD else 0.0))
    return sorted(_apart([each for each in found if _is_quotable(text, each)]), key=lambda each: each.span)


def wording(text: str, span: Span, former: Span | None = None) -> str:
    """What the models read of a stance: both parts of a told change, without markup."""
    return " ".join(plain(text[slice(*part)]) for part in sorted(filter(None, (former, span)))).rstrip("。.")


def surroundings(text: str, span: Span) -> str:
    """The stance with what leads up to it, which often names a subject that the stance only points at."""
    reach = _CONTEXT_CHARACTERS // (3 if is_chinese(text[slice(*span)]) else 1)
    before, after = text[max(0, span[0] - reach) : span[0]], text[span[1] : span[1] + reach // 3]
    return plain(before + text[slice(*span)] + after)


def _is_former(clause: Clause) -> bool:
    return clause.former >= _TOLD and clause.view <= min(clause.former, 0.5)


def _runs(sentence: Sequence[Clause], chosen: Callable[[Clause], bool]) -> list[list[Clause]]:
    return [list(run) for is_chosen, run in groupby(sentence, chosen) if is_chosen]


def _view_runs(text: str, sentence: Sequence[Clause]) -> Iterator[list[Clause]]:
    """Neighbouring clauses that carry a view. A Chinese predicate takes along the clause that is its subject."""
    for run in _runs(sentence, lambda clause: clause.view >= _JOINS and not _is_former(clause)):
        if max(clause.view for clause in run) >= LEAST_STRENGTH:
            first = sentence.index(run[0])
            if first and _LACKS_SUBJECT.match(text, run[0].span[0]) and not _is_former(sentence[first - 1]):
                run.insert(0, sentence[first - 1])
            yield run


def _apart(found: Sequence[Found]) -> list[Found]:
    """Of stances that share their words, the told change or else the strongest."""
    kept: list[Found] = []
    for each in sorted(found, key=lambda each: (each.former is None, -each.strength)):
        taken = (span for other in kept for span in (other.span, other.former) if span)
        if not any(start < each.span[1] and each.span[0] < end for start, end in taken):
            kept.append(each)
    return kept


def _successor(former: list[Clause], views: list[list[Clause]], clauses: Sequence[Clause]) -> list[Clause] | None:
    """The view that took a former view's place: the one nearby that most reads as part of a change."""
    sentences = list(dict.fromkeys(clause.sentence for clause in clauses))

    def fit(run: list[Clause]) -> float:
        distance = abs(sentences.index(run[0].sentence) - sentences.index(former[0].sentence))
        return 0.0 if distance > _SENTENCES_BETWEEN_PARTS else max(clause.declared for clause in run) * 0.9**distance

    return max((run for run in views if fit(run) >= _TOLD / 2), key=fit, default=None)


def _told_change(text: str, former: list[Clause], instead: list[Clause]) -> Found:
    apart = former[0].sentence != instead[0].sentence
    old, new = (_sentence_or_clauses(text, run) if apart else _extent(text, run) for run in (former, instead))
    sureness = max(clause.former for clause in former) * max(clause.declared for clause in instead)
    return Found(new, max(clause.view for clause in instead), sureness**0.5, old)


def _readable(text: str, run: list[Clause]) -> Span:
    """The view, with the sentence before it when it opens with a pronoun that points there."""
    start, end = _sentence_or_clauses(text, run)
    if _LEANS_BACK.match(text, start) and end - run[0].previous <= LONGEST_QUOTE * 2 // 3:
        return min(start, run[0].previous), end
    return start, end


def _sentence_or_clauses(text: str, run: list[Clause]) -> Span:
    """An English sentence keeps to one matter. A Chinese one is often a long chain of them."""
    start, end = run[0].sentence
    return (start, end) if end - start <= LONGEST_QUOTE and not is_chinese(text[start:end]) else _extent(text, run)


def _extent(text: str, run: list[Clause]) -> Span:
    start = run[0].span[0]
    end = max((clause.span[1] for clause in run if clause.span[1] - start <= LONGEST_QUOTE), default=start)
    return trimmed(text, (start, end))


def _is_quotable(text: str, found: Found) -> bool:
    whole = found.span[0] < found.span[1] and (not found.former or found.former[0] < found.former[1])
    return whole and len(units(wording(text, found.span, found.former))) >= _FEWEST_UNITS
