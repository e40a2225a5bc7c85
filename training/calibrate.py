"""Fit the engine's calibration on invented vaults of held-out subjects, read by the assembled 8-bit models."""

import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.metrics import roc_auc_score

from memory_garden.engines.local import verdicts
from memory_garden.engines.local.calibration import CALIBRATION_FILE
from memory_garden.engines.local.reader import Reader
from memory_garden.engines.local.views import View
from memory_garden.engines.protocol import Snapshot
from memory_garden.models.local import LocalModels
from memory_garden.records import Passage
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import digest
from training import corpus
from training.corpus import Marked, Subject
from training.encoder import MODELS

VAULTS_PER_LANGUAGE = 2
PAIRS_PER_VAULT = 450
QUESTIONS_PER_VAULT = 12
UNLIMITED = 1_000_000
# How often to draw it, and the kinds of text that a subject gets, in order of time.
STORIES = (
    (2, ("a", "b")),
    (2, ("a", "a", "b")),
    (2, ("b", "b", "a", "a")),
    (1, ("a", "changed")),
    (1, ("changed",)),
    (3, ("a", "a")),
    (2, ("b", "b", "b")),
    (2, ("a", "deeper")),
    (1, ("contextual", "contextual")),
    (2, ("a", "lookalike", "reported")),
    (3, ("b",)),
    (2, ()),
)
SIDES = {"a": -1, "deeper": -1, "b": 1, "changed": 1, "contextual": 0}
NEARNESS = ("subject", "setting", "crowding", "shared_words")
SIGNALS = {
    "promising": NEARNESS,
    "same_subject": (*NEARNESS, "related"),
    "reversed": ("opposed", "timeline"),
    "declared": ("declared", "is_view", "parts_opposed"),
    "asked_about": (*NEARNESS, "related"),
}
# The data avoids shared words on purpose, so it would count them against a pair. People do repeat their words.
BOUNDS = {"crowding": (None, 0), "shared_words": (0.8, None)}
# These vaults are not like notes in every way. Their subjects come in fields of five near misses, and told changes are
# many times commoner. And a view that a question misses is lost, while a wrong one still has to pass the judge.
WORTH_OF_A_HIT = {"promising": 2.0, "same_subject": 3.5, "asked_about": 7.0, "declared": 0.25}
# Before the first fit, only the order of pairs matters.
FIRST_GUESS = {"bias": -4.0, "weights": {"subject": 6.0, "setting": 6.0, "crowding": -10.0, "shared_words": 1.0}}

Example = tuple[str, Mapping[str, float], bool]


@dataclass(frozen=True)
class Truth:
    subject: Subject | None
    kind: str
    start: int
    end: int


class Memo:
    def __init__(self) -> None:
        self._saved: dict[str, bytes] = {}

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        return {key: self._saved[key] for key in keys if key in self._saved}

    def put(self, entries: Iterable[tuple[str, bytes, Sequence[Passage]]]) -> None:
        self._saved |= {key: value for key, value, _ in entries}


