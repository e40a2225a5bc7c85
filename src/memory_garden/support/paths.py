"""Paths as people type them, and a note's path in and out."""

import os
from pathlib import Path
from urllib.parse import quote

from memory_garden.errors import BadInput
from memory_garden.support.language import tr
from memory_garden.text.normal import nfc


def typed_path(typed: Path | str) -> Path:
    """`Path.expanduser` would raise on `~drafts`, which may be a folder's real name."""
    return Path(os.path.expanduser(typed)).resolve()  # noqa: PTH111


def check_apart(home: Path, vault: Path) -> None:
    if home.is_relative_to(vault):
        raise BadInput(
            tr(
                f"The home {home} lies inside the vault, which is never written to. Choose another --home.",
                f"花园目录 {home} 位于仓库内部，而仓库绝不会被写入。请用 --home 另选位置。",
            )
        )


def relative_path(root: Path, typed: str) -> str:
    """A path as the store spells it, from whatever was typed or pasted."""
    path = Path(typed.encode("utf-8", "replace").decode().replace("\\", "/"))
    if path.is_absolute() and path.resolve().is_relative_to(root):
        path = path.resolve().relative_to(root)
    return nfc(path.as_posix())


def obsidian_link(root: Path, path: str) -> str:
    # By absolute path, which also works when the folder that we read is part of a larger vault.
    return f"obsidian://open?path={quote(str(root / path), safe='')}"
