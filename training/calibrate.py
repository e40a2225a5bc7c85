"""Fit the logistic models that turn signals into chances, on writers and subjects that were not trained on.

The real writers give the told changes. Pairs come from them and from small invented vaults, since real reversals are few.
"""

import json
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score

from memory_garden import Reporter
from memory_garden.discovery.sections import sections_of
from memory_garden.engines.local import judging, marking, matching, points, told
from memory_garden.engines.local.calibration import Calibration, Logistic, log_odds
from memory_garden.engines.local.points import Point, Surroundings
from memory_garden.engines.local.readings import Readings
from memory_garden.engines.local.tagging import TaggedStatement, tagged
from memory_garden.engines.protocol import Mark, Section, Topic, View
from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import CALIBRATION_FILE
from memory_garden.records import Passage
from training import invented
from training.marks import Line, marked_lines
from training.writers import Writer

_SUBJECTS_A_VAULT, _VAULTS_A_LANGUAGE = 50, 2
# The labels name subjects narrowly, so many pairs that they keep apart are one subject to a reader.
_NARROW_LABELS = 4
_LEAST_PROMISE, _PAIRS_READ = 0.04, 800
_QUESTIONS = (
    ("What do I think of {}?", "{}", "Has my view of {} changed?"),
    ("我怎么看{}？", "{}", "我对{}的看法变过吗？"),
)
_QUESTIONS_A_VAULT, _SHORTLIST = 40, 30
_SAME_SIDE = {"reversed": False, "same": True, "deepened": True}

Sample = tuple[Mapping[str, float], bool]
Read = list[tuple[Section, list[TaggedStatement]]]


@dataclass
class Vault:
    """Labelled views, oldest first."""

    points: list[Point]
    subjects: list[str]
    same_side: dict[tuple[int, int], bool]
    questions: dict[str, str]  # By subject.


class _Unsaved:
    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        return {}

    def put(self, entries: Iterable[tuple[str, bytes, Sequence[Passage]]]) -> None:
        pass


def train(models: LocalModels, writers: Sequence[Writer], out: Path) -> None:
    read = [read_writer(models, writer) for writer in writers]
    vaults = [real_vault(models, *each) for each in zip(writers, read, strict=True)] + list(invented_vaults(models))
    claims = [sample for each in zip(writers, read, strict=True) for sample in told_samples(*each)]
    readings = Readings(models, _Unsaved(), Reporter())
    near = [pair for vault in vaults for pair in near_pairs(vault)]
    promising = fitted("promising", [sample for _, sample in near])
    # The judge is dear, so it reads a sample of the pairs that a vault would give it.
    worth = [each for each in near if promising(each[1][0]) >= _LEAST_PROMISE]
    chosen = random.sample(worth, min(len(worth), _PAIRS_READ))
    judged = zip(chosen, readings.of([pair for pair, _ in chosen]), strict=True)
    same_subject = fitted(
        "same_subject", [({**s, "related": log_odds(r.related)}, same) for (_, (s, same)), r in judged], _NARROW_LABELS
    )
    calibration = Calibration(
        told=fitted("told", claims),
        promising=promising,
        same_subject=same_subject,
        reversed=fitted("reversed", [sample for vault in vaults for sample in side_samples(vault, readings)]),
        asked_about=fitted("asked_about", [sample for vault in vaults for sample in question_samples(models, vault)]),
    )
    (out / CALIBRATION_FILE).write_text(json.dumps(asdict(calibration), indent=1) + "\n", encoding="utf-8")


def read_writer(models: LocalModels, writer: Writer) -> Read:
    sections = [section for whole in writer.sections for section in sections_of(whole.passages)]
    return list(zip(sections, tagged(models, sections), strict=True))


def labelled(writer: Writer, read: Read) -> Iterator[tuple[Section, list[TaggedStatement], list[Line]]]:
    lines = {(section.note, line.span[0]): line for line, (section, _) in writer.place.items()}
    for section, statements in read:
        yield section, statements, [lines[section[0].path, section[s.passage].id + s.span[0]] for s in statements]


def told_samples(writer: Writer, read: Read) -> Iterator[Sample]:
    for _, statements, lines in labelled(writer, read):
        for claim in told.claims(statements):
            # Finding only the old part would quote it as the new view.
            new = [i for i in claim.statements if statements[i].passage == claim.new.passage]
            new = [
                i
                for i in new
                if claim.new.span[0] < statements[i].span[1] and statements[i].span[0] < claim.new.span[1]
            ]
            yield claim.signals, any(lines[i].has("new", "turn") and lines[i].targets["told"] > 0.5 for i in new)


def real_vault(models: LocalModels, writer: Writer, read: Read) -> Vault:
    found = [
        (
            View(section[statement.passage], Mark(statement.span, "", "", 1)),
            marking.subject_words(statements, index),
            statement,
            line,
        )
        for section, statements, lines in labelled(writer, read)
        for index, (statement, line) in enumerate(zip(statements, lines, strict=True))
        if line.has("view")
    ]
    found.sort(key=lambda each: each[0].order)
    rows = {line: row for row, (*_, line) in enumerate(found)}
    subjects = [next(mark.subject for mark in line.marks if mark.kind == "view") for line in rows]
    sides = {
        (min(rows[a], rows[b]), max(rows[a], rows[b])): _SAME_SIDE[r] for a, b, r in writer.pairs if r in _SAME_SIDE
    }
    recurring = sorted({subject for subject in subjects if subjects.count(subject) > 1})
    questions = {subject: random.choice(_QUESTIONS[not subject.isascii()]).format(subject) for subject in recurring}
    return Vault(_points(models, [each[:3] for each in found]), subjects, sides, questions)


