"""Train the judge on the invented subjects: how a later view relates to an earlier one, if at all."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import RELATIONS
from memory_garden.models.local.inputs import pair as tokens_of
from memory_garden.models.local.network import deberta_tokenizer
from training import invented
from training.invented import Subject
from training.judge_network import Judge
from training.marks import marked_lines

STEPS, RATE, WARM_UP = 2500, 5e-4, 0.06
PAIRS_PER_STEP, POOLED_STEPS = 16, 12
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


def train(models: LocalModels, out: Path, steps: int = STEPS) -> None:
    model, tokenizer = Judge(), deberta_tokenizer(models.cache)
    optimiser = torch.optim.AdamW(model.parameters(), RATE, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(1, (step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps))
    )
    drawn = pairs(Neighbourhood(invented.subjects(held_out=False), models))
    for step, batch in enumerate(islice(_batches(drawn), steps), 1):
        loss = _loss(model([tokens_of(tokenizer, pair.earlier, pair.later) for pair in batch]), batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        if step % 100 == 0 or step == steps:
            print(f"judge {step}/{steps}: loss {loss.item():.3f}", flush=True)
    model.save(out)


def _batches(drawn: Iterator[Pair]) -> Iterator[list[Pair]]:
    """Of like length, so that little goes into padding."""
    while True:
        pool = sorted(
            islice(drawn, PAIRS_PER_STEP * POOLED_STEPS), key=lambda pair: len((pair.earlier + pair.later).encode())
        )
        for batch in random.sample(range(POOLED_STEPS), POOLED_STEPS):
            yield pool[batch * PAIRS_PER_STEP : (batch + 1) * PAIRS_PER_STEP]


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


def _loss(logits: Tensor, batch: Sequence[Pair]) -> Tensor:
    targets = torch.tensor([[pair.relation.get(name, 0.0) for name in RELATIONS] for pair in batch])
    chances = logits.log_softmax(1)
    return -torch.where(targets.sum(1) > 0, (targets * chances).sum(1), chances[:, 1:].logsumexp(1)).mean()
