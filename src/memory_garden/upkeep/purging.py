"""Erasing a note for good: from the database, its backups, the cards, and the exports kept in the home.

The database goes last, since it says what the note's text was. So a purge that is cut short can be run again.
"""

from __future__ import annotations

import shutil
from collections.abc import Callable, Collection
from pathlib import Path

from memory_garden.errors import BadInput, NotFound
from memory_garden.memory import Memory
from memory_garden.privacy.purged import own_phrases
from memory_garden.records import Purge
from memory_garden.store import Store, erasure
from memory_garden.store.database import is_backup
from memory_garden.store.home import BACKUP_FOLDER, DATABASE_FILE
from memory_garden.store.notes import UNSETTLED, Rejection
from memory_garden.store.purged import Purged
from memory_garden.store.user_data import UserData, read_user_data, write_user_data
from memory_garden.support.language import tr
from memory_garden.support.paths import relative_path
from memory_garden.support.reporting import Reporter
from memory_garden.sync.plan import purged_note
from memory_garden.upkeep.archive import MANIFEST, Archive, exports_in
from memory_garden.upkeep.shapes import NoteEntry
from memory_garden.upkeep.traces import Traces

_NAMED_AT_MOST = 5


def purge(store: Store, memory: Memory, vault: Path | None, reporter: Reporter, path: str, erase: bool) -> Purge:
    if not erase:
        listed = _Erasure(store, vault, path)
        listed.say_what_stays(reporter)
        return Purge(path, listed.counts(), erased=False)
    with store.db.transaction():
        erasing = _Erasure(store, vault, path)
        counts = erasing.counts()
        erasing.carry_out(memory)
    store.db.scrub()
    if counts["backups"]:
        store.db.back_up("garden-after-purge")
    return Purge(path, counts, erased=True)


def unpurge(store: Store, vault: Path | None, typed: str) -> None:
    purged = store.purged.all()
    path = _spelled(vault or store.home, typed, purged)
    if path not in purged:
        raise NotFound(
            tr(
                f"{path} is not purged. `sync` lists the purged notes among the skipped.",
                f"{path} 没有被清除。`sync` 会在跳过的文件中列出已清除的笔记。",
            )
        )
    _, digest, phrases = purged[path]  # Its other paths too, or it would be known again by its bytes or words.
    same = [
        p for p, each in purged.items() if (digest and each.digest == digest) or (phrases and each.phrases == phrases)
    ]
    store.purged.unmark([path, *same])


