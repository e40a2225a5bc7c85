"""Merging an export into a garden, all or nothing. Its note, passage and candidate ids become this home's."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from memory_garden.discovery.changes import Change
from memory_garden.privacy.marks import keep_private
from memory_garden.records import Evidence, Revision, Transfer
from memory_garden.settings import READERS, Settings
from memory_garden.store import READER, Store, erasure
from memory_garden.store.notes import NoteState
from memory_garden.store.user_data import (
    Row,
    UserData,
    quotes_in,
    read_user_data,
    record_from,
    rename_quotes,
    write_user_data,
)
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.sync.identify import Known, identify
from memory_garden.sync.relink import AWAITING_LINKS, UNLINKED, relink
from memory_garden.text.phrases import Phrase
from memory_garden.upkeep.archive import MANIFEST, Archive, memory_files, write_new_file
from memory_garden.upkeep.exporting import reading_settings
from memory_garden.upkeep.merging import merged, merged_revisions
from memory_garden.upkeep.shapes import NOTE_ID, Manifest, NoteEntry, Privacy
from memory_garden.upkeep.traces import Traces
from memory_garden.vault.conventions import folder_prefixes, is_under

_QUOTE_ID_IN_CARD = re.compile(rb'(\\?"id\\?": *\\?")([AR][0-9]+)')


class Export(NamedTuple):
    archive: Archive
    manifest: Manifest
    user_data: UserData
    notes: list[NoteEntry]
    privacy: Privacy


def read_export(folder: Path) -> Export:
    """Checks all of it, so that a damaged export is refused before a home is even made."""
    archive = Archive(folder)
    export = Export(archive, archive.manifest(), archive.user_data(), archive.notes(), archive.privacy())
    for note in export.notes:
        archive.revisions(note)
    return export


def import_(
    export: Export,
    store: Store,
    settings: Callable[[], Settings],
    configure: Callable[[Mapping[str, Any]], None],
    sync: Callable[[], bool],
    reporter: Reporter,
) -> Transfer:
    """`settings` gives them as `configure` left them. `sync` says whether there was a vault to read."""
    taken = _settings_to_take(export, settings())
    sync()
    work = _Import(store, reporter, export)
    with ExitStack() as undo:
        with store.db.transaction():
            counts = work.carry_out(undo)
            work.keep_private(settings().vault or store.home)
        undo.pop_all()
    if taken:
        configure(taken)
    work.append_logs()
    if work.erased:
        store.db.scrub()
    if sync():
        relink(store)
    _say_settings(export, taken, settings(), reporter)
    return Transfer(str(export.archive.folder), counts)


def _exported_settings(export: Export, known: Collection[str]) -> dict[str, Any]:
    try:
        return {name: READERS[name](value) for name, value in export.manifest.settings.items() if name in known}
    except ValueError as expected:
        raise export.archive.unusable(
            MANIFEST, tr(f"a setting must be {expected}", f"某项设置必须是{expected}")
        ) from None


def _settings_to_take(export: Export, settings: Settings) -> dict[str, Any]:
    """Lists, such as the private folders, are joined. Any other setting is taken where none is set here."""
    taken = {}
    for name, theirs in _exported_settings(export, reading_settings(settings)).items():
        ours = getattr(settings, name)
        if isinstance(ours, tuple):
            if not set(theirs) <= set(ours):
                taken[name] = tuple(dict.fromkeys(ours + theirs))
        elif theirs != ours and name not in settings.origins:
            taken[name] = theirs
    return taken


def _say_settings(export: Export, taken: Collection[str], settings: Settings, reporter: Reporter) -> None:
    here = reading_settings(settings)
    for name, theirs in _exported_settings(export, here).items():
        ours, value = getattr(settings, name), export.manifest.settings[name]
        if not (set(theirs) <= set(ours) if isinstance(ours, tuple) else theirs == ours):
            reporter.notice(
                tr(
                    f'The exported garden had another {name}, "{value}". The one that is set here stays.',
                    f"导出的花园使用了不同的 {name}：“{value}”。这里的设置保持不变。",
                )
            )
        elif name in taken:
            reporter.notice(
                tr(f'As in the export, {name} is now "{here[name]}".', f"已按导出将 {name} 设为“{here[name]}”。")
            )


class _Import:
    def __init__(self, store: Store, reporter: Reporter, export: Export) -> None:
        self._store, self._reporter, self._home = store, reporter, store.home
        self._archive, self._notes, self._theirs = export.archive, export.notes, export.user_data
        self._export = export
        self._files = list(memory_files(export.archive.folder))
        self._note_ids: dict[str, str] = {}
        self.erased = False

    def carry_out(self, undo: ExitStack) -> dict[str, int]:
        ours = read_user_data(self._store.db)
        self._leave_out_what_was_purged_here()
        self._follow_their_purges(ours)
        self._note_ids = self._match_notes()
        theirs: UserData = json.loads(self._with_our_note_ids(json.dumps(self._theirs)))
        for row in (row for rows in theirs.values() for row in rows):
            _make_ours(row)
        counts = self._merge_notes(ours, theirs)
        both, taken = merged(ours, theirs)
        write_user_data(self._store.db, both)
        for correction in both["corrections"] if taken["corrections"] else ():
            self._store.notes.read_again(correction["note_id"])
            if (correction["field"], correction["value"]) == ("private", "true"):
                self._store.notes.hide(correction["note_id"], correction["quote"])
        self._store.set_fact(AWAITING_LINKS, "yes")
        return taken | counts | {"cards": self._copy_memory(undo)}

    def keep_private(self, root: Path) -> None:
        """What was private over there is private here, though its folder may have moved since."""
        words, export = self._store.private_words, self._export
        folders = {*export.privacy.folders, *_exported_settings(export, ["private_folders"]).get("private_folders", ())}
        known, prefixes = words.folders(), folder_prefixes(root, folders)
        words.set_folders(known | folders)
        here, said, news = words.notes(), self._store.notes.corrections(), False
        for note in self._notes:
            id_ = self._note_ids[note.id]
            decided = any((quote, field) == ("", "private") for quote, field, _ in said.get(id_, ()))
            if is_under(note.path, prefixes) and not is_under(here[id_].path, prefixes) and not decided:
                keep_private(self._store, id_)
                news = True
        for note_id, phrases in export.privacy.phrases.items():
            id_ = self._note_ids.get(note_id, note_id)
            if new := set(map(Phrase._make, phrases)) - words.phrases_from(id_):
                words.add(id_, new)
                news = True
        if news:
            self._store.set_fact(READER, "outdated")  # The next sync looks at every note again.

    def append_logs(self) -> None:
        """A log that both homes have is the one file that is merged, line by line."""
        for name in (name for name in self._files if name.endswith(".jsonl")):
            known = set((self._home / name).read_bytes().splitlines())
            if new := [line for line in (self._archive.folder / name).read_bytes().splitlines() if line not in known]:
                ends_whole = (self._home / name).read_bytes()[-1:] in (b"", b"\n")
                with (self._home / name).open("ab") as log:
                    log.write(b"\n" * (not ends_whole) + b"\n".join(new) + b"\n")

    def _leave_out_what_was_purged_here(self) -> None:
        purged = self._store.purged.all()
        ids = {note.id for note in self._notes if note.path in purged or self._store.fact(erasure.ERASED + note.id)}
        if ids:
            texts = [each.text for note in self._notes if note.id in ids for each in self._archive.revisions(note)]
            traces = Traces(self._store, ids, texts)
            cards = set(traces.cards(self._archive.folder))
            self._theirs = traces.without(self._theirs)
            self._notes = [note for note in self._notes if note.id not in ids]
            self._files = [name for name in self._files if name not in cards]

    def _follow_their_purges(self, ours: UserData) -> None:
        """`init` has read the notes that were purged over there. An import erases nothing that cannot be rebuilt."""
        states, said, kept = self._store.notes.states(), json.dumps(ours), []
        exported = {note.digest for note in self._notes}
        for row in self._theirs["purged"]:
            moved = [s.id for s in states if s.size > 0 and s.digest == row["digest"] and s.digest not in exported]
            ids = {*moved, *(state.id for state in states if state.path == row["path"])}
            if any(id_ in said or len(self._store.notes.revisions(id_)) > 1 for id_ in ids):
                self._reporter.notice(
                    tr(
                        f"{row['path']} was purged in the export but has a history here, so it stays. `purge` erases it.",
                        f"{row['path']} 在导出中已被清除，但在这里已有历史，因此保留。可用 `purge` 清除。",
                    )
                )
                continue
            kept.append(row)
            if ids:
                erasure.erase_notes(self._store, ids)
                self.erased = True
        self._theirs["purged"] = kept

    def _match_notes(self) -> dict[str, str]:
        """Their note ids to ours: the same id, an earlier import's match, or as sync would follow a moved note."""
        store, entries = self._store, {note.id: note for note in self._notes}
        states = {state.id: state for state in store.notes.states()}
        earlier = {id_: id_ if id_ in states else store.fact(erasure.IMPORTED + id_) for id_ in entries}
        matched = {theirs: ours for theirs, ours in earlier.items() if ours and ours in states}
        taken = set(matched.values())
        free = {s.path: s for s in sorted(states.values(), key=lambda s: s.live) if s.id not in taken}
        sought = [NoteState(n.id, n.path, n.live, -1, -1, n.digest, False) for n in self._notes if n.id not in matched]
        known = Known({}, sought, (), lambda id_: self._archive.text(entries[id_], entries[id_].revisions[-1]))
        digests = {path: state.digest for path, state in free.items()}
        for path, note in identify(digests, lambda path: store.notes.latest_text(free[path].id) or "", known).items():
            matched[note.id] = free[path].id
            store.set_fact(erasure.IMPORTED + note.id, free[path].id)
        return matched

    def _merge_notes(self, ours: UserData, theirs: UserData) -> dict[str, int]:
        notes, counts = self._store.notes, {"notes": 0, "revisions": 0}
        our_quotes, their_quotes = _from_earlier_revisions(ours), _from_earlier_revisions(theirs)
        for done, note in enumerate(self._notes, 1):
            if note.id not in self._note_ids:
                notes.add_absent(note.id, note.path, note.digest)
                counts["notes"] += 1
            note_id = self._note_ids.setdefault(note.id, note.id)
            here, there = notes.revisions(note_id), self._archive.revisions(note)
            chain = merged_revisions(here, there)
            _renumber(our_quotes.get(note_id, []), here, chain)
            _renumber(their_quotes.get(note_id, []), there, chain)
            if chain != here:
                notes.set_revisions(note_id, chain)
                counts["revisions"] += len(chain) - len(here)
                if len(chain) > 1:
                    notes.read_again(note_id)
            self._reporter.progress(tr("Importing", "正在导入"), done, len(self._notes))
        return counts

    def _copy_memory(self, undo: ExitStack) -> int:
        """A card that this home already has stays as it is here."""
        new = [name for name in self._files if not (self._home / name).exists()]
        for name in new:
            data = (self._archive.folder / name).read_bytes()
            if name.endswith(".md"):
                data = self._with_our_note_ids(data.decode("latin-1")).encode("latin-1")  # Any bytes survive this.
                data = _QUOTE_ID_IN_CARD.sub(rb"\1" + UNLINKED.encode() + rb"\2", data)
            write_new_file(self._home, name, data)
            undo.callback((self._home / name).unlink)
        return sum(name.endswith(".md") for name in new)

    def _with_our_note_ids(self, text: str) -> str:
        return re.sub(NOTE_ID, lambda found: self._note_ids.get(found[0], found[0]), text)


def _make_ours(row: Row) -> None:
    rename_quotes(row, {quote["id"]: UNLINKED + quote["id"].removeprefix(UNLINKED) for quote in quotes_in(row)})
    for key in ("candidate_id", "subject_id"):
        if str(row.get(key)).startswith("C") and row.get("earlier") and row.get("later"):
            # A candidate's id is a hash of its quotes and their notes' ids.
            earlier, later = (record_from(Evidence, row[end]) for end in ("earlier", "later"))
            row[key] = Change("true_change", "revision", 0, earlier, later, {}).id


def _from_earlier_revisions(user_data: UserData) -> Mapping[str, list[Row]]:
    by_note: dict[str, list[Row]] = {}
    for quote in quotes_in(user_data):
        if isinstance(quote.get("revision"), int):
            by_note.setdefault(quote["note_id"], []).append(quote)
    return by_note


def _renumber(quotes: list[Row], old: list[Revision], new: list[Revision]) -> None:
    texts, numbers = {each.number: each.text for each in old}, {each.text: each.number for each in reversed(new)}
    for quote in quotes:
        if quote["revision"] in texts:
            quote["revision"] = numbers[texts[quote["revision"]]]
