"""Looking after a garden: moving it (`export`, `import_`), erasing from it (`purge`), and checking it (`doctor`)."""

from __future__ import annotations

from pathlib import Path

from memory_garden.parts import Parts
from memory_garden.records import Check, Purge, Transfer


class Upkeep:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def export(self, folder: Path | None = None) -> Transfer:
        """Without a folder, a dated one is made in the home."""
        from memory_garden.upkeep.exporting import export

        return export(self._parts, folder)

    def import_(self, folder: Path) -> Transfer:
        from memory_garden.upkeep.importing import import_

        return import_(self._parts, folder)

    def purge(self, path: str, erase: bool) -> Purge:
        from memory_garden.upkeep.purging import purge

        return purge(self._parts, path, erase)

    def unpurge(self, path: str) -> None:
        from memory_garden.upkeep.purging import unpurge

        unpurge(self._parts, path)

    def doctor(self) -> list[Check]:
        from memory_garden.upkeep.doctor import examine

        return examine(self._parts)
