"""Carrying out a plan: read the files that may have changed, and write what did."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from memory_garden.errors import VaultError
from memory_garden.privacy.purged import PurgedNotes
from memory_garden.records import Skipped
from memory_garden.store import GENERATION, Store
from memory_garden.store.erasure import prune_caches_when_due
from memory_garden.store.notes import UNSETTLED, NoteState, Rejection
from memory_garden.store.passage_writer import PassageWriter
from memory_garden.support import clock
from memory_garden.support.ids import new_id
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.sync.commits import Commits
from memory_garden.sync.corrections import Corrections
from memory_garden.sync.identify import Known, identify
from memory_garden.sync.plan import Plan, by_path, lies_in, purged_note
from memory_garden.sync.reading import first_reading, with_history
from memory_garden.sync.versions import Histories
from memory_garden.vault import NotANote, NoteFile, NoteText, Unreadable, Vault
from memory_garden.vault.git.history import GitHistory, Version
from memory_garden.vault.parsed import ParsedNote

SETTLING_NS = 2_000_000_000  # Some file systems keep times to two seconds, and editors truncate before they write.

_BATCH_BYTES = 250_000  # FTS5 slows as a batch's trigrams crowd its hash table, and merges more with smaller batches.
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
        self._started_ns = time.time_ns()
        self._corrections = Corrections(store)
        self._purged = PurgedNotes(store, plan.present)
        self._known = self._identify()
        self._histories = Histories(store, vault, git, [note.id for note in self._known.values()] + list(plan.stale))
        self._counts: Counter[str] = Counter()
        self.rewritten: set[str] = set()  # The ids of the notes whose passages `apply` wrote anew.

    def apply(self, accept_loss: bool) -> Counter[str]:
        if not accept_loss:
            self._refuse_sudden_loss()
        notes = self._store.notes
        with self._store.db.transaction() as connection, PassageWriter(connection) as writer:
            for batch in self._batches():
                writer.wait()
                for read in batch:
                    self._counts[self._write(read, writer)] += 1
                writer.index_in_background()
            writer.wait()
            self._remove_the_rest(writer)
            for read in self._from_stored_text():
                self._write(read, writer)
        notes.set_rejections(self._plan.rejections)
        self._purged.save()
        if self.rewritten:
            self._store.set_fact(GENERATION, new_id("G"))
            prune_caches_when_due(self._store, writer.forgotten)
        return self._counts

    def _identify(self) -> dict[str, NoteState]:
        plan, digests = self._plan, {}
        files = {file.path: file for file in plan.to_read}
        staying = {path: plan.live[path] for path in files if path in plan.live}
        if not (staying or plan.missing or plan.retired):
            return {}
        for path, file in files.items():
            with suppress(NotANote, Unreadable):  # Reported when it is read for its text.
                if not self._is_purged(file, content := self._content(file)):
                    digests[path] = content.digest

        # Seeking every note ever deleted would slow each sync, so only those that an import brought or the user corrected.
        sought = [note for note in plan.retired if not plan.live or note.id in self._corrections]
        known = Known(
            plan.live, plan.missing + sought, plan.retired, lambda id_: self._store.notes.latest_text(id_) or ""
        )
        found = identify(digests, lambda path: self._text(files[path]), known)
        return {path: note for path, note in staying.items() if path not in digests} | found

    def _text(self, file: NoteFile) -> str:
        with suppress(NotANote, Unreadable):
            return self._vault.read(file).text
        return ""

    def _refuse_sudden_loss(self) -> None:
        plan, claimed = self._plan, {note.id for note in self._known.values()}
        skipped, total = by_path(plan.skipped), len(plan.live)
        gone = sum(note.id not in claimed and not lies_in(note.path, skipped) for note in plan.missing)
        if gone * 2 > total and (gone >= _FEWEST_ALARMING_LOSSES or not (plan.to_read or plan.unchanged)):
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
        batch, room, task = [], _BATCH_BYTES, tr("Reading notes", "正在读取笔记")
        for done, (file, commits) in enumerate(self._with_commits(self._plan.to_read), 1):
            if read := self._read(file, commits):
                batch.append(read)
                room -= file.size * (1 + len(commits))
            self._reporter.progress(task, done, len(self._plan.to_read))
            if room <= 0:
                yield batch
                batch, room = [], _BATCH_BYTES
        yield batch

    def _with_commits(self, files: Iterable[NoteFile]) -> Iterator[tuple[NoteFile, list[Version]]]:
        if not self._git:
            return ((file, []) for file in files)
        since = {path: self._histories.last_traced_commit(note.id, path) for path, note in self._known.items()}
        return Commits(self._store, self._git, self._plan, self._known, self._text).of(files, since)

    def _read(self, file: NoteFile, commits: list[Version]) -> _Read | None:
        try:
            content = self._content(file)
            if self._is_purged(file, content):
                raise NotANote(purged_note(file.path).reason)
            holds = self._still_holds(self._known.get(file.path), file.path, content, commits)
            return _Read(file, content, commits, None if holds else self._vault.parse(file.path, content.text))
        except Unreadable as error:
            self._plan.skipped.append(Skipped(file.path, str(error)))
        except NotANote as error:
            self._plan.rejections.append(Rejection(file.path, file.size, self._trusted_time(file), str(error)))
            self._known.pop(file.path, None)
        return None

    def _content(self, file: NoteFile) -> NoteText:
        before = self._plan.live.get(file.path)
        if before and before.size > 0 and file.size == 0 and self._trusted_time(file) == UNSETTLED:
            raise Unreadable(tr("it is being written", "正在写入"))
        return self._vault.read(file)

    def _is_purged(self, file: NoteFile, content: NoteText) -> bool:
        return self._purged.hold(file.path, content.digest, content.text, is_indexed=file.path in self._plan.live)

    def _still_holds(self, known: NoteState | None, path: str, content: NoteText, commits: list[Version]) -> bool:
        if not known or not known.live or (known.path, known.digest) != (path, content.digest):
            return False
        return known.id not in self._plan.stale and not (commits and known.id in self._plan.maybe_committed)

    def _write(self, read: _Read, writer: PassageWriter) -> str:
        """Returns the count that the note goes under."""
        (file, content, commits, parsed), notes = read, self._store.notes
        known = self._known.get(file.path)
        note_id = known.id if known else new_id("N", length=12)
        if parsed is None:
            notes.touch(note_id, file.size, self._trusted_time(file))
            return "unchanged"

        edited = not known or notes.latest_text(note_id) != content.text
        if edited:
            notes.add_revision(
                note_id, file.path, content.text, self._saved_at(file, note_id) if known else clock.now()
            )
        reading = first_reading(parsed)
        if self._history and (known or commits):
            reading = with_history(reading, self._histories.trace(note_id, file.path, content.text, parsed, commits))
        reading = self._corrections.applied(note_id, reading)
        in_git = bool(commits) and commits[-1].text == content.text
        state = NoteState(note_id, file.path, True, file.size, self._trusted_time(file), content.digest, in_git)
        notes.save(state, reading.facts)
        writer.replace(note_id, reading.passages, reading.replaced)
        self.rewritten.add(note_id)
        return _outcome(known, file.path, edited)

    def _remove_the_rest(self, writer: PassageWriter) -> None:
        plan, kept = self._plan, {note.id for note in self._known.values()}
        unsure = plan.missing + [plan.live[file.path] for file in plan.to_read if file.path in plan.live]
        gone = [note for note in unsure if note.id not in kept]
        for note in gone:
            writer.replace(note.id, [])
            self.rewritten.add(note.id)
        self._store.notes.retire(note.id for note in gone)
        self._counts["removed"] = len(gone)

    def _from_stored_text(self) -> Iterator[_Read]:
        """A new setting or correction, a private mark above all, also holds for the notes that cannot be read now."""
        plan = self._plan
        left = {
            note.path: note for note in plan.live.values() if note.id in plan.stale and note.id not in self.rewritten
        }
        self._known |= left
        for file, commits in self._with_commits(
            NoteFile(path, "", note.size, UNSETTLED) for path, note in left.items()
        ):
            content = NoteText(left[file.path].digest, self._store.notes.latest_text(left[file.path].id) or "")
            with suppress(NotANote):
                yield _Read(file, content, commits, self._vault.parse(file.path, content.text))

    def _saved_at(self, file: NoteFile, note_id: str) -> str:
        """An edit was made by its file's time, which may be weeks before the sync that sees it."""
        now, before = clock.now(), self._store.notes.last_seen(note_id)
        if not (before and 0 < file.mtime_ns < self._started_ns):
            return now
        saved = datetime.fromtimestamp(file.mtime_ns // 10**9).astimezone().isoformat()
        return saved if before <= saved < now else now

    def _trusted_time(self, file: NoteFile) -> int:
        """A file this fresh may change again without its time changing, so its time is not kept."""
        is_fresh = self._started_ns - SETTLING_NS < file.mtime_ns < time.time_ns() + SETTLING_NS
        return UNSETTLED if is_fresh else file.mtime_ns


def _outcome(known: NoteState | None, path: str, edited: bool) -> str:
    if not known or not known.live:
        return "added"
    return "moved" if known.path != path else "changed" if edited else "unchanged"
