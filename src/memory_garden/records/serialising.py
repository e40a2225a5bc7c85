"""Records as the JSON output has them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import PurePath
from typing import Any

from memory_garden.records.evidence import Evidence

_ABSENT_WHEN_UNSET = ("revision", "role", "relation")


def to_json(value: Any) -> Any:
    """Records as the plain lists and dicts of the JSON output."""
    if is_dataclass(value):
        plain = {f.name: to_json(getattr(value, f.name)) for f in fields(value)}
        unset = [key for key in _ABSENT_WHEN_UNSET if plain[key] is None] if isinstance(value, Evidence) else []
        return {key: item for key, item in plain.items() if key not in unset}
    if isinstance(value, Mapping):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    return str(value) if isinstance(value, PurePath) else value
