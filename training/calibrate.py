"""Fit the logistic models that turn signals into chances, on writers and subjects that were not trained on.

The real writers give the told changes. Pairs come from them and from small invented vaults, since real reversals are few.
"""

import json
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score

from memory_garden import Reporter
from memory_garden.discovery.sections import sections_of
from memory_garden.engines.local import excerpts, judging, marking, matching, points, selecting, told
from memory_garden.engines.local.calibration import Calibration, Logistic, log_odds
from memory_garden.engines.local.points import Point, Surroundings
from memory_garden.engines.local.readings import Readings
from memory_garden.engines.local.rereading import likely_new_views, reread
from memory_garden.engines.local.tagging import TaggedStatement, tagged
from memory_garden.engines.protocol import Mark, Section, Topic, View
from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import CALIBRATION_FILE
from memory_garden.records import Passage
from memory_garden.text.asking import peeled
from memory_garden.text.sentences import overlap
from training import invented
from training.marks import Line, marked_lines
from training.writers import Writer, as_asked

_SUBJECTS_A_VAULT, _VAULTS_A_LANGUAGE = 50, 2
_LEAST_PROMISE, _PAIRS_READ = 0.04, 800
_QUESTIONS_A_VAULT, _SHORTLIST = 40, 30
_PLACES_READ = 20
_PAIRS_A_THREAD = 3

Sample = tuple[Mapping[str, float], bool]
Read = list[tuple[Section, list[TaggedStatement]]]


@dataclass
class Vault:
    """Labelled views, oldest first."""

    points: list[Point]
    subjects: list[set[str]]  # Each view's. A real one may have none, or several.
    same_side: dict[tuple[int, int], bool]
    questions: dict[str, str]  # By subject.


class _Unsaved:
    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        return {}

    def put(self, entries: Iterable[tuple[str, bytes, Sequence[Passage]]]) -> None:
        pass


def train(models: LocalModels, writers: Sequence[Writer], out: Path) -> None:
    read = [reread_writer(models, writer) for writer in writers]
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
        "same_subject", [({**s, "related": log_odds(r.related)}, same) for (_, (s, same)), r in judged]
    )
    asked_about = fitted("asked_about", [sample for vault in vaults for sample in question_samples(models, vault)])
    first = replace(Calibration.read(models.cache.trained), asked_about=asked_about)
    selected = [sample for each in zip(writers, read, strict=True) for sample in selector_samples(models, first, *each)]
    calibration = Calibration(
        told=fitted("told", claims),
        promising=promising,
        same_subject=same_subject,
        reversed=fitted("reversed", [sample for vault in vaults for sample in side_samples(vault, readings)]),
        asked_about=asked_about,
        **{
            name: fitted(name, [sample for kind, sample in selected if kind == name])
            for name in ("answers", "told_on_the_subject")
        },
    )
    (out / CALIBRATION_FILE).write_text(json.dumps(asdict(calibration), indent=1) + "\n", encoding="utf-8")


def read_writer(models: LocalModels, writer: Writer) -> Read:
    sections = [section for whole in writer.sections for section in sections_of(whole.passages)]
    return list(zip(sections, tagged(models, sections), strict=True))


def reread_writer(models: LocalModels, writer: Writer) -> Read:
    sections, first = zip(*read_writer(models, writer), strict=True)
    return list(zip(sections, reread(models, sections, first), strict=True))


def hits(models: LocalModels, writer: Writer) -> Iterator[Line]:
    """What the tagger would have the judge read, in the posts that were labelled whole."""
    for _, statements, lines in labelled(writer, read_writer(models, writer)):
        yield from (lines[i] for i in likely_new_views(statements) if writer.place[lines[i]][0].read)


def labelled(writer: Writer, read: Read) -> Iterator[tuple[Section, list[TaggedStatement], list[Line]]]:
    lines = {(section.note, line.span[0]): line for line, (section, _) in writer.place.items()}
    for section, statements in read:
        yield section, statements, [lines[section[0].path, section[s.passage].id + s.span[0]] for s in statements]


