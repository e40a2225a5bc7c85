"""Pairs of texts from the invented subjects, with how the later relates to the earlier, if at all."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from memory_garden.models.local import LocalModels
from training import invented
from training.invented import Subject
from training.marks import marked_lines

NEAR_SUBJECTS, TWIN_LIKENESS = 12, 0.7

DRIFT, CHANGE = {"wording_drift": 0.85, "deepening": 0.15}, {"true_change": 1.0}
HALF_WAY = {"true_change": 0.55, "wording_drift": 0.2, "deepening": 0.1, "parallel_stance": 0.15}
ON_SUBJECT: dict[str, float] = {}  # Any relation but "unrelated" is right.
UNRELATED = {"unrelated": 1.0}
# How often to draw it, the earlier text's kind, the later text's kind, and their relation.
PAIRINGS = (
    (15, "a", "b", CHANGE),
    (15, "b", "a", CHANGE),
    (1.5, "deeper", "b", CHANGE),
    (1.5, "b", "deeper", CHANGE),
    (2, "a", "changed", CHANGE),
    (1, "former", "b", CHANGE),
    (1, "b", "parallel", {"true_change": 0.8, "parallel_stance": 0.2}),
    (1, "a", "middle", HALF_WAY),
    (1, "middle", "b", HALF_WAY),
    (11, "a", "a", DRIFT),
    (11, "b", "b", DRIFT),
    (2, "deeper", "a", DRIFT),
    (2, "a", "former", DRIFT),
    (2, "changed", "b", DRIFT),
    (1, "parallel", "a", DRIFT),
    (5, "a", "deeper", {"deepening": 0.85, "wording_drift": 0.15}),
    (3.5, "a", "parallel", {"parallel_stance": 1.0}),
    (3.5, "contextual", "contextual", {"contextual_stance": 1.0}),
    (1, "a", "event", UNRELATED),
    (1, "event", "b", UNRELATED),
    (4, "question", "view", ON_SUBJECT),
    (1, "name", "view", ON_SUBJECT),
)
UNRELATED_SHARE = 0.36


@dataclass(frozen=True)
class Pair:
    earlier: str
    later: str
    relation: dict[str, float]


class Neighbourhood:
    """Which subjects are near. Twins, one subject written twice, must not be negatives."""

    def __init__(self, subjects: Sequence[Subject], models: LocalModels) -> None:
        self.subjects, self._rows = subjects, {subject: row for row, subject in enumerate(subjects)}
        vectors = models.subjects.encode([f"{s.name}. {invented.view_text(s.of('a')[0])}" for s in subjects])
        self._likeness = vectors @ vectors.T
        self.siblings = {s: [o for o in subjects if o.field == s.field and o is not s] for s in subjects}
        self.near = {subject: list(islice(self._by_likeness(subject), NEAR_SUBJECTS)) for subject in subjects}

    def twins(self, one: Subject, other: Subject) -> bool:
        return one.field != other.field and self._likeness[self._rows[one], self._rows[other]] > TWIN_LIKENESS

    def _by_likeness(self, subject: Subject) -> Iterator[Subject]:
        ranked = (self.subjects[row] for row in np.argsort(-self._likeness[self._rows[subject]]))
        return (o for o in ranked if o.lang == subject.lang and o is not subject and not self.twins(subject, o))


def pairs(neighbourhood: Neighbourhood) -> Iterator[Pair]:
    """Unrelated pairs are drawn in the same styles as related ones, so that style says nothing."""
    having = {
        kind: [subject for subject in neighbourhood.subjects if _texts(subject, kind)]
        for pairing in PAIRINGS
        for kind in pairing[1:3]
    }
    while True:
        _, first, second, relation = random.choices(PAIRINGS, [pairing[0] for pairing in PAIRINGS])[0]
        subject = other = random.choice(min(having[first], having[second], key=len))
        if random.random() < UNRELATED_SHARE:
            other, relation = _stranger(subject, neighbourhood), UNRELATED
        if not (_texts(subject, first) and _texts(other, second)):
            continue
        earlier, later = random.choice(_texts(subject, first)), random.choice(_texts(other, second))
        if earlier != later:
            yield Pair(_worded(earlier), _worded(later), relation)


def _stranger(subject: Subject, neighbourhood: Neighbourhood) -> Subject:
    draw = random.random()
    if draw < 0.3 and neighbourhood.siblings[subject]:
        return random.choice(neighbourhood.siblings[subject])
    if draw < 0.75 and neighbourhood.near[subject]:
        return random.choice(neighbourhood.near[subject])
    while True:
        other = random.choice(neighbourhood.subjects)
        if other.lang == subject.lang and other is not subject and not neighbourhood.twins(subject, other):
            return other


def _texts(subject: Subject, kind: str) -> list[str]:
    told = [text for text in subject.of("changed") if "⟪" in text]
    match kind:
        case "name":
            return [subject.name]
        case "view":
            return subject.of("a", "b", "middle", "deeper", "parallel", "contextual", "changed")
        case "former":
            return [part for text in told for part in re.findall("⟪.*?⟫", text)]
        case "changed":
            return told + [part for text in told for part in re.findall("⟨.*?⟩", text)]
    return subject.of(kind)


def _worded(text: str) -> str:
    """From the first mark to the last, or the whole sentences that hold them."""
    core, lines = re.search("[⟦⟪⟨].*[⟧⟫⟩]", text), marked_lines(text)
    if core and random.random() < 0.6:
        lines = marked_lines(core[0])
    return " ".join([line.text for line in lines if line.marks] or [text]).rstrip("。.")
