"""Private folders. The garden remembers them, so that neither a rename nor a lost setting opens one."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from memory_garden.store import Store
from memory_garden.support.language import tr
from memory_garden.text.normal import nfc
from memory_garden.vault.conventions import folder_prefixes, is_under


class PrivateFolders:
    def __init__(self, store: Store, root: Path, in_settings: Iterable[str]) -> None:
        self._store, self._root = store, root
        self._set = {self._prefixes(folder): folder for folder in in_settings}
        self._remembered = store.private_words.folders()
        self._all = folder_prefixes(root, self.names)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(sorted({*self._set.values(), *self._remembered}))

    def hold(self, path: str) -> bool:
        return is_under(path, self._all)

    def follow(self, moves: Mapping[str, str], before: Collection[str], paths: Collection[str]) -> None:
        """Remember each folder that holds notes, under its new name if it has one.

        `moves` are old paths to new. `before` and `paths` are those of all notes, before the sync and after it.
        """
        stood = folder_prefixes(self._root, self._store.private_words.standing_folders() - self.standing())
        lost = [prefix for prefix in self._all if prefix in stood or any(is_under(path, (prefix,)) for path in before)]
        found = {name for prefix in lost for name in _new_names(prefix, moves, before, paths)}
        renamed = {name for name in found if found.isdisjoint(_folders_above(name))}
        in_use = {name for name in self._set.values() if self._holds_any(name, paths)}
        self._remember(self._store.private_words.folders() | in_use | renamed)

    def standing(self) -> set[str]:
        """Those that are on disk now, with notes or without."""
        return {name for name in self.names if any(_is_folder(self._root, prefix) for prefix in self._prefixes(name))}

    def watch(self, standing: set[str]) -> None:
        """If one of these is gone at the next sync, it may have been filled and renamed."""
        if standing != self._store.private_words.standing_folders():
            self._store.private_words.set_standing_folders(standing)

    def forget(self, folders: Iterable[str]) -> bool:
        """Whether any of them was private only by being remembered."""
        unwanted = set(map(self._prefixes, folders)) - self._set.keys()
        forgotten = {name for name in self._remembered if self._prefixes(name) in unwanted}
        if forgotten:
            self._remember(self._remembered - forgotten)
        return bool(forgotten)

    def warnings(self) -> Iterator[str]:
        paths = self._store.notes.live_paths().values() if self.names else ()
        for name in self.names:
            is_set, in_use = self._prefixes(name) in self._set, self._holds_any(name, paths)
            if is_set and not in_use:  # A mistyped name would leave the real folder open.
                yield tr(
                    f"The private folder {name!r} holds no note. Check its name.",
                    f"私密文件夹 {name!r} 里没有笔记，请检查名称。",
                )
            elif in_use and not is_set:
                yield tr(
                    f'{name!r} stays private. Add it to private_folders, or share it: `correct "{name}" --not-private`.',
                    f'{name!r} 仍为私密。请把它加入 private_folders；如需公开：`correct "{name}" --not-private`。',
                )

    def _remember(self, names: set[str]) -> None:
        self._store.private_words.set_folders(names)
        self._remembered = names
        self._all = folder_prefixes(self._root, self.names)

    def _holds_any(self, name: str, paths: Iterable[str]) -> bool:
        prefixes = self._prefixes(name)
        return any(is_under(path, prefixes) for path in paths)

    def _prefixes(self, name: str) -> tuple[str, ...]:
        return folder_prefixes(self._root, [name])


def _new_names(prefix: str, moves: Mapping[str, str], before: Collection[str], paths: Collection[str]) -> Iterator[str]:
    """Where an emptied folder went. One that it was only poured into, among other notes, is not it."""
    if any(is_under(path, (prefix,)) for path in paths):
        return
    left = {old: new for old, new in moves.items() if is_under(old, (prefix,))}
    old_folders = {folder for path in before for folder in _folders_above(path)}
    # A folder that is new in the same sync may be it, though none of its notes is known again by name or by words.
    in_use = old_folders | {folder for old in moves.keys() - left.keys() for folder in _folders_above(moves[old])}
    for path in left.values() or paths:
        yield from [folder for folder in _folders_above(path) if folder not in in_use][-1:]
    tails = {new: "/" + old.split("/", prefix.count("/"))[-1] for old, new in left.items()}
    for name in {new.removesuffix(tail) for new, tail in tails.items() if new.endswith(tail)}:
        inside = [path in tails for path in paths if path.startswith(f"{name}/")]
        if sum(inside) * 2 >= len(inside):
            yield name


def _is_folder(root: Path, prefix: str) -> bool:
    """In any letter case."""
    for part in prefix.split("/")[:-1]:
        folders = next(os.walk(root), ("", [], []))[1]
        if not (name := next((name for name in folders if nfc(name).casefold() == part), None)):
            return False
        root /= name
    return True


def _folders_above(path: str) -> list[str]:
    """The outermost first."""
    return [path[:index] for index, letter in enumerate(path) if letter == "/"]
