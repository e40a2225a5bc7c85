"""Train the judge: how a later view relates to an earlier one, if at all."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from memory_garden.models.local.catalogue import JUDGE, RELATIONS
from training import corpus
from training.corpus import VIEWS, Marked, Subject
from training.encoder import Encoder, batches_by_length, fit, in_length_order
from training.subjects import Neighbourhood

STEPS = 2500
RATE = 5e-4
PAIRS_PER_STEP = 16
VALIDATION_PAIRS = 500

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


class Judge(Encoder):
    def __init__(self) -> None:
        """The head starts from the base model's: entailment, neutral and contradiction."""
        super().__init__(JUDGE, first_adapted=2)
        self.pooler = nn.Linear(self.width, self.width).requires_grad_(False)
        for kind, values in self.pooler.named_parameters():
            values.copy_(torch.from_numpy(self.checkpoint.read(f"pooler.dense.{kind}")))
        mixtures = torch.tensor([[0, 1, 0], [1, 0, 0], [0.6, 0.4, 0], [0, 0, 1], [0.3, 0.4, 0.3], [0, 0.4, 0.6]])
        self.head = nn.Linear(self.width, len(RELATIONS))
        self.head.weight.data = 0.5 * mixtures @ torch.from_numpy(self.checkpoint.read("classifier.weight"))

    def forward(self, rows: Sequence[Sequence[int]]) -> Tensor:
        return self.head(functional.gelu(self.pooler(self.states(rows)[:, 0]), approximate="tanh"))

    def tokens(self, pair: Pair) -> list[int]:
        return self.layout.pair(pair.earlier, pair.later)


def train(out: Path) -> None:
    known, held_out = (Neighbourhood(corpus.load(side).subjects) for side in (False, True))
    validation = [pair for pair, _ in zip(pairs(held_out), range(VALIDATION_PAIRS), strict=False)]
    model = Judge()
    batches = batches_by_length(pairs(known), lambda pair: len(model.tokens(pair)), PAIRS_PER_STEP)
    losses = (_loss(model([model.tokens(pair) for pair in batch]), batch) for batch in batches)
    fit(model, losses, STEPS, RATE, lambda: validate(model, validation), out)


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


def _texts(subject: Subject, kind: str) -> list[Marked]:
    told = [text for text in subject.of("changed") if text.part("former") and text.part("instead")]
    match kind:
        case "name":
            return [Marked(subject.name)]
        case "view":
            return subject.of(*VIEWS, "changed")
        case "former":
            return [Marked(text.part("former")) for text in told]
        case "changed":
            return told + [Marked(text.part("instead")) for text in told]
    return subject.of(kind)


def _worded(text: Marked) -> str:
    return (text.core if random.random() < 0.6 else text.sentences).rstrip("。.")


def _loss(logits: Tensor, batch: Sequence[Pair]) -> Tensor:
    targets = torch.tensor([[pair.relation.get(name, 0.0) for name in RELATIONS] for pair in batch])
    chances = logits.log_softmax(1)
    return -torch.where(targets.sum(1) > 0, (targets * chances).sum(1), chances[:, 1:].logsumexp(1)).mean()


def validate(model: Judge, validation: Sequence[Pair]) -> dict[str, float]:
    logits = in_length_order(model, [model.tokens(pair) for pair in validation])
    chances = logits.softmax(1)
    related = torch.tensor([pair.relation is not UNRELATED for pair in validation])
    sure = torch.tensor([pair.relation in (DRIFT, CHANGE) for pair in validation])
    changed = torch.tensor([pair.relation is CHANGE for pair in validation])
    return {
        "held_out_loss": _loss(logits, validation).item(),
        "related": ((chances[:, 0] < 0.5) == related).float().mean().item(),
        "side": ((chances[:, 3] > chances[:, 1:3].sum(1)) == changed)[sure].float().mean().item(),
    }
