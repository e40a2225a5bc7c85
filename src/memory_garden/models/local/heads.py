"""What each network is for: text in, numbers with a meaning out."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from memory_garden.models.local.cache import ModelCache
from memory_garden.models.local.catalogue import (
    ENCODER,
    JUDGE,
    JUDGE_FILE,
    SELECTOR,
    SELECTOR_FILE,
    SUBJECTS_FILE,
    TAGGER,
    TAGGER_FILE,
    TAGS,
    TELLING,
    WIDTH,
)
from memory_garden.models.local.inputs import Excerpt, Range, asked_excerpt, excerpt, pair
from memory_garden.models.local.network import Network, deberta_tokenizer, granite_layout
from memory_garden.models.local.weights import Checkpoint, Floats, unit_rows
from memory_garden.text.normal import HAN

_LONGEST_NAME = 8  # In tokens.
_LETTER = re.compile(rf"[^\W{HAN}]")
_NAME = re.compile(r"\w(?:[\w'’+#/-]|[ .](?=\w))+")


class Tagged(NamedTuple):
    """What the tagger makes of one statement."""

    odds: Mapping[str, float]  # Log-odds, by the names in TAGS.
    past: Sequence[float]  # For each clause, the log-odds that it gives the old view and not the new,
    view: Sequence[float] = ()  # and that it holds a view.


class Reread(NamedTuple):
    """What the judge makes of an excerpt."""

    odds: Mapping[int, Mapping[str, float]]  # For each statement that it read, by the names in TELLING.
    subject: str  # The words in the excerpt or its title that name the subject of the change, if there is one.


class Tagger:
    def __init__(self, models: ModelCache) -> None:
        self._network, trained = Network(TAGGER, models), Checkpoint(models.trained / TAGGER_FILE)
        self._layout = granite_layout(models)
        self._weight, self._bias = trained.read("head.weight"), trained.read("head.bias")

    def tag(self, sections: Sequence[tuple[str, Sequence[Sequence[str]]]]) -> list[list[Tagged]]:
        """A section is its title, and its statements as clauses."""
        layout = self._layout
        windows = [
            list(layout.windows(title, list(map(layout.statement, statements)))) for title, statements in sections
        ]
        rows = [window.tokens for section in windows for window in section]
        # einsum, since a threaded BLAS would spin beside the network's own threads.
        outputs = iter(
            self._network.run(rows, lambda states: np.einsum("tw,cw->tc", states, self._weight) + self._bias)
        )
        return [
            [
                _tagged(out, clauses)
                for window, out in zip(section, outputs, strict=False)
                for clauses in window.statements
            ]
            for section in windows
        ]


class Encoder:
    """The base model as it is published. Its vectors serve search, and through `Subjects` the grouping of views."""

    def __init__(self, models: ModelCache) -> None:
        self._models = models

    def encode(self, texts: Sequence[str]) -> Floats:
        rows = [granite_layout(self._models).single(text) for text in texts]
        vectors = self._network.run(rows, lambda states: states[0]) if rows else []
        return unit_rows(np.array(vectors, np.float32).reshape(-1, WIDTH))

    @cached_property
    def _network(self) -> Network:
        return Network(ENCODER, self._models)


class Subjects:
    """Vectors that lie together for one subject, whichever side the texts take and however they are worded."""

    def __init__(self, encoder: Encoder, models: ModelCache) -> None:
        trained = Checkpoint(models.trained / SUBJECTS_FILE)
        self._encoder, self._centre, self._projection = encoder, trained.read("centre"), trained.read("projection")

    def encode(self, texts: Sequence[str]) -> Floats:
        return unit_rows(np.einsum("tw,sw->ts", self._encoder.encode(texts) - self._centre, self._projection))


class Judge:
    def __init__(self, models: ModelCache) -> None:
        self._network, self._tokenizer = Network(JUDGE, models), deberta_tokenizer(models)
        self._trained = Checkpoint(models.trained / JUDGE_FILE)

    def relate(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each earlier and later text, of which there is at least one pair, the chances of the RELATIONS."""
        states = self._network.run([pair(self._tokenizer, *texts) for texts in pairs], lambda states: states[0])
        logits = _linear(self._trained, "head", _gelu(_linear(self._trained, "pooler", np.array(states))))
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return np.asarray(odds / odds.sum(1, keepdims=True), np.float32)

    def reread(self, places: Sequence[tuple[str, Sequence[str], int]]) -> list[Reread]:
        """A place is a title, a section's statements, and the one to read around."""
        excerpts = [excerpt(self._tokenizer, *place) for place in places]
        outputs = self._network.run(
            [each.tokens for each in excerpts],
            lambda states: np.hstack(
                [_linear(self._trained, "telling", states), _linear(self._trained, "naming", states)]
            ),
        )
        return [
            Reread(
                {
                    index: dict(zip(TELLING, out[start:end, :-2].mean(0).tolist(), strict=True))
                    for index, (start, end) in each.statements.items()
                },
                likeliest_name(self._tokenizer.spelt(each.tokens), out[:, -2], out[:, -1]),
            )
            for each, out in zip(excerpts, outputs, strict=True)
        ]