def invented_vaults(models: LocalModels) -> Iterator[Vault]:
    """Half of the subjects turn once, and the others hold."""
    for lang in ("en", "zh"):
        subjects = [subject for subject in invented.subjects(held_out=True) if subject.lang == lang]
        random.shuffle(subjects)
        for start in range(0, _VAULTS_A_LANGUAGE * _SUBJECTS_A_VAULT, _SUBJECTS_A_VAULT):
            chosen = subjects[start : start + _SUBJECTS_A_VAULT]
            entries = sorted((entry for subject in chosen for entry in _history(subject)), key=lambda entry: entry[0])
            sections = [[_passage(row, text)] for row, (_, _, text, _) in enumerate(entries)]
            found = []
            for section, statements in zip(sections, tagged(models, sections), strict=True):
                index = max(range(len(statements)), key=lambda i, each=statements: each[i].chance("view"))
                view = View(section[0], Mark(statements[index].span, "", "", 1))
                found.append((view, marking.subject_words(statements, index), statements[index]))
            names = [name for _, name, _, _ in entries]
            sides = {
                (i, j): entries[i][3] == entries[j][3]
                for i, j in combinations(range(len(names)), 2)
                if names[i] == names[j]
            }
            questions = {s.name: next(iter(s.of("question")), s.name) for s in chosen}
            yield Vault(_points(models, found), names, sides, questions)


def near_pairs(vault: Vault) -> Iterator[tuple[tuple[Point, Point], Sample]]:
    around = Surroundings(vault.points)
    for one, other in around.near_pairs():
        pair = vault.points[one], vault.points[other]
        yield (
            pair,
            (around.signals(*pair), vault.subjects[one] == vault.subjects[other] or (one, other) in vault.same_side),
        )


def side_samples(vault: Vault, readings: Readings) -> Iterator[Sample]:
    pairs = list(vault.same_side)
    read = dict(zip(pairs, readings.of([(vault.points[i], vault.points[j]) for i, j in pairs]), strict=True))
    timeline = judging.Timeline(Topic("", ()), vault.points, {pair: read[pair].related for pair in pairs}, read)
    return ((timeline.reversal_signals(pair), not vault.same_side[pair]) for pair in pairs)


def question_samples(models: LocalModels, vault: Vault) -> Iterator[Sample]:
    asked = random.sample(sorted(vault.questions), min(len(vault.questions), _QUESTIONS_A_VAULT))
    around = Surroundings(vault.points)
    for subject, question in zip(asked, points.of_texts(models, [vault.questions[s] for s in asked]), strict=True):
        samples = zip(matching.question_signals(question, around), vault.subjects, strict=True)
        for signals, its_subject in sorted(samples, key=lambda each: -each[0]["setting"])[:_SHORTLIST]:
            yield signals, its_subject == subject


def fitted(name: str, samples: Sequence[Sample], true_weight: float = 1) -> Logistic:
    names = list(samples[0][0])
    table, truth = np.array([[signals[n] for n in names] for signals, _ in samples]), [true for _, true in samples]
    model = LogisticRegression(C=10, class_weight={True: true_weight}, max_iter=1000).fit(table, truth)
    scores = model.decision_function(table)
    print(
        f"{name}: {sum(truth)} of {len(truth)} true, AUC {roc_auc_score(truth, scores):.2f}, "
        f"average precision {average_precision_score(truth, scores):.2f}"
    )
    return Logistic(
        round(float(model.intercept_[0]), 4), dict(zip(names, model.coef_[0].round(4).tolist(), strict=True))
    )


def _history(subject: invented.Subject) -> Iterator[tuple[float, str, str, str]]:
    """When, on what, the words, and the side."""
    first, second = random.sample("ab", 2)
    sides = random.choice([first * 3, first * 2, first + second, first * 2 + second * 2, first + second * 2])
    texts = {side: random.sample(subject.of(side), 3) for side in "ab"}
    for when, side in zip(sorted(random.random() for _ in sides), sides, strict=True):
        yield (
            when,
            subject.name,
            "".join(" " * line.text[0].isascii() + line.text for line in marked_lines(texts[side].pop())),
            side,
        )


def _passage(row: int, text: str) -> Passage:
    return Passage(row, str(row), str(row), 1, text.strip(), "", "2020-01-01", None, "own")


def _points(models: LocalModels, found: Sequence[tuple[View, str, TaggedStatement]]) -> list[Point]:
    packed = points.features(
        models, [(words, view.passage.about, statement.tags.odds["favours"]) for view, words, statement in found]
    )
    views = [
        View(view.passage, Mark(view.mark.span, "", "", 1, features=f))
        for (view, *_), f in zip(found, packed, strict=True)
    ]
    return points.of_views(models, views)
