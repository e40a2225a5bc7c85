"""Writing out all that cannot be rebuilt from the vault. Keys, tokens and consents stay behind."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from itertools import count
from pathlib import Path

from memory_garden.errors import BadInput, GardenError
from memory_garden.memory.cards.folder import FOLDER as MEMORY_FOLDER
from memory_garden.privacy.excluded import ExcludedFolders
from memory_garden.records import Transfer
from memory_garden.settings import Settings
from memory_garden.settings.values import names as read_names
from memory_garden.store import Store
from memory_garden.store.home import DATABASE_FILE, EXPORTS_FOLDER, check_not_lost
from memory_garden.store.user_data import read_user_data
from memory_garden.support import clock
from memory_garden.support.files import make_private_folder
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.upkeep.archive import FORMAT, MANIFEST, UNFINISHED, Archive, memory_files, write_new_file
from memory_garden.upkeep.shapes import Manifest, NoteEntry, Privacy

LAST_EXPORT = "last export"  # A fact.

_READING_SETTINGS = ("owner_names", "date_order", "quoted_folders", "private_folders", "excluded_folders", "history")
_LEFT_BY_FILE_MANAGERS = (".DS_Store", "desktop.ini", "Thumbs.db")


def export(open_store: Callable[[], Store], settings: Settings, reporter: Reporter, folder: Path | None) -> Transfer:
    home = settings.home
    check_not_lost(home)
    if not ((home / DATABASE_FILE).exists() or (home / MEMORY_FOLDER).exists()):
        # Otherwise a mistyped home would give an empty backup that looks like a good one.
        raise BadInput(
            tr(
                f"{home} holds no garden, so there is nothing to export. Check --home.",
                f"{home} 里没有花园，没有可导出的内容。请检查 --home。",
            )
        )
    store, exports = open_store(), home / EXPORTS_FOLDER
    dated = folder in (None, exports)
    folder = _dated_folder(exports) if folder is None or dated else folder
    _check_place(home, settings.vault, folder)
    if dated:
        make_private_folder(exports)
    was_there = folder.exists()
    make_private_folder(folder)
    try:
        with store.db.snapshot():
            counts = _write(store, settings, reporter, Archive(folder))
    except (GardenError, OSError):
        shutil.rmtree(folder, ignore_errors=True)  # It was empty.
        if was_there:
            make_private_folder(folder)
        raise
    store.set_fact(LAST_EXPORT, clock.now())
    return Transfer(str(folder), counts)


def reading_settings(settings: Settings) -> dict[str, str]:
    """Those that decide whose words are whose, and what is private, as `config` takes them."""
    values = {name: getattr(settings, name) for name in _READING_SETTINGS}
    return {name: _typed(value) if isinstance(value, tuple) else str(value).lower() for name, value in values.items()}


def _typed(names: tuple[str, ...]) -> str:
    """A folder such as "Smith, John" must not come back as two, and so be read or sent."""
    joined = ",".join(names)
    return joined if read_names(joined) == names else json.dumps(names, ensure_ascii=False)


def _write(store: Store, settings: Settings, reporter: Reporter, archive: Archive) -> dict[str, int]:
    home = store.home
    held = ExcludedFolders(store, home, settings.excluded_folders).held()
    settings = replace(settings, excluded_folders=(*settings.excluded_folders, *sorted(held)))
    manifest = Manifest(
        product="memory-garden",
        format=FORMAT,
        version=version("memory-garden"),
        exported_at=clock.now(),
        settings=reading_settings(settings),
    )
    archive.save_json(UNFINISHED, manifest.model_dump())
    user_data, states, notes = read_user_data(store.db), store.notes.states(), []
    archive.save_user_data(user_data)
    for done, state in enumerate(sorted(states, key=lambda state: (not state.live, state.path)), 1):
        revisions = [archive.save_revision(state.id, revision) for revision in store.notes.revisions(state.id)]
        notes.append(NoteEntry(id=state.id, path=state.path, live=state.live, digest=state.digest, revisions=revisions))
        reporter.progress(tr("Exporting", "正在导出"), done, len(states))
    archive.save_notes(notes)
    words = store.private_words
    phrases = {note_id: sorted(words.phrases_from(note_id)) for note_id in sorted(words.sources())}
    archive.save_privacy(Privacy.model_validate({"folders": sorted(words.folders()), "phrases": phrases}))
    files = list(memory_files(home))
    for name in files:
        write_new_file(archive.folder, name, (home / name).read_bytes())
    (archive.folder / UNFINISHED).rename(archive.folder / MANIFEST)
    return {kind: len(rows) for kind, rows in user_data.items()} | {
        "notes": len(notes),
        "revisions": sum(len(note.revisions) for note in notes),
        "cards": sum(name.endswith(".md") for name in files),
    }


def _dated_folder(exports: Path) -> Path:
    names = (clock.today() + (f"-{attempt}" if attempt > 1 else "") for attempt in count(1))
    return next(exports / name for name in names if not (exports / name).exists())


def _check_place(home: Path, vault: Path | None, folder: Path) -> None:
    if vault and folder.is_relative_to(vault):
        raise BadInput(
            tr(
                f"{folder} lies inside the vault, which is never written to. Choose another folder.",
                f"{folder} 位于仓库内部，而仓库绝不会被写入。请另选文件夹。",
            )
        )
    if folder.is_relative_to(home / MEMORY_FOLDER) or (
        folder.exists()
        and (not folder.is_dir() or any(file.name not in _LEFT_BY_FILE_MANAGERS for file in folder.iterdir()))
    ):
        raise BadInput(
            tr(
                f"{folder} is in use, and an export overwrites nothing. Name a new or empty folder.",
                f"{folder} 已被占用，而导出不会覆盖任何内容。请指定新的或空的文件夹。",
            )
        )
