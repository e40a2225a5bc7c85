"""Joining an export's records with a garden's own, so that a second import adds nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from typing import TypeVar

from memory_garden.records import Revision
from memory_garden.store.user_data import KINDS, Row, UserData
from memory_garden.support import clock

T = TypeVar("T")


def merged(ours: UserData, theirs: UserData) -> tuple[UserData, dict[str, int]]:
    """Both, oldest first, and how many records of each kind were taken. Of two about one thing, the later stands."""
    both, taken = {}, {}
    for kind, columns in ((name, each.key) for name, each in KINDS.items() if each.key):
        by_key, taken[kind] = {tuple(row[name] for name in columns): row for row in ours[kind]}, 0
        for row in theirs[kind]:
            key = tuple(row[name] for name in columns)
            if key not in by_key or _is_later(row, by_key[key]):
                by_key[key] = row
                taken[kind] += 1
        both[kind] = sorted(by_key.values(), key=lambda row: _time(row["created_at"]))
    _keep_one_verdict_a_subject(both["verdicts"])

    new = _beyond(ours["sent"], theirs["sent"], key=repr)
    both["sent"], taken["sent"] = sorted(ours["sent"] + new, key=lambda row: _time(row["at"])), len(new)
    return both, taken


def merged_revisions(ours: Sequence[Revision], theirs: Sequence[Revision]) -> list[Revision]:
    """One chain in order of time, which still ends with the text that this garden last read."""
    new = _beyond(ours, reversed(theirs), key=lambda revision: (revision.seen_at, revision.text))
    chain = sorted([*reversed(new), *ours], key=lambda revision: _time(revision.seen_at))
    if ours and chain[-1].text != ours[-1].text:
        chain.append(replace(ours[-1], seen_at=max(clock.now(), chain[-1].seen_at, key=_time)))
    distinct = (next(same) for _, same in groupby(chain, key=lambda revision: revision.text))
    return [replace(revision, number=number) for number, revision in enumerate(distinct, 1)]


def _beyond(ours: Iterable[T], theirs: Iterable[T], key: Callable[[T], object]) -> list[T]:
    """Theirs, less one for each equal entry of ours. Equal ones are counted: a request may be sent twice in a second."""
    left, new = Counter(map(key, ours)), []
    for entry in theirs:
        left[key(entry)] -= 1
        if left[key(entry)] < 0:
            new.append(entry)
    return new


def _is_later(row: Row, other: Row) -> bool:
    retracted_since = row.get("retracted_at") and not other.get("retracted_at")
    return bool(retracted_since) or _time(row["created_at"]) > _time(other["created_at"])


def _keep_one_verdict_a_subject(verdicts: list[Row]) -> None:
    standing = [verdict for verdict in verdicts if not verdict["retracted_at"]]
    latest = {verdict["subject_id"]: verdict for verdict in standing}
    for verdict in standing:
        if (successor := latest[verdict["subject_id"]]) is not verdict:
            verdict["retracted_at"] = successor["created_at"]


def _time(moment: str) -> float:
    return datetime.fromisoformat(moment).timestamp()