class Vault:
    """One passage a note. Each subject has a story, and held-out paragraphs add views on other things."""

    def __init__(self, lang: str, reader: Reader) -> None:
        held_out = corpus.load(held_out=True)
        self.subjects = [subject for subject in held_out.subjects if subject.lang == lang]
        self._passages, self._truths = [], []
        for subject in self.subjects:
            self._tell_story(subject)
        for paragraph in (paragraph.marked for paragraph in held_out.prose if paragraph.lang == lang):
            kind = "changed" if paragraph.part("former") or paragraph.part("instead") else "prose"
            self._add(paragraph.text, random.randrange(2000), Truth(None, kind, 0, len(paragraph.text)))
        extracted = zip(self._passages, reader.extract(self._passages), strict=True)
        snapshots = [Snapshot(passage, stance) for passage, stances in extracted for stance in stances]
        self._snapshots = sorted(snapshots, key=lambda snapshot: snapshot.order)

    def examples(self, reader: Reader, questions: int) -> Iterator[Example]:
        views = reader.survey(self._snapshots)
        linker = reader.linker
        pairs = linker.landscape.neighbours()
        for pair, signals in zip(pairs, linker.landscape.signals(pairs), strict=True):
            yield "promising", signals, self._share_subject(*pair)
        for link in linker.link(linker.most_promising(pairs, PAIRS_PER_VAULT, least=0)):
            yield "same_subject", link.signals, self._share_subject(link.earlier, link.later)
        yield from self._reversals(reader, views)
        told = [view for view in views if view.snapshot.stance.declared]
        for view, signals in zip(told, reader.declared_signals([view.snapshot for view in told]), strict=True):
            yield "declared", signals, self._truth(view).kind == "changed"
        for subject in random.sample([subject for subject in self.subjects if subject.of("question")], questions):
            question = subject.of("question")[0].text if random.random() < 0.7 else subject.name
            for link in reader.links_to(question, views):
                yield "asked_about", link.signals, self._truth(link.later).subject is subject

    def _reversals(self, reader: Reader, views: Sequence[View]) -> Iterator[Example]:
        timelines = defaultdict(list)
        for view in views:
            if (truth := self._truth(view)).subject and truth.kind in SIDES:
                timelines[truth.subject].append(view)
        for timeline, links in zip(timelines.values(), reader.links_within([*timelines.values()]), strict=True):
            for link, signals in zip(links, verdicts.reversal_signals(timeline, links), strict=True):
                yield (
                    "reversed",
                    signals,
                    SIDES[self._truth(link.earlier).kind] * SIDES[self._truth(link.later).kind] < 0,
                )

    def _tell_story(self, subject: Subject) -> None:
        kinds = random.choices([kinds for _, kinds in STORIES], [weight for weight, _ in STORIES])[0]
        unused = {kind: random.sample(subject.of(kind), len(subject.of(kind))) for kind in kinds}
        for kind, day in zip(kinds, sorted(random.sample(range(2000), len(kinds))), strict=True):
            if unused[kind]:
                before, text, after = self._aside(subject, 0.4), unused[kind].pop().text, self._aside(subject, 0.1)
                gap = " " if subject.lang == "en" else ""
                whole = gap.join((before, text, after)).strip()
                self._add(whole, day, Truth(subject, kind, whole.index(text), whole.index(text) + len(text)))

    def _aside(self, subject: Subject, on_subject: float) -> str:
        source = subject if random.random() < on_subject else random.choice(self.subjects)
        return random.choice([*source.of("event"), Marked("")]).text

    def _add(self, text: str, day: int, truth: Truth) -> None:
        number, when = len(self._passages), (date(2020, 1, 1) + timedelta(day)).isoformat()
        self._passages.append(Passage(number, str(number), f"{number}.md", 1, text, digest(text), when, "path", "own"))
        self._truths.append(truth)

    def _truth(self, view: View) -> Truth:
        truth, (start, end) = self._truths[view.snapshot.passage.id], view.snapshot.stance.span
        return truth if start < truth.end and truth.start < end else Truth(None, "aside", start, end)

    def _share_subject(self, one: View, other: View) -> bool:
        return self._truth(one).subject is not None and self._truth(one).subject is self._truth(other).subject


def train(out: Path) -> None:
    _save(out, dict.fromkeys(SIGNALS, FIRST_GUESS))
    models = LocalModels(MODELS, None, Reporter(), adapters=out)
    models.fetch()
    memo = Memo()
    reader = Reader(models, memo, Reporter(), UNLIMITED)
    vaults = [Vault(lang, reader) for lang in ("en", "zh") * VAULTS_PER_LANGUAGE]
    # Twice, because which pairs are judged and what a timeline says both depend on the calibration itself.
    for questions in (0, QUESTIONS_PER_VAULT):
        reader, examples = Reader(models, memo, Reporter(), UNLIMITED), defaultdict(list)
        for example in (example for vault in vaults for example in vault.examples(reader, questions)):
            examples[example[0]].append(example)
        _save(out, {name: _fit(name, examples[name]) if examples[name] else FIRST_GUESS for name in SIGNALS})


def _fit(name: str, examples: Sequence[Example]) -> dict:
    """Logistic regression with a little shrinkage, and with each weight held to the sign that makes sense."""
    table = np.array([[signals[signal] for signal in SIGNALS[name]] for _, signals, _ in examples])
    labels, spread = np.array([label for _, _, label in examples]), table.std(0)
    importance = np.where(labels, WORTH_OF_A_HIT.get(name, 1.0), 1.0)

    def loss(values: np.ndarray) -> float:
        logits = table @ values[1:] + values[0]
        return importance @ (np.logaddexp(0, logits) - labels * logits) + np.square(values[1:] * spread).sum()

    bounds = [(None, None), *(BOUNDS.get(signal, (0, None)) for signal in SIGNALS[name])]
    bias, *weights = minimize(loss, np.zeros(len(bounds)), bounds=bounds).x.round(3).tolist()
    print(f"{name}: {labels.sum()} of {len(labels)} true, AUC {roc_auc_score(labels, table @ weights):.3f}", flush=True)
    return {"bias": bias, "weights": dict(zip(SIGNALS[name], weights, strict=True))}


def _save(out: Path, models: Mapping[str, dict]) -> None:
    (out / CALIBRATION_FILE).write_text(json.dumps(models, indent=2) + "\n", encoding="utf-8")
