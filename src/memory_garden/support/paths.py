"""Paths as people type them, and a note's path in and out."""

import os
from pathlib import Path
from urllib.parse import quote

from memory_garden.text.normal import nfc


def typed_path(typed: Path | str) -> Path:
    """`Path.expanduser` would raise on `~drafts`, which may be a folder's real name."""
    return Path(os.path.expanduser(typed)).resolve()  # noqa: PTH111


def relative_path(root: Path, typed: str) -> str:
    """A path as the store spells it, from whatever was typed or pasted."""
    path = Path(typed.encode("utf-8", "replace").decode().replace("\\", "/"))
    if path.is_absolute() and path.resolve().is_relative_to(root):
        path = path.resolve().relative_to(root)
    return nfc(path.as_posix())


def obsidian_link(root: Path, path: str) -> str:
    # By absolute path, which also works when the folder that we read is part of a larger vault.
    return f"obsidian://open?path={quote(str(root / path), safe='')}"
