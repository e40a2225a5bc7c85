"""The output of one `git log --raw`, as the changes that each note went through."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from memory_garden.text.normal import nfc
from memory_garden.vault.scan import MARKDOWN

# More notes than a person writes or edits in one sitting.
BULK_NOTES = 20
# A first commit, or one that calls itself an import, is believed to be one much sooner.
IMPORTED_NOTES = 2

LOG_OPTIONS = (
    *("--raw", "-z", "--no-abbrev", "--root", "--relative", "--date-order", "--no-merges"),
    *("--format=%x01%H%x02%P%x02%ad%x02%s", "--date=short", "--encoding=UTF-8", "--no-color", "--no-notes"),
    *("--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-follow", "--ignore-submodules"),
)
_SAYS_IMPORT = r"(?i)\b(?:import(?:ed|ing|s)?|migrat\w+|reformat\w*)\b|导入|迁移"
_REGULAR_FILE = "100"


class Change(NamedTuple):
    commit: str
    date: str
    blob: str
    bulk: bool


class _Entry(NamedTuple):
    status: str
    old_path: str
    path: str
    blob: str | None  # None when the commit left no new text there.


class _Commit(NamedTuple):
    id: str
    parents: str
    date: str
    subject: str
    entries: list[_Entry]


def changes_by_note(log: bytes, paths: Collection[str], boundaries: Collection[str]) -> dict[str, list[Change]]:
    """Each path's changes, oldest first. `boundaries` are commits whose parents are unknown."""
    changes: dict[str, list[Change]] = {}
    followed = {path: path for path in paths}  # From a note's name at the commit being read, to its name today.
    for commit in _commits(log):
        bulk = commit.id in boundaries or _is_bulk(commit)
        touched = [(entry, followed[entry.path]) for entry in commit.entries if entry.path in followed]
        for entry, note in touched:
            if entry.blob:
                changes.setdefault(note, []).append(Change(commit.id, commit.date, entry.blob, bulk))
            if entry.status == "R":
                del followed[entry.path]
        # An earlier note that was renamed away is not the past of the note that bears its name today.
        renames = [entry for entry in commit.entries if entry.status == "R"]
        for entry in renames:
            followed.pop(entry.old_path, None)
        followed |= {entry.old_path: note for entry, note in touched if entry.status == "R"}
    return {path: listed[::-1] for path, listed in changes.items()}


def _is_bulk(commit: _Commit) -> bool:
    written = sum(bool(entry.blob) and entry.path.lower().endswith(MARKDOWN) for entry in commit.entries)
    if re.search(_SAYS_IMPORT, commit.subject):
        return True
    return written >= (BULK_NOTES if commit.parents else IMPORTED_NOTES)


def _commits(log: bytes) -> Iterator[_Commit]:
    fields = iter(log.decode(errors="replace").split("\0"))
    commit = None
    for field in fields:
        field = field.lstrip("\n")
        if field.startswith("\x01"):
            if commit:
                yield commit
            name, parents, date, subject = field[1:].split("\x02", 3)
            commit = _Commit(name, parents, date, subject, [])
        elif field.startswith(":") and commit:
            _, mode, old_blob, blob, status = field.split()
            old_path = nfc(next(fields))
            path = nfc(next(fields)) if status[0] in "RC" else old_path
            is_new_text = mode.startswith(_REGULAR_FILE) and blob != old_blob
            commit.entries.append(_Entry(status[0], old_path, path, blob if is_new_text else None))
    if commit:
        yield commit
