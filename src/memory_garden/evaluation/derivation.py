"""Derivation accuracy: does a signal yield the layers that its label names?"""

from __future__ import annotations

import json
import tempfile
from collections.abc import Sequence
from typing import Any, NamedTuple

from memory_garden.evaluation.sets import share
from memory_garden.garden import Garden
from memory_garden.memory.records import LAYERS, Layer
from memory_garden.support import language
from memory_garden.support.resources import bundled

PARTS = ("tuning", "held-out")


class _Outcome(NamedTuple):
    language: str
    expected: frozenset[str]
    derived: frozenset[str]


def evaluate() -> dict[str, Any]:
    """Derivation uses no model, so the figures are the same on every engine."""
    with tempfile.TemporaryDirectory() as home, Garden(home, engine="rules", language=language.current()) as garden:
        parts = {part: _figures(_outcomes(garden, part)) for part in PARTS}
    return {"labels": "model-labelled", "parts": parts}


def _outcomes(garden: Garden, part: str) -> list[_Outcome]:
    lines = (bundled("evals") / "derivation" / f"{part}.jsonl").read_text("utf-8").splitlines()
    outcomes = []
    for signal in map(json.loads, lines):
        cards = garden.memory.remember(signal["text"], dry_run=True).cards
        outcomes.append(_Outcome(signal["language"], frozenset(signal["layers"]), frozenset(c.layer for c in cards)))
    return outcomes


def _figures(outcomes: Sequence[_Outcome]) -> dict[str, Any]:
    languages = sorted({outcome.language for outcome in outcomes})
    return {
        "signals": len(outcomes),
        "exact": sum(outcome.expected == outcome.derived for outcome in outcomes),
        "accuracy": _share([o.expected == o.derived for o in outcomes]),
        "languages": {
            name: _share([o.expected == o.derived for o in outcomes if o.language == name]) for name in languages
        },
        "layers": {layer: _of_layer(layer, outcomes) for layer in LAYERS},
    }


def _of_layer(layer: Layer, outcomes: Sequence[_Outcome]) -> dict[str, Any]:
    return {
        "signals": sum(layer in o.expected for o in outcomes),
        "accuracy": _share([(layer in o.expected) == (layer in o.derived) for o in outcomes]),
        "precision": _share([layer in o.expected for o in outcomes if layer in o.derived]),
        "recall": _share([layer in o.derived for o in outcomes if layer in o.expected]),
    }


def _share(hits: Sequence[bool]) -> float | None:
    return share(sum(hits), len(hits))
