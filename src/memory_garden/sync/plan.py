"""What a sync has to look at, decided from sizes and times alone. Most syncs end here."""

from __future__ import annotations

from dataclasses import dataclass, field

from memory_garden.language import tr
from memory_garden.records import Skipped
from memory_garden.store import GIT_HEAD, READER, Store
from memory_garden.store.notes import NoteState, Rejection
from memory_garden.vault import NoteFile, Scan


@dataclass
class Plan:
    live: dict[str, NoteState]
    retired: list[NoteState]
    to_read: list[NoteFile] = field(default_factory=list)
    to_parse_anyway: set[str] = field(default_factory=set)  # Paths whose reading may differ though their bytes do not.
    missing: list[NoteState] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)
    unchanged: int = 0
    outdated: bool = False

    @property
    def idle(self) -> bool:
        return not (self.to_read or self.missing or self.outdated)


def make_plan(store: Store, scan: Scan, reader: str, git_head: str, rehash: bool) -> Plan:
    states = store.notes.states()
    plan = Plan({s.path: s for s in states if s.live}, [s for s in states if not s.live])
    plan.skipped = [*scan.skipped, *scan.unreachable]
    new_reader, new_commits = store.fact(READER) != reader, store.fact(GIT_HEAD) != git_head
    plan.outdated = new_reader or new_commits
    purged, rejections = store.notes.purged(), {} if new_reader else store.notes.rejections()

    for file in scan.files:
        state, rejection = plan.live.get(file.path), rejections.get(file.path)
        if file.path in purged:
            plan.skipped.append(purged_note(file.path))
        elif rejection and (rejection.size, rejection.mtime_ns) == (file.size, file.mtime_ns):
            plan.rejections.append(rejection)
        elif state and (new_reader or not state.digest or (new_commits and not state.in_git)):
            plan.to_read.append(file)
            plan.to_parse_anyway.add(file.path)
        elif rehash or not state or (state.size, state.mtime_ns) != (file.size, file.mtime_ns):
            plan.to_read.append(file)
        else:
            plan.unchanged += 1

    present = {file.path for file in scan.files}
    absent = [state for path, state in plan.live.items() if path not in present]
    plan.missing = [state for state in absent if not lies_in(state.path, scan.unreachable)]
    return plan


def lies_in(path: str, entries: list[Skipped]) -> Skipped | None:
    """The entry for this path, or for a folder that holds it."""
    return next((e for e in entries if path == e.path or path.startswith(e.path.rstrip("/") + "/")), None)


def purged_note(path: str) -> Skipped:
    return Skipped(path, tr("purged; `purge --undo` lets it be read again", "已清除；`purge --undo` 可恢复读取"))