class Selector:
    def __init__(self, models: ModelCache) -> None:
        self._models, self._tokenizer = models, deberta_tokenizer(models)
        self._trained = Checkpoint(models.trained / SELECTOR_FILE)

    def excerpt(self, question: str, title: str, statements: Sequence[str], middle: int) -> Excerpt:
        return asked_excerpt(self._tokenizer, question, title, statements, middle)

    def read(self, excerpts: Sequence[Excerpt]) -> list[Floats]:
        """For each excerpt, a row for each statement: the log-odds of ANSWERING."""
        outputs = self._network.run(
            [each.tokens for each in excerpts], lambda states: _linear(self._trained, "answering", states)
        )
        return [
            np.array([out[start:end].mean(0) for start, end in each.statements.values()], np.float32)
            for each, out in zip(excerpts, outputs, strict=True)
        ]

    @cached_property
    def _network(self) -> Network:
        return Network(SELECTOR, self._models)


def _linear(trained: Checkpoint, name: str, source: Floats) -> Floats:
    product: Floats = np.einsum("tw,cw->tc", source, trained.read(f"{name}.weight"))
    return product + trained.read(f"{name}.bias")


def likeliest_name(pieces: Sequence[str], begins: Floats, ends: Floats) -> str:
    """The stretch of whole words, with no punctuation between them, whose first and last tokens score highest."""
    whole = [not (_LETTER.match(one[-1]) and _LETTER.match(other[0])) for one, other in pairwise([" ", *pieces, " "])]
    stretches = {
        (first, last): "".join(pieces[first : last + 1]).strip(" ")
        for first in range(len(pieces))
        for last in range(first, min(first + _LONGEST_NAME, len(pieces)))
        if whole[first] and whole[last + 1]
    }
    scores = {name: -np.inf for name in stretches.values() if _NAME.fullmatch(name)}
    for (first, last), name in stretches.items():
        if name in scores:
            scores[name] = np.logaddexp(scores[name], begins[first] + ends[last])
    return max(scores, key=scores.__getitem__, default="")


def _gelu(values: Floats) -> Floats:
    return np.asarray(values / 2 * (1 + np.tanh(0.7978846 * (values + 0.044715 * values**3))), np.float32)


def _tagged(outputs: Floats, clauses: Sequence[Range]) -> Tagged:
    def by_clause(tag: str) -> list[float]:
        return [float(outputs[start:end, TAGS.index(tag)].mean()) if start < end else 0.0 for start, end in clauses]

    mean = outputs[clauses[0][0] : clauses[-1][1]].mean(0)
    return Tagged(dict(zip(TAGS, mean.tolist(), strict=True)), by_clause("past"), by_clause("view"))
