"""Each file's committed versions, which lie under another path until its move is committed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from memory_garden.store import Store
from memory_garden.store.notes import NoteState
from memory_garden.sync.identify import Known, identify
from memory_garden.sync.plan import Plan, by_path, lies_in
from memory_garden.text.normal import digest
from memory_garden.vault import NoteFile
from memory_garden.vault.git.history import GitHistory, Version

_GIT_LOG = "git log"


class Commits:
    """`known` is the note that each path was found to be. `text` gives a file's text, or "" if it has none now."""

    def __init__(
        self, store: Store, git: GitHistory, plan: Plan, known: Mapping[str, NoteState], text: Callable[[NoteFile], str]
    ) -> None:
        self._store, self._git, self._plan, self._known, self._text = store, git, plan, known, text

    def of(
        self, wanted: Iterable[NoteFile], since: Mapping[str, str | None]
    ) -> Iterator[tuple[NoteFile, list[Version]]]:
        """`since` gives, for some paths, the commit that their versions may begin with."""
        if not (files := {file.path: file for file in wanted}):
            return
        log, purged = self._log(), self._store.purged.all()

        def versions(today: Mapping[str, str]) -> Iterator[tuple[NoteFile, list[Version]]]:
            firsts = {path: since.get(now) for path, now in today.items() if path not in purged}
            for path, commits in self._git.versions(firsts, log):
                if file := files.pop(today[path], None):
                    yield file, commits

        yield from versions({path: path for path in files} | self._former_paths(files))
        if uncommitted := {path: file for path, file in files.items() if path not in purged}:
            yield from versions(self._likely_paths(uncommitted))
        yield from ((file, []) for file in files.values())

    def _log(self) -> bytes:
        saved = self._store.memo.get([_GIT_LOG]).get(_GIT_LOG, b"")
        if (log := self._git.log(saved)) != saved:
            self._store.memo.put([(_GIT_LOG, log, ())])
        return log

    def _former_paths(self, paths: Collection[str]) -> dict[str, str]:
        """Where this garden has seen these notes, each with its path today."""
        today = {note.id: path for path in paths if (note := self._known.get(path))}
        taken = {path for path, note in self._plan.live.items() if note.id not in today}.union(paths)
        return {path: today[note_id] for note_id, path in self._store.notes.paths_seen(today) if path not in taken}

    def _likely_paths(self, files: Mapping[str, NoteFile]) -> dict[str, str]:
        """Moves that this garden did not see: committed notes that are gone, matched as a sync would match them."""
        plan, skipped = self._plan, by_path(self._plan.skipped)
        moved = {note.id for path, note in self._known.items() if path in files}
        # A note that was deleted may have been private, and must not lend its past to a copy.
        taken = plan.present | {note.path for note in (*plan.missing, *plan.retired) if note.id not in moved}
        gone = dict(self._git.committed_texts(lambda path: path not in taken and not lies_in(path, skipped)))
        if not gone:
            return {}
        digests = {path: digest(text) for path, file in files.items() if (text := self._text(file))}
        sought = [NoteState(path, path, False, len(text), -1, digest(text), True) for path, text in gone.items()]
        found = identify(digests, lambda path: self._text(files[path]), Known({}, sought, (), gone.__getitem__))
        return {note.path: path for path, note in found.items()}
