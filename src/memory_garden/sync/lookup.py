"""Looking up single notes and passages, and correcting how they are read."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from memory_garden.errors import BadInput, NotFound
from memory_garden.privacy.marks import share_repeated_words
from memory_garden.records import Authorship, Evidence, Note, Passage, SavedCorrection, Skipped, Source
from memory_garden.store import Store
from memory_garden.store.notes import Correction
from memory_garden.store.user_data import record_from, stored_quote
from memory_garden.support.arguments import check_choice, checked_writing_date
from memory_garden.support.language import tr
from memory_garden.support.paths import obsidian_link, relative_path
from memory_garden.sync.citations import passage_of
from memory_garden.sync.corrections import corrected, positions_of
from memory_garden.sync.plan import by_path, lies_in, purged_note
from memory_garden.sync.reading import first_reading
from memory_garden.vault import DamagedHistory, Vault


class Lookup:
    def __init__(self, store: Store, vault: Vault) -> None:
        self._store, self._vault = store, vault

    def note(self, path: str) -> Note:
        note, notes = self._note(self._note_id(path)), self._store.notes
        if not note.warnings:
            return note
        # They were stored in the language of the sync that found them.
        reading = first_reading(self._vault.parse(note.path, notes.latest_text(note.id) or ""))
        warnings = corrected(reading, notes.corrections().get(note.id, ())).facts.details["warnings"]
        return replace(note, warnings=warnings)

    def source(self, evidence_id: str) -> Source:
        passage = self._passage(evidence_id)
        revisions = self._store.notes.revisions(passage.note_id)
        if isinstance(passage.revision, str):
            text = self._committed_text(passage, passage.revision)
        else:
            text = revisions[(passage.revision or 0) - 1].text
        reason = "" if passage.revision else self._store.passages.authorship_reason(passage.id)
        link = obsidian_link(self._vault.root, passage.path)
        note, saved = self._note(passage.note_id), self._store.notes.corrections().get(passage.note_id, ())
        corrections = tuple(SavedCorrection(*correction) for correction in saved)
        return Source(passage.evidence(), reason, note, text, tuple(revisions), link, passage.private, corrections)

    def remove_correction(self, path: str, quote: str, field: str) -> None:
        note_id = self._note_id(path)
        with self._store.db.transaction():
            self._store.notes.drop_correction(note_id, quote, field)
            self._store.notes.read_again(note_id)

    def correct(
        self, target: str, date: str | None, authorship: Authorship | None, private: bool | None, clear: bool
    ) -> str:
        """Save corrections to a note or a passage, to apply at the next sync. Returns the note's path."""
        values = {
            "date": date and checked_writing_date(date),
            "authorship": authorship,
            "private": {True: "true", False: "false", None: None}[private],
        }
        if authorship:
            check_choice(authorship, Authorship)
        if not clear and all(value is None for value in values.values()):
            raise BadInput(
                tr(
                    "Say what to correct: a date, an authorship or privacy.",
                    "请说明要更正什么：日期、作者归属或是否私密。",
                )
            )
        passage, notes = self._store.passages.find(target), self._store.notes
        note_id, quote = (passage.note_id, passage.text) if passage else (self._note_id(target), "")
        with self._store.db.transaction():
            if clear:
                notes.drop_corrections(note_id, self._corrected_quotes(note_id, passage))
            for field, value in values.items():
                if value is not None:
                    notes.correct(note_id, Correction(quote, field, value))
            if private:
                notes.hide(note_id, quote)
            elif private is False:
                self._check_not_private(note_id, quote)
                if not quote:
                    share_repeated_words(self._store, note_id)
            notes.read_again(note_id)
        return notes.live_paths()[note_id]

    def _check_not_private(self, note_id: str, quote: str) -> None:
        note = self._store.notes.get(note_id, ())
        if quote and note.private:
            raise BadInput(
                tr(
                    f"All of {note.path} is private, so one passage cannot be shared. Correct the note instead.",
                    f"{note.path} 整篇都是私密的，不能只公开一个段落，请更正整篇笔记。",
                )
            )

    def _corrected_quotes(self, note_id: str, passage: Passage | None) -> list[str]:
        quotes = [correction.quote for correction in self._store.notes.corrections().get(note_id, [])]
        return [q for q in quotes if not passage or (q and positions_of(q, [passage.text]))]

    def _note(self, note_id: str) -> Note:
        return self._store.notes.get(note_id, [passage.evidence() for passage in self._store.passages.of_note(note_id)])

    def _passage(self, evidence_id: str) -> Passage:
        if passage := self._store.passages.find(evidence_id):
            return passage
        cited = stored_quote(self._store.db, evidence_id.upper())
        if cited and (passage := passage_of(self._store, record_from(Evidence, cited))):
            return passage
        raise NotFound(
            tr(
                f"The vault no longer holds passage {evidence_id}. Search for it again.",
                f"仓库里已没有段落 {evidence_id}，请重新搜索。",
            )
        )

    def _note_id(self, typed: str) -> str:
        path = relative_path(self._vault.root, typed)
        if note_id := self._store.notes.id_at(path) or self._store.notes.id_at(f"{path}.md"):
            return note_id
        scan, notes = self._vault.scan(), self._store.notes
        rejected = [Skipped(r.path, r.reason) for r in notes.rejections().values()]
        reasons = by_path([*scan.skipped, *scan.unreachable, *rejected, *map(purged_note, self._store.purged.all())])
        if skipped := lies_in(path, reasons):
            raise NotFound(tr(f"{path} is not indexed: {skipped.reason}", f"{path} 未被索引：{skipped.reason}"))
        if any(file.path == path for file in scan.files):
            raise NotFound(tr(f"{path} is not indexed yet. Run `sync`.", f"{path} 还没有被索引，请运行 `sync`。"))
        # Obsidian, Windows and macOS all let a note be named loosely.
        alike = [known for known in notes.live_paths().values() if _name(known) == _name(path)]
        if alike:
            raise NotFound(tr(f"There is no {path}. Did you mean {min(alike)}?", f"没有 {path}。是不是 {min(alike)}？"))
        raise NotFound(
            tr(
                f"{path} is neither a note nor a passage of this vault. Notes are .md files, not hidden, named from the vault's top.",
                f"{path} 不是这个仓库里的笔记或段落。笔记是未隐藏的 .md 文件，路径从仓库根目录算起。",
            )
        )

    def _committed_text(self, passage: Passage, commit: str) -> str:
        with suppress(DamagedHistory):
            if (git := self._vault.history()) and (text := git.text_in(passage.path, commit)):
                return text
        # With the commit rewritten away, the passage is all that is known of that revision.
        return "\n" * (passage.line - 1) + passage.text


def _name(path: str) -> str:
    return path.rpartition("/")[2].casefold().removesuffix(".md")
