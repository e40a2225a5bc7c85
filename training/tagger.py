"""Train the tagger: which clauses of a passage hold a view, a former view, or part of a self-declared change.

Passages are put together afresh from views and other sentences, so that position and company give nothing away.
"""

import json
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from memory_garden.models.local.catalogue import CLAUSE_TAGS, TAGGER
from memory_garden.models.local.inputs import Window
from memory_garden.text.sentences import Span, clause_spans
from training import corpus
from training.corpus import NOT_VIEWS, VIEWS, Corpus, Marked, Subject
from training.encoder import Encoder, batches_by_length, fit

STEPS = 1100
RATE = 8e-4
PASSAGES_PER_STEP = 10
PROSE_SHARE = 0.6
BLOG_REPEATS = 2  # These paragraphs are the nearest to real writing, and there are few.
UNKNOWN = math.nan
ATTRIBUTIONS = json.loads((corpus.DATA / "attributions.json").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Clause:
    text: str
    tags: tuple[float, float, float]  # As in CLAUSE_TAGS.
    bag: tuple[str, str] | None = None  # A text and a tag: some clause of that text has the tag.


@dataclass(frozen=True)
class Example:
    window: Window
    clauses: Sequence[Clause]


class Tagger(Encoder):
    def __init__(self) -> None:
        super().__init__(TAGGER, first_adapted=1)
        self.head = nn.Linear(self.width, len(CLAUSE_TAGS))
        self.head.bias.data = torch.tensor([-1.0, -3.0, -2.5])

    def forward(self, windows: Sequence[Window]) -> Tensor:
        logits = self.head(self.states([window.tokens for window in windows]))
        return torch.stack([logits[row, a:b].mean(0) for row, window in enumerate(windows) for a, b in window.clauses])

    def examples(self, clauses: Sequence[Clause]) -> Iterator[Example]:
        for window in self.layout.windows([clause.text for clause in clauses]):
            yield Example(window, clauses[: len(window.clauses)])
            clauses = clauses[len(window.clauses) :]


def train(out: Path) -> None:
    model = Tagger()
    examples = (example for passage in passages(corpus.load(held_out=False)) for example in model.examples(passage))
    batches = batches_by_length(examples, lambda example: len(example.window.tokens), PASSAGES_PER_STEP)
    fit(model, (_loss(model, batch) for batch in batches), STEPS, RATE, lambda: validate(model), out)


def passages(data: Corpus) -> Iterator[list[Clause]]:
    by_lang = {lang: [subject for subject in data.subjects if subject.lang == lang] for lang in ("en", "zh")}
    prose = data.prose + [paragraph for paragraph in data.prose if paragraph.genre == "blog"] * BLOG_REPEATS
    while True:
        for paragraph in random.sample(prose, len(prose)):
            clauses = labelled(paragraph.marked)
            if random.random() < 0.25:
                aside = labelled(random.choice(random.choice(by_lang[paragraph.lang]).of("event", "a")))
                clauses = clauses + aside if random.random() < 0.5 else aside + clauses
            yield clauses
            while random.random() > PROSE_SHARE:
                yield _assembled(by_lang[paragraph.lang])


def _assembled(subjects: Sequence[Subject]) -> list[Clause]:
    subject, clauses = random.choice(subjects), []
    for _ in range(random.choice((1, 2, 2, 3, 3))):
        if random.random() < 0.5:
            subject = random.choice(subjects)
        if clauses and subject.lang == "zh" and random.random() < 0.5:
            clauses[-1] = replace(clauses[-1], text=clauses[-1].text.replace("。", "，"))
        clauses += labelled(_piece(subject))
    if random.random() < 0.15:
        clauses[-1] = replace(clauses[-1], text=clauses[-1].text.rstrip("。."))
    return clauses


def _piece(subject: Subject) -> Marked:
    draw = random.random()
    if draw < 0.05:
        return _attributed(subject)
    kinds = VIEWS if draw < 0.48 else ("changed",) if draw < 0.6 else NOT_VIEWS
    return random.choice(subject.of(*kinds))


def _attributed(subject: Subject) -> Marked:
    """A view in someone else's mouth."""
    words = ATTRIBUTIONS[subject.lang]
    impersonal = [t.core for t in subject.of("a", "b") if "我" not in t.core and not {"I", "my"} & set(t.core.split())]
    if not impersonal:
        return random.choice(subject.of("event"))
    view = random.choice(impersonal).rstrip("。.") + (". " if subject.lang == "en" else "。")
    frame = random.choice(words["frames"])
    if subject.lang == "en" and frame.partition("{view}")[0].rstrip()[-1:] not in ("", ".", '"'):
        view = view[0].lower() + view[1:]
    return Marked(frame.format(name=random.choice(words["names"]), view=view.strip()))


def labelled(marked: Marked) -> list[Clause]:
    spans = clause_spans(marked.text)
    texts = [marked.text[slice(*span)] for span in spans]
    if marked.somewhere == "view":
        return [Clause(text, (UNKNOWN, 0, 0), (marked.text, "view")) for text in texts]
    if marked.somewhere == "change":
        return [Clause(text, (UNKNOWN,) * 3, (marked.text, "declared")) for text in texts]
    return [Clause(text, _tags(marked, span)) for text, span in zip(texts, spans, strict=True)]


def _tags(marked: Marked, clause: Span) -> tuple[float, float, float]:
    kinds = {
        kind
        for kind, (start, end) in marked.marks
        if min(end, clause[1]) - max(start, clause[0]) >= min(end - start, clause[1] - clause[0]) / 2
    }
    return float(bool(kinds & {"view", "instead"})), float("former" in kinds), float(bool(kinds - {"view"}))


def _loss(model: Tagger, batch: Sequence[Example]) -> Tensor:
    logits = model([example.window for example in batch])
    clauses = [clause for example in batch for clause in example.clauses]
    targets = torch.tensor([clause.tags for clause in clauses])
    known = ~targets.isnan()
    total = functional.binary_cross_entropy_with_logits(logits[known], targets[known], reduction="sum")
    for bag in dict.fromkeys(clause.bag for clause in clauses if clause.bag):
        rows = [row for row, clause in enumerate(clauses) if clause.bag == bag]
        total = total + functional.softplus(-logits[rows, CLAUSE_TAGS.index(bag[1])].max())
    return total / len(clauses)


def validate(model: Tagger) -> dict[str, float]:
    """Clause F1 on held-out paragraphs."""
    examples = [e for paragraph in corpus.load(held_out=True).prose for e in model.examples(labelled(paragraph.marked))]
    examples.sort(key=lambda example: len(example.window.tokens))
    said = torch.cat([model([e.window for e in examples[i : i + 16]]) for i in range(0, len(examples), 16)]) > 0
    truth = torch.tensor([clause.tags for example in examples for clause in example.clauses]) > 0
    scores = 2 * (said & truth).sum(0) / (said.sum(0) + truth.sum(0))
    return dict(zip(CLAUSE_TAGS, scores.tolist(), strict=True))
