"""Everything besides a note's path and text that decides how it is read."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from memory_garden.settings import Settings
from memory_garden.text.normal import fold, nfc
from memory_garden.vault.obsidian import ObsidianConfig, PeriodicNotes


class Conventions(NamedTuple):
    owner_names: tuple[str, ...] = ()  # Folded.
    date_order: str = "auto"
    prefix: str = ""  # From the top of Obsidian's vault to the folder that is read.
    periodic_notes: tuple[PeriodicNotes, ...] = ()
    quoted_folders: tuple[str, ...] = ()
    private_folders: tuple[str, ...] = ()

    @classmethod
    def of(cls, root: Path, config: ObsidianConfig, settings: Settings) -> "Conventions":
        return cls(
            owner_names=tuple(sorted(" ".join(fold(name).split()) for name in settings.owner_names)),
            date_order=config.date_order() if settings.date_order == "auto" else settings.date_order,
            prefix=config.prefix,
            periodic_notes=config.periodic_notes,
            quoted_folders=folder_prefixes(root, settings.quoted_folders),
            private_folders=folder_prefixes(root, settings.private_folders),
        )


def folder_prefixes(root: Path, folders: Iterable[str]) -> tuple[str, ...]:
    """Folders as people type them, in the form that `is_under` compares."""
    vault = _comparable(str(root.absolute()))
    prefixes = set()
    for folder in folders:
        # `/Diary` may be meant from the top of the vault or of the disk, so both readings are kept.
        prefixes.add(_comparable(folder))
        if Path(folder).is_absolute():
            prefixes.add(_comparable(folder).removeprefix(vault))
    return tuple(sorted(prefixes))


def is_under(path: str, prefixes: tuple[str, ...]) -> bool:
    """Whether the path is one of the folders, or lies in one. Letter case does not count."""
    return f"{path.casefold()}/".startswith(prefixes)


def _comparable(folder: str) -> str:
    parts = nfc(folder).casefold().replace("\\", "/").split("/")
    return "".join(f"{part}/" for part in parts if part not in ("", ".", "*", "**"))
