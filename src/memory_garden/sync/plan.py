"""What a sync has to look at, decided from sizes and times alone. Most syncs end here."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from memory_garden.records import Skipped
from memory_garden.store import GIT_HEAD, LANGUAGE, READER, Store
from memory_garden.store.notes import OUTDATED, NoteState, Rejection
from memory_garden.support import language
from memory_garden.support.language import tr
from memory_garden.vault import NoteFile, Scan


@dataclass
class Plan:
    live: dict[str, NoteState]
    retired: list[NoteState]
    present: set[str]  # The paths of the vault's notes now.
    to_read: list[NoteFile] = field(default_factory=list)
    stale: set[str] = field(default_factory=set)  # Ids of notes whose reading may differ though their bytes do not.
    maybe_committed: set[str] = field(default_factory=set)  # Ids of notes that new commits may date.
    missing: list[NoteState] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)
    unchanged: int = 0
    outdated: bool = False

    @property
    def idle(self) -> bool:
        return not (self.to_read or self.missing or self.stale or self.outdated)

    @property
    def unreadable(self) -> set[str]:
        """The ids of the known notes that cannot be read now."""
        skipped, missing = by_path(self.skipped), set(self.missing)
        notes = self.live.values() if skipped else ()
        return {note.id for note in notes if note not in missing and lies_in(note.path, skipped)}


def make_plan(store: Store, scan: Scan, reader: str, git_head: str, rehash: bool) -> Plan:
    states = store.notes.states()
    plan = Plan({s.path: s for s in states if s.live}, [s for s in states if not s.live], {f.path for f in scan.files})
    plan.skipped = [*scan.skipped, *scan.unreachable]
    new_reader, new_commits = store.fact(READER) != reader, store.fact(GIT_HEAD) != git_head
    plan.outdated = new_reader or new_commits
    plan.stale = {s.id for s in plan.live.values() if new_reader or s.mtime_ns == OUTDATED}
    plan.maybe_committed = {s.id for s in plan.live.values() if new_commits and not s.in_git}
    rejections = {} if new_reader else store.notes.rejections()
    if rejections and store.fact(LANGUAGE) != language.current():
        rejections = {}  # Their reasons are stored as they were said.

    # Which files are excluded is not known, so only the notes that were read before are.
    for file in (file for file in scan.files if not (scan.exclusions_unknown and plan.live) or file.path in plan.live):
        state, rejection = plan.live.get(file.path), rejections.get(file.path)
        as_before = state and (state.size, state.mtime_ns) == (file.size, file.mtime_ns)
        if rejection and (rejection.size, rejection.mtime_ns) == (file.size, file.mtime_ns):
            plan.rejections.append(rejection)
        elif rehash or not state or not as_before or state.id in plan.stale or state.id in plan.maybe_committed:
            plan.to_read.append(file)
        else:
            plan.unchanged += 1

    plan.outdated |= not plan.present.issuperset(rejections)  # A purged note's name is free once its file has gone.
    absent = [state for path, state in plan.live.items() if path not in plan.present]
    unreachable = by_path(scan.unreachable)
    plan.missing = [state for state in absent if not lies_in(state.path, unreachable)]
    return plan


def by_path(entries: Iterable[Skipped]) -> dict[str, Skipped]:
    return {entry.path.rstrip("/"): entry for entry in entries}


def lies_in(path: str, entries: Mapping[str, Skipped]) -> Skipped | None:
    """The entry for this path, or for a folder that holds it."""
    while path and path not in entries:
        path = path.rpartition("/")[0]
    return entries.get(path)


def purged_note(path: str) -> Skipped:
    return Skipped(path, tr("purged; `purge --undo` lets it be read again", "已清除；`purge --undo` 可恢复读取"))