def told_samples(writer: Writer, read: Read) -> Iterator[Sample]:
    for _, statements, lines in labelled(writer, read):
        for claim in told.claims(statements):
            # Finding only the old part would quote it as the new view.
            in_passage = (i for i in claim.statements if statements[i].passage == claim.new.passage)
            new = [i for i in in_passage if overlap(claim.new.span, statements[i].span)]
            yield claim.signals, any(lines[i].has("new", "turn") and lines[i].targets["told"] > 0.4 for i in new)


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
    subjects = [{thread.name for thread in writer.threads if line in thread.lines} for line in rows]
    sides = {}
    for thread in writer.threads:
        side = {rows[line]: line in thread.a for line in (*thread.a, *thread.b) if line in rows}
        apart = [(i, j) for i, j in combinations(sorted(side), 2) if found[j][0].may_follow(found[i][0])]
        sides |= {(i, j): side[i] == side[j] for i, j in random.sample(apart, min(len(apart), _PAIRS_A_THREAD))}
    questions = {
        thread.name: random.choice([thread.name, *map(as_asked, thread.questions)]) for thread in writer.threads
    }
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
            questions = {s.name: peeled(next(iter(s.of("question")), "")) or s.name for s in chosen}
            yield Vault(_points(models, found), [{name} for name in names], sides, questions)


def near_pairs(vault: Vault) -> Iterator[tuple[tuple[Point, Point], Sample]]:
    around = Surroundings(vault.points)
    for one, other in around.near_pairs():
        pair = vault.points[one], vault.points[other]
        if vault.subjects[one] or vault.subjects[other]:
            yield pair, (around.signals(*pair), bool(vault.subjects[one] & vault.subjects[other]))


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
        for signals, its_subjects in sorted(samples, key=lambda each: -each[0]["setting"])[:_SHORTLIST]:
            yield signals, subject in its_subjects


def selector_samples(
    models: LocalModels, first: Calibration, writer: Writer, read: Read
) -> Iterator[tuple[str, Sample]]:
    """For `answers` and for `told_on_the_subject`. Among the labelled statements, the encoder picks the places."""
    sections, lines = [section for section, _ in read], {}
    for section, statements, its_lines in labelled(writer, read):
        lines |= {(section[s.passage], s.span): line for s, line in zip(statements, its_lines, strict=True)}
    views = {
        line: View(passage, Mark(span, "", "", float(line.has("view")))) for (passage, span), line in lines.items()
    }
    for answers in writer.answers:
        question = as_asked(answers.questions[0])
        marked = [views[line] for line in answers.labels if line.has("view")]
        chances = matching.match(models, first, question, marked) if marked else []
        matches = dict(sorted(zip(marked, chances, strict=True), key=lambda each: -each[1]))
        places = excerpts.read(models, _Unsaved(), question, list(matches), sections, _PLACES_READ)
        notes = selecting.fit_of_notes(places)
        for place, known in selecting.known_in(matches, places):
            labels = [answers.labels.get(lines[place.section[s.passage], s.span]) for s in place.statements]
            for found in selecting.views_read(first, place, known):
                if (names := labels[found.statements[-1]]) is not None:
                    signals = selecting.answer_signals(place, found, notes)
                    yield from (("answers", (signals, name in names)) for name in ("on", "view"))
            for claim in told.claims(place.statements):
                if (names := labels[claim.statements[0]]) is not None:
                    yield "told_on_the_subject", ({"new": claim.signals["new"]}, "new" in names)


def fitted(name: str, samples: Sequence[Sample]) -> Logistic:
    names = list(samples[0][0])
    table, truth = np.array([[signals[n] for n in names] for signals, _ in samples]), [true for _, true in samples]
    model = LogisticRegression(C=10, max_iter=1000).fit(table, truth)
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
