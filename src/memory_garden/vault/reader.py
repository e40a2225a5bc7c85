"""The vault as the rest of the program sees it."""

from __future__ import annotations

import hashlib
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from memory_garden.errors import VaultError
from memory_garden.records import Skipped
from memory_garden.settings import Settings
from memory_garden.support.language import tr
from memory_garden.vault.conventions import Conventions
from memory_garden.vault.errors import NotANote, Unreadable, cannot_read
from memory_garden.vault.eviction import evicted, is_evicted
from memory_garden.vault.exclusions import Exclusions
from memory_garden.vault.note_text import NoteText, note_text
from memory_garden.vault.obsidian import read_config
from memory_garden.vault.parsed import ParsedNote
from memory_garden.vault.scan import LARGEST_NOTE, NoteFile, Scan, Walk, too_large

if TYPE_CHECKING:
    from memory_garden.vault.git.history import GitHistory

# Raise this whenever the same file would be read differently: every note is then parsed again.
PARSER_VERSION = 7


class Vault:
    def __init__(self, root: Path, settings: Settings) -> None:
        self.root = root
        self._config = read_config(root)
        self._follow_symlinks = settings.follow_symlinks
        self._exclusions = Exclusions(root, self._config, settings)
        self._conventions = Conventions.of(root, self._config, settings)
        self.version = hashlib.sha256(ascii((PARSER_VERSION, self._conventions)).encode()).hexdigest()[:20]

    def scan(self) -> Scan:
        """List the notes without opening any."""
        self._require_folder()
        found = Walk(self.root, self._exclusions, self._follow_symlinks).run()
        found.skipped.extend(self._config.problems)
        if not self._config.exclusions_unknown:
            return replace(found, ignored=self._config.ignored_places())
        reason = tr(
            "until Obsidian's Excluded files can be read, no new note is added and no note leaves this machine",
            "在能读取 Obsidian 的“忽略文件”之前，不再添加新笔记，任何笔记也不会离开本机",
        )
        return replace(found, unreachable=[*found.unreachable, Skipped("/", reason)], exclusions_unknown=True)

    def read(self, file: NoteFile) -> NoteText:
        try:
            if is_evicted(Path(file.location).stat()):  # Perhaps since the scan.
                raise Unreadable(evicted())
            with open(file.location, "rb", buffering=0, opener=_open_without_waiting) as stream:
                before = os.fstat(stream.fileno())
                if before.st_size > LARGEST_NOTE:
                    raise NotANote(too_large())
                data = stream.read() or b""
                after = os.fstat(stream.fileno())
        except OSError as error:
            raise Unreadable(cannot_read(error)) from None
        if (len(data), before.st_mtime_ns) != (after.st_size, after.st_mtime_ns):
            raise Unreadable(tr("changed while it was being read; sync again", "读取时正被修改，请再同步一次"))
        return NoteText(hashlib.sha256(data).hexdigest(), note_text(data))

    def parse(self, path: str, text: str) -> ParsedNote:
        # The parser's imports and patterns cost more than a whole sync that finds no change.
        from memory_garden.vault.markdown.note import parse_note

        return parse_note(path, text, self._conventions)

    @property
    def in_repository(self) -> bool:
        return any(os.path.lexists(folder / ".git") for folder in (self.root, *self.root.resolve().parents))

    def history(self) -> GitHistory | None:
        """None without a repository that git can read and that has a commit."""
        if not self.in_repository:
            return None
        from memory_garden.vault.git.history import GitHistory

        return GitHistory.open(self.root)

    def fingerprint(self) -> str:
        """A hash of every name, mode, modification time and byte under the root, notes or not."""
        from memory_garden.vault.fingerprint import fingerprint

        self._require_folder()
        return fingerprint(self.root)

    def _require_folder(self) -> None:
        try:
            os.scandir(self.root).close()
        except NotADirectoryError:
            raise VaultError(
                tr(
                    f"{self.root} is a file. Name the vault's folder.",
                    f"{self.root} 是一个文件，请指定仓库所在的文件夹。",
                )
            ) from None
        except OSError as error:
            raise VaultError(
                tr(
                    f"Cannot open the vault folder {self.root}: {error.strerror}. "
                    "Connect its drive, or run `init` with the folder's present place.",
                    f"无法打开仓库文件夹 {self.root}：{error.strerror}。请接上所在磁盘，或用它现在的位置运行 `init`。",
                )
            ) from None


def _open_without_waiting(location: str, flags: int) -> int:
    """A note may have been replaced by a pipe since the scan, and opening that would wait for ever."""
    return os.open(location, flags | getattr(os, "O_NONBLOCK", 0))
