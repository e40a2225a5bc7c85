"""An export on disk: JSON for the records, Markdown for the revisions, and a copy of the memory folder."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from memory_garden.errors import BadInput
from memory_garden.memory.cards.folder import FOLDER as MEMORY_FOLDER
from memory_garden.records import Revision
from memory_garden.store.user_data import KINDS, Row, UserData
from memory_garden.support.files import cannot_write, make_private_folder, write_atomically
from memory_garden.support.language import tr
from memory_garden.text.normal import digest
from memory_garden.upkeep.shapes import ROWS, Manifest, NoteEntry, Privacy, RevisionEntry

T = TypeVar("T")

FORMAT = max(kind.since for kind in KINDS.values())
MANIFEST = "memory-garden-export.json"
UNFINISHED = "memory-garden-export.unfinished"  # The manifest's name until the last file is written.
_PRIVACY = "privacy.json"


@dataclass(frozen=True)
class Archive:
    folder: Path

    def manifest(self) -> Manifest:
        if not (self.folder / MANIFEST).is_file():
            raise BadInput(
                tr(
                    f"{self.folder} is not a finished export: it has no {MANIFEST}. Name the folder that `export` made.",
                    f"{self.folder} 不是完整的导出：其中没有 {MANIFEST}。请指定 `export` 生成的文件夹。",
                )
            )
        # Before the rest is checked, since a newer format may differ in any of it.
        if self._parsed(MANIFEST, _Versioned).format > FORMAT:
            raise BadInput(
                tr(
                    f"{self.folder} was exported by a newer release. Update Memory Garden.",
                    f"{self.folder} 由更新的版本导出，请升级 Memory Garden。",
                )
            )
        return self._parsed(MANIFEST, Manifest)

    def user_data(self) -> UserData:
        """A kind of record that is newer than the export has no rows."""
        written = self.manifest().format
        return {name: self._whole_rows(name) if kind.since <= max(written, 1) else [] for name, kind in KINDS.items()}

    def notes(self) -> list[NoteEntry]:
        return self._parsed("notes.json", list[NoteEntry])

    def privacy(self) -> Privacy:
        return self._parsed(_PRIVACY, Privacy) if (self.folder / _PRIVACY).exists() else Privacy()

    def save_privacy(self, privacy: Privacy) -> None:
        write_atomically(self.folder / _PRIVACY, privacy.model_dump_json() + "\n")

    def revisions(self, note: NoteEntry) -> list[Revision]:
        return [Revision(entry.number, entry.path, entry.seen_at, self.text(note, entry)) for entry in note.revisions]

    def text(self, note: NoteEntry, revision: RevisionEntry) -> str:
        name = _revision_file(note.id, revision.number)
        text = self._read(name).decode(errors="replace").replace("\r\n", "\n")
        if digest(text) != revision.digest:
            raise self.unusable(name, tr("it is not as it was exported", "内容与导出时不同"))
        return text

    def save_user_data(self, user_data: UserData) -> None:
        for kind, rows in user_data.items():
            self.save_json(f"{kind}.json", rows)

    def save_notes(self, notes: Iterable[NoteEntry]) -> None:
        self.save_json("notes.json", [note.model_dump() for note in notes])

    def save_revision(self, note_id: str, revision: Revision) -> RevisionEntry:
        write_new_file(self.folder, _revision_file(note_id, revision.number), revision.text.encode())
        return RevisionEntry(
            number=revision.number, path=revision.path, seen_at=revision.seen_at, digest=digest(revision.text)
        )

    def drop_revisions(self, note: NoteEntry) -> None:
        for revision in note.revisions:
            (self.folder / _revision_file(note.id, revision.number)).unlink(missing_ok=True)

    def save_json(self, name: str, value: Any) -> None:
        write_atomically(self.folder / name, json.dumps(value, ensure_ascii=False, indent=2) + "\n")

    def _whole_rows(self, kind: str) -> list[Row]:
        name, shape = f"{kind}.json", ROWS[kind]
        checked: list[BaseModel] = self._parsed(name, list[shape])  # type: ignore[valid-type]
        known = [row.model_dump(mode="json") for row in checked]
        return list(map(_with_unknown_fields, known, self._parsed(name, list[Row])))

    def _parsed(self, name: str, shape: type[T]) -> T:
        try:
            return TypeAdapter(shape).validate_json(self._read(name).removeprefix(b"\xef\xbb\xbf"))
        except ValidationError as error:
            first = error.errors()[0]
            raise self.unusable(name, f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()) from None

    def _read(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except OSError as error:
            raise self.unusable(name, str(error.strerror)) from None

    def unusable(self, name: str, cause: str) -> BadInput:
        return BadInput(
            tr(
                f"Cannot use {self.folder / name}: {cause}. Nothing was changed; fix that file, or export again.",
                f"无法使用 {self.folder / name}：{cause}。未作任何改动；请修正该文件，或重新导出。",
            )
        )


class _Versioned(BaseModel):
    format: int


def memory_files(root: Path) -> Iterator[str]:
    """The files of a home's or an export's memory folder, without hidden ones, such as an editor's settings."""
    for path in sorted((root / MEMORY_FOLDER).rglob("*")):
        name = path.relative_to(root).as_posix()
        if path.is_file() and not path.is_symlink() and "/." not in name:
            yield name


def exports_in(home: Path, vault: Path | None) -> Iterator[Path]:
    """Every export kept in the home, finished or not."""
    for folder, folders, files in os.walk(home):
        if MANIFEST in files or UNFINISHED in files:
            yield Path(folder)
        folders[:] = [name for name in sorted(folders) if Path(folder, name) != vault]


def write_new_file(root: Path, name: str, data: bytes) -> None:
    """Whole or not at all, and for its owner only, as are the folders above it."""
    path = root / name
    draft = path.with_name(f".{path.name}.tmp")
    for folder in reversed(Path(name).parents[:-1]):
        make_private_folder(root / folder)
    try:
        with open(draft, "wb", opener=lambda location, flags: os.open(location, flags, 0o600)) as file:
            file.write(data)
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise cannot_write(path, error) from None


def _with_unknown_fields(checked: Any, written: Any) -> Any:
    """Checking a row leaves out the fields that its shape does not name. This puts them back, at any depth."""
    if isinstance(checked, dict) and isinstance(written, dict):
        known = {name: _with_unknown_fields(value, written.get(name)) for name, value in checked.items()}
        return known | {name: value for name, value in written.items() if name not in known}
    if isinstance(checked, list) and isinstance(written, list):
        return list(map(_with_unknown_fields, checked, written))
    return checked


def _revision_file(note_id: str, number: int) -> str:
    return f"revisions/{note_id}-{number}.md"
