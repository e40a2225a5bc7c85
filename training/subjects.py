"""Fit the projection under which views on one subject lie together, whichever side they take.

The encoder stays as it is published. The directions in which one subject's texts differ, such as tone and tense, are
shrunk, and of the rest those in which subjects differ most are kept.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import SUBJECTS_FILE, WIDTH
from memory_garden.models.local.weights import Floats
from training import invented
from training.writers import Writer

_KEPT = 192
_SHRINKAGE = 0.8
_INVENTED_SUBJECTS, _VIEWS_A_SUBJECT = 900, 4


def train(models: LocalModels, writers: Sequence[Writer], out: Path) -> None:
    texts = list(subject_texts(writers))
    vectors = models.encoder.encode([text for group in texts for text in group])
    centre, projection = fit(np.split(vectors, np.cumsum(list(map(len, texts)))[:-1]))
    save_file({"centre": centre, "projection": projection}, out / SUBJECTS_FILE)


def subject_texts(writers: Sequence[Writer]) -> Iterator[list[str]]:
    """The texts of each subject, its name among them, since names and questions are matched with views too."""
    for writer in writers:
        by_subject = defaultdict(list)
        for line in writer.place:
            for mark in (mark for mark in line.marks if mark.kind == "view"):
                by_subject[mark.subject].append(line.text)
        for name, texts in by_subject.items():
            if len(texts) > 2:
                yield [name, *random.sample(texts, min(len(texts), _VIEWS_A_SUBJECT))]
    for subject in random.sample(invented.subjects(held_out=False), _INVENTED_SUBJECTS):
        views = [text for side in "ab" for text in random.sample(subject.of(side), _VIEWS_A_SUBJECT // 2)]
        yield [random.choice([subject.name, *subject.of("question")]), *map(invented.view_text, views)]


def fit(groups: Sequence[Floats]) -> tuple[Floats, Floats]:
    every = np.concatenate(groups)
    within = np.cov(np.concatenate([group - group.mean(0) for group in groups]).T)
    within = (1 - _SHRINKAGE) * within + _SHRINKAGE * np.trace(within) / WIDTH * np.eye(WIDTH)
    variances, axes = np.linalg.eigh(within)
    whitening = axes.T / np.sqrt(variances)[:, None]
    _, main_axes = np.linalg.eigh(whitening @ np.cov(every.T) @ whitening.T)
    return every.mean(0), np.ascontiguousarray(main_axes[:, -_KEPT:].T @ whitening, np.float32)
