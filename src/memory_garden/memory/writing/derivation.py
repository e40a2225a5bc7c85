"""From one signal to linked cards. Each piece keeps the signal's own words, and is asked each layer's question in turn."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from memory_garden.memory.cards import cues
from memory_garden.memory.records import Layer, LinkType, Signal
from memory_garden.text.sentences import Span, sentence_spans, trimmed
from memory_garden.text.terms import terms

REVIEWED_LAYERS = ("rule", "knowledge")  # From an agent, these wait for review.

_LINKS: dict[tuple[Layer, Layer], LinkType] = {
    ("rule", "memory"): "derived_from",
    ("rule", "evidence"): "derived_from",
    ("skill", "memory"): "derived_from",
    ("knowledge", "memory"): "derived_from",
    ("knowledge", "rule"): "explains",
    ("knowledge", "skill"): "explains",
    ("rule", "skill"): "constrains",
    ("memory", "evidence"): "provenance",
    ("knowledge", "evidence"): "provenance",
    ("skill", "evidence"): "provenance",
}
_NEAR = 3  # Pieces further apart in a long signal are seldom about each other.
_FEWEST_TERMS = 2
_FEWEST_ORDERS = 3  # In a row, they are a procedure.


@dataclass(frozen=True, slots=True)
class Piece:
    layer: Layer
    text: str
    applies_when: str | None = None
    said: str | None = None


def derive(signal: str) -> list[Piece]:
    text = cues.REQUEST.sub("", signal).strip() or signal
    parts: list[tuple[Layer, Span]] = []
    for layer, span in _layered(text):
        previous = parts[-1][0] if parts else None
        if (layer == previous and layer != "rule") or (previous and cues.CONTINUES.match(text[slice(*span)])):
            parts[-1] = parts[-1][0], (parts[-1][1][0], span[1])
        else:
            parts.append((layer, span))
    pieces: list[Piece] = []
    for layer, span in parts:
        words = text[slice(*span)]
        # "Never do that again" names no action, so it applies to whatever came before it.
        leans_back = layer == "rule" and pieces and cues.POINTS_BACK.search(words)
        pieces.append(Piece(layer, words, pieces[-1].text if leans_back else None))
    return pieces


def proposed_pieces(signal: Signal, said: str | None = None) -> list[Piece]:
    """An agent's layer is a proposal, and cannot get a rule past review."""
    pieces = derive(signal.text)
    hides_a_rule = signal.layer not in REVIEWED_LAYERS and any(piece.layer == "rule" for piece in pieces)
    if signal.layer and not hides_a_rule and (signal.layer != "knowledge" or is_knowledge(signal.text)):
        pieces = [Piece(signal.layer, signal.text)]
    return [replace(piece, said=said) for piece in pieces]


def links_between(pieces: Sequence[Piece]) -> Iterator[tuple[int, int, LinkType]]:
    for source, piece in enumerate(pieces):
        for target in range(max(0, source - _NEAR), min(len(pieces), source + _NEAR + 1)):
            if kind := _LINKS.get((piece.layer, pieces[target].layer)):
                yield source, target, kind


def layer_of(sentence: str) -> Layer:
    if cues.QUESTION.search(sentence):
        return "memory"
    sentence = sentence[: cues.LONGEST_READ]
    if _is_procedure(sentence):
        return "skill"
    if cues.RULE.search(sentence):
        return "rule"
    if cues.INSIGHT.search(sentence) and is_knowledge(sentence):
        return "knowledge"
    return demoted(sentence)


def is_knowledge(text: str) -> bool:
    """Both unknown to a general model, for which naming something particular stands in, and reusable."""
    return bool(cues.PARTICULAR.search(text)) and not cues.PERSONAL.match(text) and not _is_one_run(text)


def demoted(text: str) -> Layer:
    return "evidence" if _is_one_run(text) else "memory"


def _is_one_run(text: str) -> bool:
    return bool(cues.READOUT.search(text) or (cues.ONE_OCCASION.search(text) and cues.OUTCOME.search(text)))


def _is_procedure(text: str) -> bool:
    if _numbered_steps(text):
        return True
    if cues.HOW_TO.search(text) and len(cues.STEP_BREAK.findall(text)) >= 2:
        return True
    ordered, commands = len(cues.SEQUENCE.findall(text)), len(cues.COMMAND.findall(text))
    if _is_one_run(text) or (cues.RULE.search(text) and ordered < 3):
        return False
    return (ordered >= 2 and (commands > 0 or not text.isascii())) or (ordered > 0 and commands >= 2) or commands >= 3


def _numbered_steps(text: str) -> range:
    """From the first step's number to just past the last one's. A sentence that ends in "room 1." starts no list."""
    first = cues.FIRST_ITEM.search(text)
    later = list(cues.LIST_ITEM.finditer(text, first.end())) if first else []
    return range(first.start(1), later[-1].end() + 1) if first and later else range(0)


def _layered(text: str) -> Iterator[tuple[Layer, Span]]:
    layered = [(layer_of(text[slice(*span)]), span) for span in _units(text)]
    for orders, run in groupby(
        layered, lambda unit: unit[0] == "memory" and bool(cues.COMMAND.match(text[slice(*unit[1])]))
    ):
        units = list(run)
        for layer, span in units:
            if orders and len(units) >= _FEWEST_ORDERS:
                yield "skill", span
            else:
                yield from (_reason_and_rule(text, span) if layer == "rule" else None) or [(layer, span)]


def _units(text: str) -> list[Span]:
    """Sentences, except that the steps of one procedure stay together with the line that introduces them."""
    steps = _numbered_steps(text)
    units: list[Span] = []
    for start, end in _sentences(text):
        before = text[slice(*units[-1])] if units else ""
        if before and (
            (start in steps and units[-1][1] > steps.start)
            or before.endswith((":", "："))
            or cues.NEXT_STEP.match(text[start:end])
            or (
                cues.HOW_TO.search(before)
                and cues.COMMAND.match(text[start:end])
                and not cues.RULE.search(text[start:end])
            )
        ):
            units[-1] = units[-1][0], end
        else:
            units.append((start, end))
    return units


def _sentences(text: str) -> Iterator[Span]:
    """A line break ends a sentence too, unless the next line goes on in lower case."""
    for start, end in sentence_spans(text):
        for cut in cues.NEW_LINE.finditer(text, start, end):
            yield start, cut.start()
            start = cut.end()
        yield start, end


def _reason_and_rule(text: str, span: Span) -> list[tuple[Layer, Span]] | None:
    """One sentence can hold both: "the disk is small, so never log there"."""
    cut = cues.CONSEQUENCE.search(text, *span) or cues.CAUSE.search(text, *span)
    if not cut:
        return None
    halves = [trimmed(text, (span[0], cut.start())), trimmed(text, (cut.end(), span[1]))]
    layered = [(layer_of(text[slice(*half)]), half) for half in halves]
    whole = all(len(terms(text[slice(*half)])) >= _FEWEST_TERMS for half in halves)
    one_rule = [layer for layer, _ in layered].count("rule") == 1
    return layered if whole and one_rule and not cues.CONTINUES.match(text[slice(*halves[1])]) else None
