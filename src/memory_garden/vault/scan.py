"""The walk over the vault's folders. It opens no file, since it is all that a sync without changes does."""

import errno
import os
import stat
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from memory_garden.records import Skipped
from memory_garden.support.language import tr
from memory_garden.text.normal import nfc
from memory_garden.vault.errors import cannot_read
from memory_garden.vault.eviction import evicted, is_evicted
from memory_garden.vault.exclusions import Exclusions

LARGEST_NOTE = 10 * 1024 * 1024
MARKDOWN = (".md", ".markdown")

_LATEST_TIME = 2**63 - 1  # What SQLite can hold.
_EVICTED = ".icloud"
_WINDOWS_JUNCTION = 0xA0000003


class NoteFile(NamedTuple):
    path: str  # Relative to the vault, with `/`, in NFC.
    location: str  # As the file system spells it.
    size: int
    mtime_ns: int  # Or its last rename, or a write whose time was put back, where the system keeps those.


@dataclass(frozen=True)
class Scan:
    """`unreachable` lists the notes and folders that exist but cannot be read now."""

    files: list[NoteFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unreachable: list[Skipped] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # The paths of files that are not Markdown.
    exclusions_unknown: bool = False
    ignored: tuple[str, ...] | None = None  # Obsidian's Excluded files, if their list could be read.


def too_large() -> str:
    return tr("larger than 10 MB; split it into smaller notes", "超过 10 MB，请拆成几篇笔记")


class Walk:
    def __init__(self, root: Path, exclusions: Exclusions, follow_symlinks: bool) -> None:
        self._exclusions = exclusions
        self._follow_symlinks = follow_symlinks
        self._found = Scan()
        self._pending = [("", str(root))]
        self._trees = [root.resolve()]  # The vault, and each place that a followed link has added to it.
        self._taken: set[str] = set()

    def run(self) -> Scan:
        while self._pending:
            self._list(*self._pending.pop())
        self._found.files.sort()
        return self._found

    def _list(self, prefix: str, location: str) -> None:
        try:
            with os.scandir(location) as listing:
                # Of two spellings of one name, the composed one sorts last, and so comes first here.
                entries = sorted(listing, key=lambda entry: entry.name, reverse=True)
        except OSError as error:
            self._found.unreachable.append(Skipped(prefix.rstrip("/"), cannot_read(error)))
            return
        for entry in entries:
            path = prefix + nfc(entry.name)
            if not entry.name.startswith("."):
                try:
                    if reason := self._visit(path, entry):
                        self._found.skipped.append(Skipped(_printable(path), reason))
                except FileNotFoundError:
                    continue
                except OSError as error:
                    self._found.unreachable.append(Skipped(_printable(path), cannot_read(error)))
        for entry in entries:
            if entry.name.startswith(".") and entry.name.endswith(_EVICTED):
                self._note_evicted(prefix + nfc(entry.name[1:].removesuffix(_EVICTED)))

    def _visit(self, path: str, entry: os.DirEntry[str]) -> str | None:
        """Take the entry in, pass it over, or give the reason to skip it."""
        is_markdown = path.lower().endswith(MARKDOWN)
        is_link = _is_link(entry)
        if is_link and _leads_nowhere(entry):
            if is_markdown or "." not in entry.name:
                self._note_broken_link(path)
            return None
        is_folder = entry.is_dir()
        if not (is_folder or is_markdown):
            self._found.others.append(path)
            return None
        reason = (
            (self._exclusions.of_folder(path) if is_folder else self._exclusions.of_file(path))
            or self._claim_name(path)
            or (self._claim_target(Path(entry.path).resolve()) if is_link else None)
        )
        if reason:
            return reason
        if is_evicted(entry.stat()):
            self._found.unreachable.append(Skipped(path, evicted()))
        elif is_folder:
            self._pending.append((f"{path}/", entry.path))
        else:
            return self._add_note(path, entry)
        return None

    def _add_note(self, path: str, entry: os.DirEntry[str]) -> str | None:
        status = entry.stat()
        if not stat.S_ISREG(status.st_mode):
            return tr("a pipe, socket or device, not a file", "是管道、套接字或设备，不是文件")
        if status.st_size > LARGEST_NOTE:
            return too_large()
        touched = min(max(status.st_mtime_ns, status.st_ctime_ns), _LATEST_TIME)
        self._found.files.append(NoteFile(path, entry.path, status.st_size, touched))
        return None

    def _claim_name(self, path: str) -> str | None:
        if _printable(path) != path:
            return tr("its name is not valid Unicode; rename it", "名称不是有效的 Unicode，请重命名")
        if path in self._taken:
            return tr(
                "a second spelling of the same name, with accents stored differently; rename one",
                "与另一项同名，只是 Unicode 写法不同，请重命名其中之一",
            )
        self._taken.add(path)
        return None

    def _claim_target(self, target: Path) -> str | None:
        if any(tree.is_relative_to(target) for tree in self._trees):
            return tr("a symlink that loops back to what is already read", "绕回已读内容的符号链接")
        if any(target.is_relative_to(tree) for tree in self._trees):
            return tr("a symlink to another place in the vault", "指向仓库内另一处的符号链接")
        if not self._follow_symlinks:
            return tr(
                "a symlink that leaves the vault; set MG_FOLLOW_SYMLINKS=true to read it",
                "指向仓库之外的符号链接；设置 MG_FOLLOW_SYMLINKS=true 即可读取",
            )
        self._trees.append(target)
        return None

    def _note_broken_link(self, path: str) -> None:
        # A link that is followed may lead to a drive that is only unplugged.
        listed = self._found.unreachable if self._follow_symlinks else self._found.skipped
        reason = tr("a symlink that is broken or leads to itself", "失效或指向自身的符号链接")
        listed.append(Skipped(_printable(path), reason))

    def _note_evicted(self, path: str) -> None:
        if path.lower().endswith(MARKDOWN) and path not in self._taken and not self._exclusions.of_file(path):
            self._found.unreachable.append(Skipped(_printable(path), evicted()))


def _is_link(entry: os.DirEntry[str]) -> bool:
    if os.name == "nt" and getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == _WINDOWS_JUNCTION:
        return True
    return entry.is_symlink()


def _leads_nowhere(link: os.DirEntry[str]) -> bool:
    try:
        link.stat()
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP):
            return True
        raise
    return False


def _printable(path: str) -> str:
    return path if path.isascii() else path.encode("utf-8", "replace").decode()
