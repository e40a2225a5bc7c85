"""The output of one `git log --raw`, as the changes that each note went through."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from memory_garden.text.normal import nfc
from memory_garden.vault.scan import MARKDOWN

# More notes than a person adds, or edits, between two commits.
BULK_ADDED = 10
BULK_EDITED = 20
# A repository that starts with several notes was made around notes that were already there.
BULK_IN_FIRST_COMMIT = 2

LOG_OPTIONS = (
    *("--raw", "-z", "--no-abbrev", "--root", "--date-order", "-c", "--combined-all-paths"),
    *("--format=%x01%H%x02%P%x02%ad%x02%s", "--date=short", "--encoding=UTF-8", "--no-color", "--no-notes"),
    *("--no-ext-diff", "--no-textconv", "--no-show-signature", "--ignore-submodules"),
)
# The whole repository, so that notes are followed when the vault itself is moved.
LOG_PATHS = tuple(f":(top,icase)*{suffix}" for suffix in MARKDOWN)

_SAYS_IMPORT = r"(?i)\b(?:import(?:ed|ing|s)?|migrat\w+|reformat\w*)\b|导入|迁移"


class Change(NamedTuple):
    commit: str
    date: str
    blob: str
    bulk: bool


class _File(NamedTuple):
    path: str
    blob: str | None  # None where the file does not exist.


class _Edit(NamedTuple):
    before: _File  # In the first parent.
    after: _File

    @property
    def writes(self) -> bool:
        return self.after.blob not in (None, self.before.blob)


class _Commit(NamedTuple):
    id: str
    parents: list[str]
    date: str
    subject: str
    edits: list[_Edit]


def changes_by_note(log: bytes, paths: Collection[str], boundaries: Collection[str]) -> dict[str, list[Change]]:
    """Each path's changes, oldest first. `boundaries` are commits whose parents are unknown.

    Going back in time, a note is followed from each version to the very version that it replaced. Taking every commit
    by date would interleave branches, and show a view flipping back and forth that changed only once.
    """
    changes: dict[str, list[Change]] = {}
    unseen = set(paths)
    sought: dict[_File, str] = {}  # A note's next older version, and the note's path today.
    for commit in _commits(log):
        bulk = commit.id in boundaries or _is_bulk(commit)
        older = {}
        for edit in commit.edits:
            note = edit.after.path if edit.after.path in unseen else sought.pop(edit.after, None)
            unseen.discard(edit.after.path)
            if note is None or (edit.after.blob is None and not _is_restored(edit, changes.get(note))):
                continue
            if edit.after.blob and edit.writes:
                changes.setdefault(note, []).append(Change(commit.id, commit.date, edit.after.blob, bulk))
            older[edit.before] = note
        # A note that was renamed away is not the past of an uncommitted one that bears its name today.
        unseen.difference_update(edit.before.path for edit in commit.edits)
        sought |= older
    return {path: listed[::-1] for path, listed in changes.items()}


def _is_restored(deletion: _Edit, later: list[Change] | None) -> bool:
    """Whether a deleted file came back as it was. Otherwise another note has only taken its name."""
    return bool(later and later[-1].blob == deletion.before.blob)


def _is_bulk(commit: _Commit) -> bool:
    # What a merge brings into a note was written on another branch, on some earlier day.
    if len(commit.parents) > 1 or re.search(_SAYS_IMPORT, commit.subject):
        return True
    written = [edit for edit in commit.edits if edit.writes]
    added = sum(edit.before.blob is None for edit in written)
    return len(written) >= BULK_EDITED or added >= (BULK_ADDED if commit.parents else BULK_IN_FIRST_COMMIT)


def _commits(log: bytes) -> Iterator[_Commit]:
    fields = iter(log.decode(errors="replace").split("\0"))
    commit = None
    for field in fields:
        field = field.lstrip("\n")
        if field.startswith("\x01"):
            if commit:
                yield commit
            name, parents, date, subject = field[1:].split("\x02", 3)
            commit = _Commit(name, parents.split(), date, subject, [])
        elif field.startswith(":") and commit:
            commit.edits.append(_edit(field, fields))
    if commit:
        yield commit


def _edit(record: str, fields: Iterator[str]) -> _Edit:
    """A record has a colon for each parent, then modes, then blobs, then a status. Its paths are the next fields."""
    parents = record.count(":")
    *blobs, status = record.split()[parents + 1 :]
    count = parents + 1 if parents > 1 or status[0] in "RC" else 1
    paths = [nfc(next(fields)) for _ in range(count)]
    before, after = (blob if blob.strip("0") else None for blob in (blobs[0], blobs[-1]))
    return _Edit(_File(paths[0], before), _File(paths[-1], after))
