"""Git's versions of a note and our own revisions, as one line that ends with today's text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from memory_garden.records import Revision
from memory_garden.store import Store
from memory_garden.support import clock
from memory_garden.sync import checkpoints
from memory_garden.sync.checkpoints import Checkpoint
from memory_garden.sync.history import NoteVersion, Trace, traced
from memory_garden.vault import NotANote, Vault
from memory_garden.vault.git.history import GitHistory, Version
from memory_garden.vault.parsed import ParsedNote

_MOST_VERSIONS = 200
_FEWEST_WORTH_A_CHECKPOINT = 3
_LEAST_TEXT_WORTH_A_CHECKPOINT = 100_000

_WithText = tuple[NoteVersion, str]


class Histories:
    """The histories of the notes that one sync reads."""

    def __init__(self, store: Store, vault: Vault, git: GitHistory | None, note_ids: list[str]) -> None:
        self._store, self._vault, self._git = store, vault, git
        self._checkpoints = checkpoints.load(store, note_ids)

    def last_traced_commit(self, note_id: str, path: str) -> str | None:
        """Earlier commits need not be read."""
        checkpoint = self._checkpoint(note_id, path)
        return checkpoint.commit if checkpoint else None

    def trace(self, note_id: str, path: str, text: str, note: ParsedNote, commits: Sequence[Version]) -> Trace:
        saved = self._checkpoint(note_id, path)
        if saved and saved.commit != (commits[0].commit if commits else None):
            saved = None  # The history was rewritten, or there was none.
        revisions = self._store.notes.daily_revisions(note_id, after=saved.revision if saved else 0)
        versions = _in_order(commits, revisions, resumes=bool(saved and commits))
        if not versions or versions[-1][1] != text:
            versions.append((NoteVersion(0, clock.today(), "revision", not (versions or saved)), text))

        def follow(trace: Trace | None, part: Iterable[_WithText]) -> Trace | None:
            for version, old_text in part:
                with suppress(NotANote):
                    then = note if old_text == text else self._vault.parse(path, old_text)
                    read = version._replace(passages=then.passages, recorded_at=then.recorded_at, private=then.private)
                    trace = traced(trace, read)
            return trace

        # The last version of a day stands for it, so the latest day is not settled yet.
        settled = versions[: next(i for i, (version, _) in enumerate(versions) if version.date >= versions[-1][0].date)]
        trace = follow(saved.trace() if saved else None, settled)
        if trace and settled and (saved or _is_worth_keeping(settled)):
            commit, revision = _covered(saved, settled, commits, revisions)
            checkpoints.save(self._store, note_id, Checkpoint.of(self._reading(path), commit, revision, trace))
        trace = follow(trace, versions[len(settled) :])
        assert trace, "today's text is a note"
        return trace

    def _checkpoint(self, note_id: str, path: str) -> Checkpoint | None:
        saved = self._checkpoints.get(note_id)
        return saved if saved and saved.reading == self._reading(path) else None

    def _reading(self, path: str) -> str:
        return f"{self._vault.version} {self._git.shape if self._git else ''} {path}"


def _in_order(commits: Sequence[Version], revisions: Sequence[Revision], resumes: bool) -> list[_WithText]:
    committed = {commit.text for commit in commits}
    versions = [(NoteVersion(c.commit[:12], c.date, "git", c.bulk), c.text) for c in commits[resumes:]]
    for revision in (revision for revision in revisions if revision.text not in committed):
        version = NoteVersion(revision.number, revision.seen_at[:10], "revision", revision.number == 1)
        place = next((i for i, (other, _) in enumerate(versions) if other.date > version.date), len(versions))
        versions.insert(place, (version, revision.text))
    if len(versions) <= _MOST_VERSIONS:
        return versions
    (after_gap, text), *newest = versions[1 - _MOST_VERSIONS :]
    return [versions[0], (after_gap._replace(imported=True), text), *newest]


def _is_worth_keeping(settled: Sequence[_WithText]) -> bool:
    size = sum(len(text) for _, text in settled)
    return len(settled) >= _FEWEST_WORTH_A_CHECKPOINT and size >= _LEAST_TEXT_WORTH_A_CHECKPOINT


def _covered(
    saved: Checkpoint | None, settled: Sequence[_WithText], commits: Sequence[Version], revisions: Sequence[Revision]
) -> tuple[str | None, int]:
    """The last commit and the last revision that a trace of the settled versions has dealt with."""
    commit, number = (saved.commit, saved.revision) if saved else (None, 0)
    names, texts = {version.revision for version, _ in settled}, {text for _, text in settled}
    done = [each for each in commits if each.commit[:12] in names or each.commit == commit]
    texts.update(each.text for each in done)
    return done[-1].commit if done else None, max([number, *(each.number for each in revisions if each.text in texts)])