class _Erasure:
    def __init__(self, store: Store, vault: Path | None, path: str) -> None:
        self._store, self._home, self._path = store, store.home, path
        self._notes = [state for state in self._store.notes.states() if state.path == path]
        self._ids = {state.id for state in self._notes}
        self._texts = erasure.stored_texts(self._store, self._ids)
        self._traces = Traces(self._store, self._ids, self._texts)
        self._cards = self._traces.cards(self._home)
        self._backups = sorted(filter(is_backup, (self._home / BACKUP_FOLDER).glob("*")))
        self._exports = list(exports_in(self._home, vault))
        finished = (folder for folder in self._exports if (folder / MANIFEST).is_file())
        self._copies = {folder: self._copies_in(Archive(folder)) for folder in finished}

    def counts(self) -> dict[str, int]:
        user_data = read_user_data(self._store.db)
        return (
            erasure.count_stored(self._store, self._ids)
            | _differences(user_data, self._traces.without(user_data))
            | {"cards": len(self._cards), "backups": len(self._backups)}
            | {"exports": sum(bool(self._copies.get(folder, True)) for folder in self._exports)}
        )

    def say_what_stays(self, reporter: Reporter) -> None:
        if twins := erasure.notes_with_the_same_text(self._store, self._ids):
            named = ", ".join(twins[:_NAMED_AT_MOST]) + "…" * (len(twins) > _NAMED_AT_MOST)
            reporter.notice(
                tr(
                    f"Some of its passages also stand in {named}, and stay.",
                    f"其中一些段落也出现在 {named}，那里的会保留。",
                )
            )
        ours = {*self._backups, *(self._home / (DATABASE_FILE + suffix) for suffix in ("", "-wal", "-shm"))}
        others = {*self._home.glob("*.db*"), *(self._home / BACKUP_FOLDER).glob("*")} - ours - {*self._exports}
        if copies := sorted(file.relative_to(self._home).as_posix() for file in others):
            reporter.notice(
                tr(
                    f"Your own copies in the home may hold it too, and are left for you to delete: {', '.join(copies)}.",
                    f"你自己放在花园目录里的副本也可能含有它，请自行删除：{', '.join(copies)}。",
                )
            )

    def carry_out(self, memory: Memory) -> None:
        for folder in self._exports:
            if folder not in self._copies:
                shutil.rmtree(folder)
            elif self._copies[folder]:
                self._erase_from(Archive(folder), self._copies[folder])
        for backup in self._backups:
            backup.unlink()
        self._erase_cards(memory)
        write_user_data(self._store.db, self._traces.without(read_user_data(self._store.db)))
        if self._notes:
            latest = max(self._notes, key=lambda state: state.live)
            phrases = own_phrases(self._store, self._store.notes.latest_text(latest.id) or "", self._ids)
            self._store.purged.mark(Purged(self._path, latest.digest, phrases))
        erasure.erase_notes(self._store, self._ids)
        erasure.forbid_import(self._store, self._ids)
        if any(state.live for state in self._notes):  # So that the next sync knows whether it has moved since.
            seen = Rejection(self._path, -1, UNSETTLED, purged_note(self._path).reason)
            self._store.notes.set_rejections((self._store.notes.rejections() | {self._path: seen}).values())

    def _erase_cards(self, memory: Memory) -> None:
        for note_id in self._ids:
            memory.erase_note(note_id)
        for name in self._cards:
            (self._home / name).unlink(missing_ok=True)
        memory.health()  # Any reading drops the deleted files from the index.

    def _copies_in(self, archive: Archive) -> list[NoteEntry]:
        try:
            archive.user_data()
            notes = archive.notes()
        except BadInput as error:
            remove = tr("Or delete that export, which may hold the note.", "也可以删除这份导出，它可能含有这篇笔记。")
            raise BadInput(f"{error} {remove}") from None
        ids = self._ids | erasure.imported_as(self._store, self._ids)
        return [note for note in notes if note.id in ids or note.path == self._path]

    def _erase_from(self, archive: Archive, copies: list[NoteEntry]) -> None:
        ids = {note.id for note in copies}
        traces = Traces(self._store, ids | self._ids, self._texts)
        for name in traces.cards(archive.folder):
            (archive.folder / name).unlink()
        archive.save_user_data(traces.without(archive.user_data()))
        for note in copies:
            archive.drop_revisions(note)
        archive.save_notes(note for note in archive.notes() if note.id not in ids)


def _differences(before: UserData, after: UserData) -> dict[str, int]:
    """How many records of each kind are gone or reworded."""
    kinds = (kind for kind in before if kind not in ("purged", "sent"))
    return {kind: len(set(map(repr, before[kind])) - set(map(repr, after[kind]))) for kind in kinds}


def _spelled(root: Path, typed: str, known: Collection[str]) -> str:
    path = relative_path(root, typed)
    return f"{path}.md" if path not in known and f"{path}.md" in known else path


def known_path(store: Store, vault: Path | None, sync: Callable[[], object], typed: str) -> str:
    def known() -> set[str]:
        return {state.path for state in store.notes.states()} | store.purged.all().keys()

    path = _spelled(vault or store.home, typed, known())
    if vault and (path not in known() or (vault / path).exists()):
        sync()  # A note may have been moved there, with its text still stored under its old path.
    if (path := _spelled(vault or store.home, typed, known())) in known():
        return path
    raise NotFound(
        tr(
            f"Nothing is stored of {path}. Give a note's path from the vault's top, as `search` shows it.",
            f"没有保存 {path} 的任何内容。请给出从仓库根目录算起的笔记路径，与 `search` 显示的一致。",
        )
    )
