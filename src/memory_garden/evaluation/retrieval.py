"""Recall at 5 and mean reciprocal rank, for each route from a query to passages."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, get_args

from memory_garden.evaluation.sets import LabelledSet, offline_engine, share, throwaway
from memory_garden.garden import Garden
from memory_garden.records import SearchMode

_DEPTH = 10


def evaluate(own: Garden, sets: Sequence[LabelledSet]) -> dict[str, Any]:
    """`vector` and `rrf` use the engine's own vectors: hashed n-grams on `rules`, the dense encoder otherwise."""
    ranks: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    engine = ""
    for labelled in sets:
        with throwaway(own, labelled.vault) as garden:
            engine = offline_engine(garden)
            for mode in get_args(SearchMode):
                for query in labelled.labels.queries:
                    results = garden.search(query.query, limit=_DEPTH, mode=mode)
                    rank = next((rank for rank, hit in enumerate(results, 1) if hit.path in query.paths), 0)
                    ranks[mode][query.type].append(rank)
    return {
        "engine": engine,
        "labelled_by": sorted({labelled.labels.labelled_by for labelled in sets}),
        "queries": sum(len(labelled.labels.queries) for labelled in sets),
        "routes": {mode: _figures(by_type) for mode, by_type in ranks.items()},
    }


def _figures(by_type: dict[str, list[int]]) -> dict[str, float | None]:
    """A rank of 0 means not found."""
    ranks = [rank for each in by_type.values() for rank in each]
    return {
        "recall_at_5": _recall(ranks),
        "mrr": share(sum(1 / rank for rank in ranks if rank), len(ranks)),
        **{kind: _recall(each) for kind, each in sorted(by_type.items())},
    }


def _recall(ranks: list[int]) -> float | None:
    return share(sum(0 < rank <= 5 for rank in ranks), len(ranks))
