"""Excluded folders through a rename.

Their notes are never opened, so nothing but their place tells them from others. When such a folder disappears, whatever
is new may therefore be it, and stays unread until the user corrects the setting.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from posixpath import basename

from memory_garden.records import Skipped
from memory_garden.store import EXCLUDED_PLACES, Store
from memory_garden.support.language import tr
from memory_garden.vault import Scan
from memory_garden.vault.conventions import folder_prefixes, is_under

_NAMED_AT_MOST = 3


class ExcludedFolders:
    def __init__(self, store: Store, root: Path, in_settings: Iterable[str]) -> None:
        self._store, self._root, self._names = store, root, set(in_settings)

    def held(self) -> set[str]:
        """The folders and notes that are left unread, beyond those that the setting names."""
        return {place for name, places in self._places().items() if name in self._names for place in places - {name}}

    def hold_back(self, scan: Scan) -> Scan:
        """The scan, without the notes that may have come from an excluded folder."""
        before = self._places()
        now = {name: self._follow(name, before.get(name), scan) for name in self._names}
        if (seen := {name: places for name, places in now.items() if places is not None}) != before:
            self._store.set_fact(EXCLUDED_PLACES, json.dumps({name: sorted(seen[name]) for name in seen}))
        if not (held := self.held()):
            return scan
        reason = tr(
            "may come from an excluded folder that was renamed; correct excluded_folders",
            "可能来自改了名的排除文件夹，请更正 excluded_folders",
        )
        prefixes = folder_prefixes(self._root, held)
        return replace(
            scan,
            files=[file for file in scan.files if not is_under(file.path, prefixes)],
            skipped=[*scan.skipped, *(Skipped(place, reason) for place in held)],
        )

    def warnings(self) -> Iterator[str]:
        for name, places in self._places().items():
            if places != {name}:
                held = sorted(places - {name})
                named = ", ".join(held[:_NAMED_AT_MOST]) + " …" * (len(held) > _NAMED_AT_MOST)
                yield tr(
                    f"The excluded folder {name!r} was renamed, moved or deleted. What may come from it is not read"
                    f"{named and ': '}{named}. Put its new name in excluded_folders, or take the old one out.",
                    f"排除的文件夹 {name!r} 已被改名、移动或删除，因此不读取可能来自它的内容{named and '：'}{named}。"
                    "请把新名称写入 excluded_folders，或删去旧名称。",
                )

    def _places(self) -> dict[str, set[str]]:
        """For each excluded folder that was ever found: itself while it exists, and what is held back in its stead."""
        saved = json.loads(self._store.fact(EXCLUDED_PLACES) or "{}")
        return {name: set(places) for name, places in saved.items()}

    def _follow(self, name: str, before: set[str] | None, scan: Scan) -> set[str] | None:
        itself = {name} if self._exists(name, scan) else set()
        if before is None:
            return itself or None
        excluded = folder_prefixes(self._root, self._names)
        if any(is_under(place, excluded) for place in before - {name}):  # The user has said which it was.
            return itself or None
        places = itself | {place for place in before - {name} if self._exists(place, scan)}
        if before - places:
            has_its_name_back = itself - before
            return itself if has_its_name_back else places | self._new_places(scan)
        # A folder that was cut may be pasted later. Single notes are by now more likely just new.
        return places or self._new_places(scan) - {file.path for file in scan.files}

    def _exists(self, place: str, scan: Scan) -> bool:
        """Or may exist, inside a folder that was not listed."""
        prefixes = folder_prefixes(self._root, [place])
        unlisted = [entry.path for entry in (*scan.skipped, *scan.unreachable)]
        above = folder_prefixes(self._root, filter(lambda path: path != "/", unlisted))
        return any(prefix.startswith(above) for prefix in prefixes) or any(
            is_under(path, prefixes) for path in (*unlisted, *(file.path for file in scan.files))
        )

    def _new_places(self, scan: Scan) -> set[str]:
        """Each new note, or the topmost folder around it in which all notes are new."""
        live = {note.path: note.size for note in self._store.notes.states() if note.live}
        moved = {(basename(path), live[path]) for path in live.keys() - {file.path for file in scan.files}}
        known = live.keys() | self._store.notes.rejections().keys()
        known |= {file.path for file in scan.files if (basename(file.path), file.size) in moved}
        in_use = {folder for path in known for folder in PurePosixPath(path).parents} | {PurePosixPath()}
        new = (PurePosixPath(file.path) for file in scan.files if file.path not in known)
        return {str(next(place for place in (*reversed(path.parents), path) if place not in in_use)) for path in new}
