"""Writing a report where the user asks, which is never in the vault."""

from pathlib import Path

from memory_garden.errors import BadInput
from memory_garden.support.files import write_atomically
from memory_garden.support.language import tr


def save(text: str, file: Path, vault: Path | None, home: Path) -> None:
    if vault and lies_in(file, vault):
        raise BadInput(
            tr(
                f"{file} lies inside the vault, which is never written to. Choose another place, and copy it in yourself.",
                f"{file} 位于仓库内部，而仓库绝不会被写入。请另选位置，需要时自己复制进去。",
            )
        )
    if file.is_dir():
        raise BadInput(tr(f"{file} is a folder. Name a file in it.", f"{file} 是文件夹，请指定文件名。"))
    if file.exists() and lies_in(file, home):
        raise BadInput(
            tr(f"{file} may be part of the garden. Choose another name.", f"{file} 可能是花园的一部分，请另选文件名。")
        )
    write_atomically(file, text)


def lies_in(file: Path, folder: Path) -> bool:
    """Also by identity, since most disks take any mix of upper and lower case."""
    same = folder.exists() and any(each.exists() and each.samefile(folder) for each in (file, *file.parents))
    return same or file.is_relative_to(folder)
