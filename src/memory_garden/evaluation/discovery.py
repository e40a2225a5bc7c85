"""How many labelled changes `discover --all` finds, and which look-alikes it mistakes for changes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from memory_garden.evaluation.sets import LabelledSet, Statement, Thread, share, span_of, throwaway
from memory_garden.garden import Garden
from memory_garden.records import Candidate, Evidence

_LOOK_ALIKES = ("wording_drift", "deepening", "contextual", "trap_not_own", "trap_fact")


def evaluate(own: Garden, sets: Sequence[LabelledSet]) -> dict[str, Any]:
    counts, engine = {}, ""
    for labelled in sets:
        with throwaway(own, labelled.vault) as garden:
            found = garden.discover(everything=True)
        counts[labelled.name], engine = count(labelled, found.candidates), found.engine
    return {
        "engine": engine,
        **({"model": own.settings.llm_model} if engine == "llm" else {}),
        "labelled_by": sorted({labelled.labels.labelled_by for labelled in sets}),
        "overall": _figures(sum(counts.values(), Counter())),
        "sets": {name: _figures(each) for name, each in counts.items()},
    }


def count(labelled: LabelledSet, candidates: Sequence[Candidate]) -> Counter[str]:
    vault, threads = labelled.vault, labelled.labels.threads
    others_words = [statement for thread in threads if thread.kind == "trap_not_own" for statement in thread.after]
    counts, found = Counter(sets=1, shown=len(candidates)), set()
    for rank, candidate in enumerate(candidates, 1):
        ends = candidate.earlier, candidate.later
        thread = next((thread for thread in threads if _is_told_by(vault, thread, *ends)), None)
        if thread and thread.is_change and thread.id not in found:
            found.add(thread.id)
            counts.update(right=1, top5=rank <= 5, top10=rank <= 10)
        elif thread and not thread.is_change:
            counts[thread.kind] += 1
        counts["not_own"] += any(end.authorship != "own" or _touches(vault, end, others_words) for end in ends)
        counts["bad_quotes"] += sum(span_of(vault, end) is None for end in ends)
        counts["bad_dates"] += not (ends[0].date and ends[1].date and ends[0].date <= ends[1].date)
    for thread in (thread for thread in threads if thread.is_change):
        manner = "explicit" if thread.explicit else "implicit"
        counts.update({manner: 1, f"{manner} found": thread.id in found})
    return counts


def _figures(counts: Counter[str]) -> dict[str, Any]:
    changes = counts["explicit"] + counts["implicit"]
    return {
        "changes": changes,
        "shown": counts["shown"],
        "precision": share(counts["right"], counts["shown"]),
        "recall": share(counts["right"], changes),
        "top5": share(counts["top5"], 5 * counts["sets"]),
        "top10": share(counts["top10"], 10 * counts["sets"]),
        "explicit": share(counts["explicit found"], counts["explicit"]),
        "implicit": share(counts["implicit found"], counts["implicit"]),
        "leaks": sum(counts[kind] for kind in _LOOK_ALIKES),
        "leaks_by_kind": {kind: counts[kind] for kind in _LOOK_ALIKES},
        **{name: counts[name] for name in ("not_own", "bad_quotes", "bad_dates")},
    }


def _is_told_by(vault: Path, thread: Thread, earlier: Evidence, later: Evidence) -> bool:
    """The two quotes are from two stages of the thread, in order. A self-declared change may give both at once."""
    if thread.explicit:
        stages = [(thread.before + thread.after, thread.after)]
    else:
        stages = [(thread.before, thread.middle + thread.after), (thread.middle, thread.after)]
    return any(_touches(vault, earlier, first) and _touches(vault, later, second) for first, second in stages)


def _touches(vault: Path, quote: Evidence, statements: Sequence[Statement]) -> bool:
    spans = [span_of(vault, statement) for statement in statements if statement.path == quote.path]
    mine = span_of(vault, quote) if spans else None
    return any(mine and span and mine.start < span.stop and span.start < mine.stop for span in spans)
