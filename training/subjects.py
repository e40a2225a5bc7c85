"""Train the subject encoder: views on one subject lie together, whichever side they take."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from memory_garden.models.local.catalogue import SUBJECTS
from training import corpus
from training.corpus import VIEWS, Subject
from training.encoder import Encoder, fit, in_length_order

STEPS = 300
RATE = 1e-3
KEPT_SHARE = 0.65  # Of the adapter. Stopping short of it keeps more of what the base model knew.
SUBJECTS_PER_STEP = 32
TEMPERATURE = 0.06
TWIN_LIKENESS = 0.47
CHINESE_SHARE = 0.6  # The base model is weaker there.


class SubjectEncoder(Encoder):
    def __init__(self) -> None:
        super().__init__(SUBJECTS, first_adapted=3)
        self.centre = nn.Parameter(torch.zeros(self.width))

    def first_tokens(self, texts: Sequence[str]) -> Tensor:
        return in_length_order(lambda batch: self.states(batch)[:, 0], [self.layout.single(text) for text in texts])

    @torch.no_grad()
    def centre_on(self, subjects: Sequence[Subject]) -> None:
        self.centre.copy_(self.eval().first_tokens([subject.of("b")[0].core for subject in subjects[::5]]).mean(0))

    def forward(self, texts: Sequence[str]) -> Tensor:
        return functional.normalize(self.first_tokens(texts) - self.centre)


class Neighbourhood:
    """Which subjects are near, by the stock encoder. Twins, one subject written twice, must not be negatives."""

    def __init__(self, subjects: Sequence[Subject], model: SubjectEncoder | None = None) -> None:
        with torch.no_grad():
            vectors = (model or SubjectEncoder()).eval().first_tokens([_summary(subject) for subject in subjects])
        for lang in ("en", "zh"):
            rows = torch.tensor([subject.lang == lang for subject in subjects])
            vectors[rows] -= vectors[rows].mean(0)
        vectors = functional.normalize(vectors)
        self.subjects = list(subjects)
        self._rows = {subject: row for row, subject in enumerate(subjects)}
        self._likeness = (vectors @ vectors.T).numpy()
        self.near = {subject: self._nearest(subject) for subject in subjects}
        self.siblings = {s: [o for o in subjects if o.field == s.field and o is not s] for s in subjects}

    def twins(self, one: Subject, other: Subject) -> bool:
        return one.field != other.field and self._likeness[self._rows[one], self._rows[other]] > TWIN_LIKENESS

    def _nearest(self, subject: Subject) -> list[Subject]:
        ranked = (self.subjects[row] for row in (-self._likeness[self._rows[subject]]).argsort()[:60])
        return [o for o in ranked if o.lang == subject.lang and o is not subject and not self.twins(subject, o)][:12]


def _summary(subject: Subject) -> str:
    return f"{subject.name}: {subject.of('a')[0].core}"


def train(out: Path) -> None:
    model, subjects = SubjectEncoder(), corpus.load(held_out=False).subjects
    neighbourhood = Neighbourhood(subjects, model)
    model.centre_on(subjects)
    fit(model, _losses(model, neighbourhood), STEPS, RATE, lambda: validate(model), out)
    finish(model, subjects, out)


@torch.no_grad()
def finish(model: SubjectEncoder, subjects: Sequence[Subject], out: Path) -> None:
    for name, values in model.adapters.items():
        if name.endswith("widen"):
            values *= KEPT_SHARE
    model.centre_on(subjects)
    model.save(out)


def _losses(model: SubjectEncoder, neighbourhood: Neighbourhood) -> Iterator[Tensor]:
    while True:
        batch = _batch(neighbourhood)
        vectors = model([text for subject in batch for text in _three_texts(subject)])
        owner = torch.arange(len(batch)).repeat_interleave(3)
        same = owner[:, None] == owner
        twins = torch.tensor([[bool(neighbourhood.twins(a, b)) for b in batch] for a in batch])[owner][:, owner]
        logits = vectors @ vectors.T / TEMPERATURE
        rivals = logits.masked_fill(same | twins, -1e4).logsumexp(1, keepdim=True)
        yield functional.softplus(rivals - logits)[same & ~torch.eye(len(owner), dtype=torch.bool)].mean()


def _batch(neighbourhood: Neighbourhood) -> list[Subject]:
    """Clusters of near subjects, mostly in one language."""
    batch: dict[Subject, None] = {}
    lang = "zh" if random.random() < CHINESE_SHARE else "en"
    while len(batch) < SUBJECTS_PER_STEP:
        seed = random.choice(neighbourhood.subjects)
        if seed.lang == lang:
            near = neighbourhood.siblings[seed] + neighbourhood.near[seed][:6]
            batch |= dict.fromkeys([seed, *random.sample(near, min(3, len(near)))])
    return list(batch)[:SUBJECTS_PER_STEP]


def _three_texts(subject: Subject) -> list[str]:
    """One view from each side, and something else on the subject."""
    sides = [random.choice(subject.of(side)) for side in "ab"]
    others = [*subject.of(*VIEWS[2:], "changed", "reported", "event", "question", "question")]
    third = random.choice(others) if random.random() < 0.8 else corpus.Marked(subject.name)
    return [text.core if random.random() < 0.6 else text.sentences for text in (*sides, third)]


def validate(model: SubjectEncoder) -> dict[str, float]:
    """How often a held-out view's nearest opposite view, in its language, is on its own subject."""
    figures = {}
    for lang in ("en", "zh"):
        subjects = [subject for subject in corpus.load(held_out=True).subjects if subject.lang == lang]
        a, b = (model([text.core for subject in subjects for text in subject.of(side)[:3]]) for side in "ab")
        owner = torch.tensor([row for row, subject in enumerate(subjects) for _ in subject.of("a")[:3]])
        figures[f"nearest_{lang}"] = (owner[(a @ b.T).argmax(1)] == owner).float().mean().item()
    return figures
