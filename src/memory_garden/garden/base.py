"""What all of a garden's methods rest on: its settings, and the services built from them."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from memory_garden.errors import GardenError
from memory_garden.records import Purpose
from memory_garden.services import Services
from memory_garden.settings import Settings, sources
from memory_garden.store import READER
from memory_garden.support.language import speaking, speaks_its_language
from memory_garden.support.paths import check_apart, typed_path
from memory_garden.support.reporting import Reporter

if TYPE_CHECKING:
    from memory_garden.memory import Memory


@speaks_its_language
class GardenBase:
    def __init__(
        self,
        home: Path | str | None = None,
        *,
        env_file: Path | str | None = None,
        reporter: Reporter | None = None,
        **settings: Any,
    ) -> None:
        self._env_file, self._flags = env_file, settings
        with speaking(str(settings.get("language"))):
            self._built = self._build(sources.load(home, env_file, **settings), reporter or Reporter())
        self._settings_seen = sources.stamp(self._built.settings.home, env_file)
        self._configuring = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the database file. The garden opens it again if it is used again."""
        self._built.close()

    @property
    def settings(self) -> Settings:
        return self._services.settings

    @property
    def language(self) -> str:
        """Of this garden's messages: `en`, `zh` or `auto`. While the settings cannot be read, the last that could."""
        with suppress(GardenError):
            return self.settings.language
        return self._built.settings.language

    @property
    def reporter(self) -> Reporter:
        return self._services.reporter

    @property
    def vault(self) -> Path | None:
        return self.settings.vault

    @property
    def memory(self) -> Memory:
        """The derived memory: cards that the user and their agents may write."""
        with speaking(self.language):
            return self._services.memory

    def configure(self, changes: Mapping[str, Any]) -> None:
        """Save settings in the home and use them at once. An empty value restores the default."""
        for vault in filter(None, (self.vault, changes.get("vault_path"))):
            check_apart(self.settings.home, typed_path(vault))
        with self._configuring:
            before = self._built.settings
            sources.save(before, changes)
            self._reload()
            if dropped := set(before.private_folders) - set(self.settings.private_folders):
                self._built.private_folders().forget(dropped)
            if self.vault and set(self.settings.private_folders) - set(before.private_folders):
                folders = self._built.private_folders()
                folders.watch(folders.standing() | self._built.store.private_words.standing_folders())

    @property
    def _services(self) -> Services:
        """By today's settings: a running server must not undo a private folder that was set after it started."""
        if sources.stamp(self._built.settings.home, self._env_file) != self._settings_seen:
            self._reload()
        return self._built

    def _build(self, settings: Settings, reporter: Reporter) -> Services:
        return Services(settings, reporter, lambda: self._services)

    def _reload(self) -> None:
        with self._configuring:
            home, seen = self._built.settings.home, sources.stamp(self._built.settings.home, self._env_file)
            self._built.close()
            self._built = self._build(sources.load(home, self._env_file, **self._flags), self._built.reporter)
            self._settings_seen = seen

    def _synced_once(self) -> Services:
        """The services, once the vault has been read at least once: a vault named only by a setting has not."""
        if not (self.vault and self._services.store.fact(READER)):
            self._services.sync(vectors=False)
        return self._services

    def _up_to_date(self, purpose: Purpose, vectors: bool = False) -> Services:
        self._services.sync(vectors=vectors)
        self._services.engines.prepare(purpose)
        return self._services
