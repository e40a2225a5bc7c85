"""The settings, with their defaults. `sources` loads and saves them.

Plain dataclasses, because every command reads them, and building pydantic models would slow the quick ones.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from memory_garden.settings import values
from memory_garden.support.decoding import read_text
from memory_garden.support.resources import DEMO_VAULT

SETTINGS_FILE = "settings.toml"
KEY_FILE = "key.toml"


def _setting(default: Any, read: Callable[[Any], Any], secret: bool = False) -> Any:
    return field(default=default, metadata={"read": read}, repr=not secret)


@dataclass(frozen=True)
class Settings:
    """Each field is `MG_<NAME>` in the environment, and is described in docs/settings.md."""

    home: Path
    origins: Mapping[str, str] = field(default_factory=dict, compare=False)

    vault_path: Path | None = _setting(None, values.path)
    language: str = _setting("auto", values.one_of("auto", "en", "zh"))
    public_demo_mode: bool = _setting(False, values.switch)

    owner_names: tuple[str, ...] = _setting((), values.names)
    date_order: str = _setting("auto", values.one_of("auto", "dmy", "mdy"))
    quoted_folders: tuple[str, ...] = _setting((), values.names)
    private_folders: tuple[str, ...] = _setting((), values.names)
    excluded_folders: tuple[str, ...] = _setting((), values.names)
    follow_symlinks: bool = _setting(False, values.switch)
    history: bool = _setting(True, values.switch)

    engine: str = _setting("auto", values.one_of("auto", "rules", "local", "llm"))
    weekly_limit: int = _setting(5, values.between(3, 5))
    pair_budget: int = _setting(3000, values.between(1, 10_000_000))
    models_dir: Path | None = _setting(None, values.path)
    models_source: str | None = _setting(None, values.text)

    llm_base_url: str | None = _setting(None, values.url)
    llm_model: str | None = _setting(None, values.text)
    llm_api_key: str | None = _setting(None, values.text, secret=True)
    llm_api_key_file: Path | None = _setting(None, values.path)
    llm_remote: bool = _setting(False, values.switch)
    llm_thorough: bool = _setting(False, values.switch)
    llm_timeout: int = _setting(120, values.between(1, 3600))
    llm_concurrency: int = _setting(4, values.between(1, 64))
    llm_embedding_model: str | None = _setting(None, values.text)

    assistant_name: str | None = _setting(None, values.text)
    agent_steps: int = _setting(8, values.between(1, 100))
    agent_tool_calls: int = _setting(16, values.between(1, 200))
    agent_seconds: int = _setting(180, values.between(1, 7200))

    memory_gate: str = _setting("warn", values.one_of("off", "warn", "enforce"))
    memory_identity: bool = _setting(False, values.switch)
    memory_recent_turns: int = _setting(0, values.between(0, 50))
    memory_dual_review: bool = _setting(False, values.switch)

    @cached_property
    def vault(self) -> Path | None:
        """The folder that is read. A relative path counts from the home, never from the working directory."""
        named = DEMO_VAULT if self.public_demo_mode else self.vault_path
        return named and (self.home / named).resolve()

    def api_key(self) -> str | None:
        if self.llm_api_key or not self.llm_api_key_file:
            return self.llm_api_key
        return read_text(self.home / self.llm_api_key_file).strip()

    def shown(self) -> dict[str, Any]:
        """Every setting's value, with the key masked."""
        return {name: getattr(self, name) for name in NAMES} | {"llm_api_key": self.llm_api_key and "********"}


READERS: dict[str, Callable[[Any], Any]] = {f.name: f.metadata["read"] for f in fields(Settings) if f.metadata}
NAMES = tuple(READERS)
