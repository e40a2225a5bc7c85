"""How long a write and a recall take in a running server that holds many cards."""

from __future__ import annotations

import random
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import accumulate, product
from pathlib import Path
from typing import Any, NamedTuple

from memory_garden.garden import Garden
from memory_garden.memory import Memory
from memory_garden.support import language

_ROUNDS = 60
_SYLLABLES = ("ba", "de", "fi", "go", "ku", "la", "me", "no", "pi", "ro", "su", "ta", "vo", "wi", "za", "chu", "sho")
_FRAMES = (
    ("memory", "The {} {} is kept with the {} {} in the {}."),
    ("memory", "Our {} for {} comes from {} and goes to the {} {}."),
    ("memory", "The {} {} has now moved to the {} {}."),
    ("knowledge", "It turns out that our {} {} drops the {} because of {} {}."),
    ("rule", "Never move the {} {} to {} without the {} {}."),
    ("skill", "To mend the {}, open the {}, clear the {}, and restart the {} {}."),
)


class _Spent(NamedTuple):
    wall: float
    cpu: float


class _Sentences:
    """Invented words at Zipf frequencies, so that some are in thousands of cards, as in real ones."""

    def __init__(self) -> None:
        self._random = random.Random(1)
        self._words = ["".join(parts) + "n" for parts in product(_SYLLABLES, repeat=3)]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self._words) + 1)))

    def words(self, count: int) -> list[str]:
        return self._random.choices(self._words, cum_weights=self._weights, k=count)

    def card(self) -> tuple[str, str]:
        layer, frame = self._random.choice(_FRAMES)
        return layer, frame.format(*self.words(frame.count("{}")))


def measure(cards: int = 10_000, models: Path | None = None) -> dict[str, Any]:
    """Medians in milliseconds, on the rules engine; and with the local models too, given their folder.

    Before each recall, one card's file is edited in place.
    """
    figures = _measure(cards, engine="rules")
    local = _measure(cards, engine="local", models_dir=models) if models else {}
    return figures | {f"{name}_with_models": value for name, value in local.items() if name.endswith("_ms")}


def _measure(cards: int, **settings: Any) -> dict[str, Any]:
    sentences = _Sentences()
    with tempfile.TemporaryDirectory() as home, Garden(home, language=language.current(), **settings) as garden:
        files = [_write_by_hand(Path(home), number, *sentences.card()) for number in range(cards)]
        indexing = _milliseconds(garden.memory.reindex)
        garden.memory.recall("vectors")  # The first recall gives the cards their vectors.
        rounds = [_round(garden.memory, sentences, files[n % cards], n) for n in range(_ROUNDS)]
        governing = _milliseconds(garden.memory.govern)
    writes, recalls, noticed = zip(*rounds, strict=True)
    return {
        "cards": cards,
        "write_ms": round(statistics.median(spent.wall for spent in writes), 1),
        "recall_ms": round(statistics.median(spent.wall for spent in recalls), 1),
        "write_cpu_ms": round(statistics.median(spent.cpu for spent in writes), 1),
        "recall_cpu_ms": round(statistics.median(spent.cpu for spent in recalls), 1),
        "reindex_s": round(indexing.wall / 1000, 1),
        "govern_s": round(governing.wall / 1000, 1),
        "hand_edits": _ROUNDS,
        "hand_edits_recalled": sum(noticed),
    }


def _round(memory: Memory, sentences: _Sentences, file: Path, number: int) -> tuple[_Spent, _Spent, bool]:
    text, query = sentences.card()[1], "where is the {} {} for {}".format(*sentences.words(3))
    write = _milliseconds(lambda: memory.remember(text))
    file.write_text(f"The parcel{number} was edited by hand.\n", "utf-8")
    recall = _milliseconds(lambda: memory.recall(query))
    return write, recall, any(card.id == file.stem for card in memory.recall(f"parcel{number}").cards)


def _write_by_hand(home: Path, number: int, layer: str, text: str) -> Path:
    file = home / "memory" / layer / f"M{number}.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"---\nid: M{number}\nlayer: {layer}\n---\n\n{text}\n", "utf-8")
    return file


def _milliseconds(work: Callable[[], object]) -> _Spent:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return _Spent((time.perf_counter() - wall) * 1000, (time.process_time() - cpu) * 1000)
