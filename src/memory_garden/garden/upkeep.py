"""Copying, erasing and checking what is stored."""

from __future__ import annotations

from pathlib import Path

from memory_garden.garden.base import GardenBase
from memory_garden.records import Check, Purge, Transfer
from memory_garden.store.home import accept_lost_database
from memory_garden.support.language import speaks_its_language
from memory_garden.support.paths import typed_path


@speaks_its_language
class UpkeepMethods(GardenBase):
    def export(self, folder: Path | str | None = None) -> Transfer:
        """Write all that cannot be rebuilt from the vault, in readable form; by default to a dated folder in the home."""
        from memory_garden.upkeep.exporting import export

        services, place = self._services, typed_path(folder) if folder else None
        return export(lambda: services.store, services.settings, services.reporter, place)

    def import_(self, folder: Path | str) -> Transfer:
        """Merge an export into this garden. Doing it twice adds nothing."""
        from memory_garden.upkeep.importing import import_, read_export

        def sync() -> bool:
            return self._services.sync_if_possible()  # Not bound earlier: the import changes the settings.

        export = read_export(typed_path(folder))
        accept_lost_database(self.settings.home)
        imported = import_(export, self._services.store, lambda: self.settings, self.configure, sync, self.reporter)
        self.memory.follow_verdicts()
        return imported

    def purge(self, path: str, *, erase: bool = False) -> Purge:
        """List what is stored of a note. With `erase`, erase it all for good and stop reading the note."""
        from memory_garden.upkeep.purging import known_path, purge

        services = self._services
        path = known_path(services.store, self.vault, services.sync_if_possible, path)
        return purge(services.store, services.memory, self.vault, services.reporter, path, erase)

    def unpurge(self, path: str) -> None:
        """Let a purged note be read again. What was erased stays erased."""
        from memory_garden.upkeep.purging import unpurge

        unpurge(self._services.store, self.vault, path)

    def doctor(self) -> list[Check]:
        from memory_garden.upkeep.doctor import examine

        services = self._services
        return examine(
            services.settings,
            services.engines,
            vault=services.vault,
            store=lambda: services.store,
            memory=lambda: services.memory,
            gate=lambda: services.gate,
        )
