"""Carrying out a plan: read the files that may have changed, and write what did."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from memory_garden.errors import VaultError
from memory_garden.ids import new_id
from memory_garden.language import tr
from memory_garden.records import Skipped
from memory_garden.reporting import Reporter
from memory_garden.store import GENERATION, Store
from memory_garden.store.notes import NoteState, Rejection
from memory_garden.store.passage_writer import PassageWriter
from memory_garden.sync.identify import Glimpse, identify
from memory_garden.sync.plan import Plan, lies_in, purged_note
from memory_garden.sync.reading import editions, first_reading, with_corrections, with_history
from memory_garden.vault import NotANote, NoteFile, NoteText, Unreadable, Vault
from memory_garden.vault.history import GitHistory, Version
from memory_garden.vault.parsed import ParsedNote

_BATCH_BYTES = 600_000
_SETTLING_NS = 2_000_000_000  # Some file systems keep times to two seconds, and editors truncate before they write.
_FEWEST_ALARMING_LOSSES = 3


class _Read(NamedTuple):
    file: NoteFile
    content: NoteText
    commits: list[Version]
    parsed: ParsedNote | None  # None when the stored reading still holds.


class Update:
    def __init__(
        self, store: Store, vault: Vault, git: GitHistory | None, plan: Plan, reporter: Reporter, history: bool
    ) -> None:
        self._store, self._vault, self._git, self._plan = store, vault, git, plan
        self._reporter, self._history = reporter, history
        self._corrections = store.notes.corrections()
        self._purged = set(store.notes.purged().values())
        self._known = self._identify()
        self._counts: Counter[str] = Counter()
        self._altered = False

    def apply(self, accept_loss: bool) -> Counter[str]:
        claimed = {note.id for note in self._known.values()}
        if not accept_loss:
            self._refuse_sudden_loss([note for note in self._plan.missing if note.id not in claimed])
        with self._store.db.transaction() as connection, PassageWriter(connection) as writer:
            for batch in self._batches():
                writer.wait()
                for read in batch:
                    self._write(read, writer)
                writer.index_in_background()
            writer.wait()
            self._remove_the_rest(writer)
        self._store.notes.set_rejections(self._plan.rejections)
        if self._altered:
            self._store.set_fact(GENERATION, new_id("G"))
        return self._counts

    def _identify(self) -> dict[str, NoteState]:
        plan, glimpses = self._plan, {}
        staying = {file.path: plan.live[file.path] for file in plan.to_read if file.path in plan.live}
        if not (staying or plan.missing or plan.retired):
            return {}
        for file in plan.to_read:
            try:
                glimpses[file.path] = Glimpse.of(self._vault.read(file))
            except (NotANote, Unreadable):
                continue  # Reported when it is read for its text.
        unread = {path: note for path, note in staying.items() if path not in glimpses}
        return unread | identify(plan, glimpses, lambda note_id: self._store.notes.latest_text(note_id) or "")

    def _refuse_sudden_loss(self, lost: list[NoteState]) -> None:
        gone, total = sum(not lies_in(note.path, self._plan.skipped) for note in lost), len(self._plan.live)
        if gone * 2 > total and (gone >= _FEWEST_ALARMING_LOSSES or not (self._plan.to_read or self._plan.unchanged)):
            raise VaultError(
                tr(
                    f"{gone} of this garden's {total} notes are not in {self._vault.root}, so nothing was changed. If "
                    "that is right, add --confirm to `sync` or `init`; another vault needs another --home.",
                    f"花园里的 {total} 篇笔记有 {gone} 篇不在 {self._vault.root} 中，因此未作任何改动。"
                    "如果确实如此，请给 `sync` 或 `init` 加上 --confirm；另一个仓库请用另一个 --home。",
                )
            )

    def _batches(self) -> Iterator[list[_Read]]:
        """Reads and parses without touching the database, which is busy indexing the batch before."""
        batch, size, task = [], 0, tr("Reading notes", "正在读取笔记")
        for done, (file, commits) in enumerate(self._with_commits(), 1):
            if read := self._read(file, commits):
                batch.append(read)
                size += file.size * (1 + len(commits))
            self._reporter.progress(task, done, len(self._plan.to_read))
            if size >= _BATCH_BYTES:
                yield batch
                batch, size = [], 0
        yield batch

    def _with_commits(self) -> Iterator[tuple[NoteFile, list[Version]]]:
        files = {file.path: file for file in self._plan.to_read}
        if self._git and files:
            for path, commits in self._git.versions(list(files)):
                yield files.pop(path), commits
        yield from ((file, []) for file in files.values())

    def _read(self, file: NoteFile, commits: list[Version]) -> _Read | None:
        known = self._known.get(file.path)
        try:
            if known and known.size > 0 and file.size == 0 and _is_settling(file):
                raise Unreadable(tr("it is being written", "正在写入"))
            content = self._vault.read(file)
            if file.size and content.digest in self._purged:
                self._plan.skipped.append(purged_note(file.path))
                return None
            same = known and known.live and (known.path, known.digest) == (file.path, content.digest)
            if same and file.path not in self._plan.to_parse_anyway:
                return _Read(file, content, commits, None)
            return _Read(file, content, commits, self._vault.parse(file.path, content.text))
        except Unreadable as error:
            self._plan.skipped.append(Skipped(file.path, str(error)))
        except NotANote as error:
            self._plan.rejections.append(Rejection(file.path, file.size, file.mtime_ns, str(error)))
            self._known.pop(file.path, None)
        return None

    def _write(self, read: _Read, writer: PassageWriter) -> None:
        (file, content, commits, parsed), notes = read, self._store.notes
        known = self._known.get(file.path)
        note_id = known.id if known else new_id("N", length=12)
        mtime_ns = -1 if _is_settling(file) else file.mtime_ns
        if parsed is None:
            notes.touch(note_id, file.size, mtime_ns)
            self._counts["unchanged"] += 1
            return

        edited = not known or notes.latest_text(note_id) != content.text
        if edited:
            notes.add_revision(note_id, file.path, content.text)
        reading = first_reading(parsed)
        if self._history and (known or commits):
            past = editions(self._vault, file.path, content.text, parsed, commits, notes.revisions(note_id))
            reading = with_history(reading, past)
        if note_id in self._corrections:
            reading = with_corrections(reading, self._corrections[note_id])
        in_git = bool(commits) and commits[-1].text == content.text
        notes.save(NoteState(note_id, file.path, True, file.size, mtime_ns, content.digest, in_git), reading.facts)
        writer.replace(note_id, reading.passages, reading.replaced)
        self._counts[_outcome(known, file.path, edited)] += 1
        self._altered = True

    def _remove_the_rest(self, writer: PassageWriter) -> None:
        plan, kept = self._plan, {note.id for note in self._known.values()}
        unsure = plan.missing + [plan.live[file.path] for file in plan.to_read if file.path in plan.live]
        gone = [note.id for note in unsure if note.id not in kept]
        for note_id in gone:
            writer.replace(note_id, [])
        self._store.notes.retire(gone)
        self._counts["removed"] = len(gone)
        self._altered |= bool(gone)


def _outcome(known: NoteState | None, path: str, edited: bool) -> str:
    if not known or not known.live:
        return "added"
    return "moved" if known.path != path else "changed" if edited else "unchanged"


def _is_settling(file: NoteFile) -> bool:
    """A file this fresh may change again without its time changing, so its time is not trusted."""
    return abs(time.time_ns() - file.mtime_ns) < _SETTLING_NS
