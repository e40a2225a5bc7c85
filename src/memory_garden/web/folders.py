"""Help in choosing a vault: those that Obsidian knows, and the folders within a folder. No note is opened."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_config_path

from memory_garden.errors import BadInput, GardenError
from memory_garden.support.arguments import checked_text
from memory_garden.support.decoding import read_text
from memory_garden.support.language import tr
from memory_garden.support.paths import typed_path

_SANDBOXED_ON_LINUX = (".var/app/md.obsidian.Obsidian/config/obsidian", "snap/obsidian/current/.config/obsidian")


@dataclass(frozen=True)
class Folder:
    name: str
    path: Path


@dataclass(frozen=True)
class Listing:
    path: Path
    parent: Path | None
    folders: list[Folder]
    notes: int  # Directly in it.


def typed_folder(typed: str) -> Path:
    text = checked_text(typed.strip().strip("\"'"))  # "Copy as path" adds quotes.
    if not (folder := typed_path(text)).is_dir():
        raise BadInput(
            tr(
                f"There is no folder at {text}. Give the full path of the folder that holds your notes.",
                f"{text} 不是文件夹。请填写笔记所在文件夹的完整路径。",
            )
        )
    return folder


def known_vaults() -> list[Folder]:
    """Those that still exist, the most recently opened first."""
    usual = user_config_path("obsidian", appauthor=False, roaming=True)
    opened: dict[Path, float] = {}
    for place in (usual, *(Path.home() / place for place in _SANDBOXED_ON_LINUX)):
        # The file is another program's, and a path can always be typed instead.
        with suppress(GardenError, OSError, ValueError, LookupError, TypeError, AttributeError):
            for vault in json.loads(read_text(place / "obsidian.json"))["vaults"].values():
                if (path := Path(vault["path"])).is_dir():
                    opened[path] = float(vault.get("ts", 0))
    return [Folder(path.name, path) for path in sorted(opened, key=opened.__getitem__, reverse=True)]


def listing(folder: Path) -> Listing:
    entries = sorted((e for e in folder.iterdir() if not e.name.startswith(".")), key=lambda e: e.name.casefold())
    folders = []
    for entry in entries:
        with suppress(OSError):
            if entry.is_dir():
                folders.append(Folder(entry.name, entry))
    notes = sum(entry.suffix.lower() == ".md" for entry in entries)
    return Listing(folder, None if folder.parent == folder else folder.parent, folders, notes)
