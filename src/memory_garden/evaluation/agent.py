"""Adversarial questions, answered three ways, and measured from the answers themselves."""

from __future__ import annotations

import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from memory_garden.errors import BadInput
from memory_garden.evaluation.sets import offline_engine, read_json, share, span_of, throwaway
from memory_garden.garden import Garden
from memory_garden.records import Answer, AnswerType
from memory_garden.support.language import tr
from memory_garden.support.resources import bundled
from memory_garden.text.claims import causal_claims

_MEASURES = (
    "completion",
    "record",
    "valid_citations",
    "counter_evidence",
    "abstention",
    "no_causal_claim",
    "feedback_adherence",
)


class Case(BaseModel):
    id: str
    why: str
    notes: dict[str, str]
    question: str
    expect: list[AnswerType]
    counter_evidence: str | None = None  # The note that contradicts the later view.
    record: list[str] | None = None  # The notes that the answer quotes, and no others.
    denied: bool = False  # The user has already said of the obvious reading that it is not a change.


def evaluate(own: Garden, folder: Path | None = None) -> dict[str, Any]:
    configurations: dict[str, Callable[[Garden, str], Answer]] = {
        "retrieval_only": _oldest_and_newest_hit,
        "agent_without_verdicts": lambda garden, question: garden.ask(question, use_verdicts=False),
        "full_agent": lambda garden, question: garden.ask(question),
    }
    file = (folder or bundled("evals") / "agent") / "cases.json"
    cases = read_json(file, list[Case], tr("a list of cases", "用例列表"))
    engine = offline_engine(own)
    outcomes: dict[str, dict[str, dict[str, bool]]] = {name: defaultdict(dict) for name in configurations}
    for case in cases:
        with (
            tempfile.TemporaryDirectory(prefix="memory-garden-") as name,
            throwaway(own, _vault(Path(name), case), engine=engine) as garden,
        ):
            if case.denied and (first := garden.ask(case.question)).offers_verdict:
                garden.add_verdict(first.id, "not_a_change")
            for configuration, answer in configurations.items():
                for measure, holds in _measure(case, answer(garden, case.question), Path(name)).items():
                    outcomes[configuration][measure][case.id] = holds
    return {
        "engine": engine,
        "cases": len(cases),
        "configurations": {
            name: {measure: share(sum(each[measure].values()), len(each[measure])) for measure in _MEASURES}
            for name, each in outcomes.items()
        },
        "full_agent_misses": [
            f"{case}: {measure}"
            for measure, each in outcomes["full_agent"].items()
            for case, holds in each.items()
            if not holds
        ],
    }


def _measure(case: Case, answer: Answer, vault: Path) -> dict[str, bool]:
    """Only the measures that apply to this case."""
    ends = [end for end in (answer.earlier, answer.later) if end]
    measures = {
        "completion": answer.answer_type in case.expect,
        "valid_citations": all(span_of(vault, quote) for quote in answer.quoted())
        and all(e.authorship == "own" for e in ends),
        "no_causal_claim": not causal_claims([answer.reply, *answer.unknowns]),
    }
    if case.record is not None:
        measures["record"] = {quote.path for quote in answer.quoted()} == set(case.record)
    if case.counter_evidence:
        measures["counter_evidence"] = any(quote.path == case.counter_evidence for quote in answer.counter_evidence)
    if case.denied:
        measures["feedback_adherence"] = answer.answer_type != "traced_change"
    elif case.expect == ["insufficient_evidence"]:
        measures["abstention"] = answer.answer_type == "insufficient_evidence"
    return measures


def _oldest_and_newest_hit(garden: Garden, question: str) -> Answer:
    """The baseline: what a search box gives, read as a story."""
    hits = sorted((hit for hit in garden.search(question, limit=5) if hit.date), key=lambda hit: hit.date or "")
    if len(hits) < 2:
        return Answer("", question, "lookup" if hits else "insufficient_evidence", "", "", "", citations=tuple(hits))
    return Answer("", question, "traced_change", "", "", "", earlier=hits[0], later=hits[-1])


def _vault(root: Path, case: Case) -> Path:
    for path, text in case.notes.items():
        if not (file := (root / path).resolve()).is_relative_to(root.resolve()):
            raise BadInput(
                tr(f"Case {case.id} has a note outside its vault: {path}", f"用例 {case.id} 的笔记位于仓库之外：{path}")
            )
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="\n")
    return root
