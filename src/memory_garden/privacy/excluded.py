"""Excluded folders, ours and Obsidian's, through a rename.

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
from memory_garden.store import EXCLUDED_PLACES, IGNORED_PLACES, Store
from memory_garden.support.language import tr
from memory_garden.vault import Scan
from memory_garden.vault.conventions import folder_prefixes, is_under

_NAMED_AT_MOST = 3


class ExcludedFolders:
    def __init__(self, store: Store, root: Path, in_settings: Iterable[str]) -> None:
        self._store, self._root, self._in_settings = store, root, set(in_settings)
        self._ignored = set(json.loads(store.fact(IGNORED_PLACES) or "[]"))

    @property
    def _names(self) -> set[str]:
        return self._in_settings | self._ignored

    def held(self) -> set[str]:
        """The folders and notes that are left unread, beyond those that the setting names."""
        return {place for name, places in self._places().items() if name in self._names for place in places - {name}}

    def hold_back(self, scan: Scan) -> Scan:
        """The scan, without the notes that may have come from an excluded folder."""
        if scan.ignored is None:  # A sync tool that replaces the settings takes them away for a moment.
            lost = {name for name in self._ignored if self._holds_notes(name, scan)}
            reason = tr(
                "was under Excluded files in Obsidian's settings, which are gone; save them again in Obsidian",
                "曾在 Obsidian 设置的“忽略文件”之列，而该设置已丢失，请在 Obsidian 中重新保存",
            )
            scan = self._without(lost, reason, scan)
        elif set(scan.ignored) != self._ignored:
            self._ignored = set(scan.ignored)
            self._store.set_fact(IGNORED_PLACES, json.dumps(sorted(self._ignored)))
        before = self._places()
        now = {name: self._follow(name, before.get(name), scan) for name in self._names}
        if (seen := {name: places for name, places in now.items() if places is not None}) != before:
            self._store.set_fact(EXCLUDED_PLACES, json.dumps({name: sorted(seen[name]) for name in seen}))
        reason = tr(
            "may come from an excluded folder that was renamed; correct excluded_folders or Obsidian's Excluded files",
            "可能来自改了名的排除文件夹，请更正 excluded_folders 或 Obsidian 的“忽略文件”",
        )
        return self._without(self.held(), reason, scan)

    def _holds_notes(self, place: str, scan: Scan) -> bool:
        prefixes = folder_prefixes(self._root, [place])
        return any(is_under(file.path, prefixes) for file in scan.files)

    def _without(self, held: set[str], reason: str, scan: Scan) -> Scan:
        if not held:
            return scan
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
                is_ours = name in self._in_settings
                where = "excluded_folders" if is_ours else tr("Obsidian's Excluded files", "Obsidian 的“忽略文件”")
                yield tr(
                    f"The excluded folder {name!r} was renamed, moved or deleted. What may come from it is not read"
                    f"{named and ': '}{named}. Put its new name in {where}, or take the old one out.",
                    f"排除的文件夹 {name!r} 已被改名、移动或删除，因此不读取可能来自它的内容{named and '：'}{named}。"
                    f"请把新名称写入 {where}，或删去旧名称。",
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
