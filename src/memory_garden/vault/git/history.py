"""Earlier versions of the notes, from the git repository that the vault lies in.

Only `rev-parse`, `rev-list`, `log`, `ls-tree` and `cat-file` are run. None of them touches the index, and the options
below keep them from fetching, or from starting any program that the repository's configuration names.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from memory_garden.text.normal import digest, nfc
from memory_garden.vault.errors import DamagedHistory, NotANote, Unreadable
from memory_garden.vault.git.log import LOG_OPTIONS, LOG_PATHS, Change, changes_by_note
from memory_garden.vault.note_text import note_text
from memory_garden.vault.scan import LARGEST_NOTE, MARKDOWN

if TYPE_CHECKING:
    import subprocess

MOST_VERSIONS = 100

_OVERRIDES = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "diff.relative=false", "log.follow=false")
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # For a git too old to know the variable above.
    "GIT_TERMINAL_PROMPT": "0",
}
_CHUNK = 1 << 20


class Version(NamedTuple):
    commit: str
    date: str  # The author's day, in the author's time zone.
    text: str
    bulk: bool  # What is new in this version was not written on this day, so it dates nothing.


@dataclass(frozen=True)
class GitHistory:
    root: Path
    head: str
    prefix: str = ""  # The vault's folder within the repository.
    is_partial: bool = False  # A clone that lacks old file contents.
    boundaries: frozenset[str] = frozenset()  # The commits at which a shallow clone is cut off.

    @classmethod
    def open(cls, root: Path) -> GitHistory | None:
        root = root.resolve()
        try:
            with _git(root, "rev-parse", "--git-common-dir", "--show-prefix", "--verify", "HEAD^{commit}") as process:
                output, _ = process.communicate()
            if process.returncode:
                return None
            directory, prefix, head = os.fsdecode(output).rstrip("\n").rsplit("\n", 2)
            shallow = root / directory / "shallow"
            boundaries = frozenset(shallow.read_text(encoding="ascii").split() if shallow.is_file() else ())
            return cls(root, head, nfc(prefix), any((root / directory / "objects/pack").glob("*.promisor")), boundaries)
        except OSError:
            return None

    @property
    def shape(self) -> str:
        """All besides a commit's id that decides what its history shows."""
        return digest(repr((self.is_partial, sorted(self.boundaries), LOG_OPTIONS)))

    def versions(self, since: Mapping[str, str | None], log: bytes) -> Iterator[tuple[str, list[Version]]]:
        """The committed versions of each path in `since` that has any, oldest first, through renames.

        A path's versions begin with its commit in `since`, if that is still among them.
        """
        if not since:
            return
        changes = self._changes(since, log)
        with _git(self.root, "cat-file", "--batch") as process:
            for path, first in since.items():
                listed = changes.get(self.prefix + path, [])
                start = next((index + 1 for index, change in enumerate(listed) if change.commit == first), 0)
                if versions := list(_read_versions(process, [*listed[:start][-1:], *_thinned(listed[start:])])):
                    yield path, versions

    def text_in(self, path: str, commit: str) -> str | None:
        """A note as one of its commits left it."""
        changes = self._changes([path], self.log()).get(self.prefix + path, [])
        blob = next((change.blob for change in changes if change.commit.startswith(commit)), None)
        if not blob:
            return None
        with _git(self.root, "cat-file", "--batch") as process:
            return _read_text(process, blob)

    def committed_texts(self, wanted: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
        """The path and text of each wanted note in the last commit."""
        blobs = {}
        for entry in self._output("ls-tree", "-r", "-z", self.head).decode(errors="replace").split("\0"):
            about, _, path = nfc(entry).partition("\t")
            if about.startswith("100") and path.lower().endswith(MARKDOWN) and "/." not in f"/{path}" and wanted(path):
                blobs[path] = about.split()[2]
        if blobs and self.is_partial:
            present = self._present_blobs()
            blobs = {path: blob for path, blob in blobs.items() if blob in present}
        if blobs:
            with _git(self.root, "cat-file", "--batch") as process:
                yield from ((path, text) for path, blob in blobs.items() if (text := _read_text(process, blob)))

    def log(self, earlier: bytes = b"") -> bytes:
        """Every commit's changes. Given an earlier result, git walks only the commits since: a long history takes seconds."""
        shape = self.shape
        label, _, known = earlier.partition(b"\0")
        old_shape, _, old_head = label.decode().partition(" ")
        if old_shape != shape or not self._continues(old_head):
            known = self._walk(self.head)
        elif old_head != self.head:
            known = self._walk(f"{old_head}..{self.head}") + b"\0" + known
        return f"{shape} {self.head}\0".encode() + known

    def _continues(self, old_head: str) -> bool:
        """Whether plain commits, with no merge among them, lead from there to the head."""
        if old_head == self.head:
            return True
        try:
            commits = self._output("rev-list", "--parents", f"{old_head}..{self.head}", "--").decode().splitlines()
        except DamagedHistory:  # The old head may have been rewritten away.
            return False
        return any(line.endswith(old_head) for line in commits) and all(line.count(" ") == 1 for line in commits)

    def _walk(self, commits: str) -> bytes:
        # Telling an edited file from a new one takes old contents, which a partial clone would have to fetch.
        renames = "--find-renames=100%" if self.is_partial else "--find-renames"
        return self._output("log", *LOG_OPTIONS, renames, commits, "--", *LOG_PATHS)

    def _changes(self, paths: Iterable[str], log: bytes) -> dict[str, list[Change]]:
        """By path in the repository. A blob that this clone lacks is left empty."""
        changes = changes_by_note(log, [self.prefix + path for path in paths], self.boundaries)
        if not self.is_partial:
            return changes
        present = self._present_blobs()
        return {
            path: [change if change.blob in present else change._replace(blob="") for change in listed]
            for path, listed in changes.items()
        }

    def _present_blobs(self) -> set[str]:
        """Asked for a blob that it may not fetch, git would stop."""
        return set(self._output("cat-file", "--batch-all-objects", "--batch-check=%(objectname)").decode().split())

    def _output(self, *arguments: str) -> bytes:
        with _git(self.root, *arguments) as process:
            output, _ = process.communicate()
        if process.returncode:
            raise DamagedHistory
        return output


def _git(root: Path, *arguments: str) -> subprocess.Popen[bytes]:
    import subprocess

    # Inherited GIT_DIR and the like, as inside a hook, would point at another repository.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    return subprocess.Popen(
        ["git", "-C", str(root), *(word for override in _OVERRIDES for word in ("-c", override)), *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=inherited | _ENVIRONMENT,
    )


def _thinned(changes: list[Change]) -> list[Change]:
    """A day's last version stands for the day. Past the limit, the newest are kept, and the very first."""
    daily = [
        change
        for change, following in zip(changes, [*changes[1:], None], strict=False)
        if not following or (following.date, following.bulk) != (change.date, change.bulk)
    ]
    if len(daily) <= MOST_VERSIONS:
        return daily
    after_gap, *newest = daily[1 - MOST_VERSIONS :]
    return [daily[0], after_gap._replace(bulk=True), *newest]


def _read_versions(process: subprocess.Popen[bytes], changes: list[Change]) -> Iterator[Version]:
    previous, after_gap = None, False
    for change in changes:
        text = _read_text(process, change.blob) if change.blob else None
        if text is not None and text != previous:
            yield Version(change.commit, change.date, text, change.bulk or after_gap)
            previous = text
        after_gap = text is None


def _read_text(process: subprocess.Popen[bytes], blob: str) -> str | None:
    assert process.stdin and process.stdout
    try:
        os.write(process.stdin.fileno(), f"{blob}\n".encode())
    except OSError:
        raise DamagedHistory from None
    header = process.stdout.readline().split()
    if not header:
        raise DamagedHistory
    if header[-1] == b"missing":
        return None
    size = int(header[-1])
    if size > LARGEST_NOTE:
        _discard(process.stdout, size + 1)
        return None
    data = process.stdout.read(size + 1)
    if len(data) <= size:
        raise DamagedHistory
    try:
        return note_text(data[:size])
    except (NotANote, Unreadable):
        return None


def _discard(stream: IO[bytes], size: int) -> None:
    while size and (chunk := stream.read(min(size, _CHUNK))):
        size -= len(chunk)
