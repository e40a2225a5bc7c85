"""The models, and what may go and did go to them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Purpose = Literal["ask", "extract", "capture", "private"]


@dataclass(frozen=True)
class Provider:
    id: str
    name: str
    base_url: str
    needs_key: bool


@dataclass(frozen=True)
class ModelStatus:
    ready: bool
    download_megabytes: int
    folder: str
    unavailable: str | None = None  # Why the local engine cannot run on this machine.


@dataclass(frozen=True)
class Consent:
    host: str
    purpose: Purpose
    granted_at: str


@dataclass(frozen=True)
class Sent:
    """One request to a model, or one result given to a host. `passages` are `path:line`; the text itself is not kept."""

    at: str
    destination: str
    purpose: str
    characters: int
    passages: tuple[str, ...]
