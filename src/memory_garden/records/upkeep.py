"""The results of an export, an import, a purge and the doctor."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Transfer:
    """An export or an import: how many records of each kind."""

    path: str
    counts: Mapping[str, int]


@dataclass(frozen=True)
class Purge:
    """What erasing a note takes with it: how many records of each kind."""

    path: str
    counts: Mapping[str, int]
    erased: bool


@dataclass(frozen=True)
class Check:
    name: str
    state: Literal["ok", "warning", "problem"]
    detail: str
    remedy: str | None = None
