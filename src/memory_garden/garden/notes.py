"""Reading the vault: sync, look at a note, correct it, search."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from memory_garden.errors import BadInput, GardenError
from memory_garden.garden.base import GardenBase
from memory_garden.records import Authorship, Found, Note, SearchMode, Source, Status, Survey, SyncReport, Verification
from memory_garden.search.ranking import any_close
from memory_garden.store.home import accept_lost_database
from memory_garden.store.passages import Scope
from memory_garden.support.arguments import check_choice, checked_period, checked_text
from memory_garden.support.language import speaks_its_language, tr
from memory_garden.support.paths import obsidian_link, typed_path
from memory_garden.support.resources import DEMO_VAULT


@speaks_its_language
class NoteMethods(GardenBase):
    def init(self, vault: Path | str | None = None, *, vectors: bool = True, accept_loss: bool = False) -> SyncReport:
        """Read a vault, and remember where it is. Given a vault's new place, everything is kept."""
        root = typed_path(vault) if vault else self._services.root
        if self.settings.public_demo_mode and root != DEMO_VAULT.resolve():
            raise BadInput(
                tr(
                    "Demo mode reads only the demo vault. Unset MG_PUBLIC_DEMO_MODE.",
                    "演示模式只读取演示仓库，请取消 MG_PUBLIC_DEMO_MODE。",
                )
            )
        moved = self._build(replace(self.settings, vault_path=root) if vault else self.settings, self.reporter)
        if accept_loss:
            accept_lost_database(self.settings.home)
        report = moved.sync(vectors=False, accept_loss=accept_loss)
        moved.close()
        self.configure({"vault_path": root})
        if self.vault != root:
            self.reporter.notice(
                tr(
                    f"MG_VAULT_PATH still points at {self.vault}; unset it.",
                    f"MG_VAULT_PATH 仍指向 {self.vault}，请取消它。",
                )
            )
            self._built = moved
        if vectors:
            self._services.index_vectors()
        return report

    def prepare_demo(self) -> None:
        """Read the demo vault, and add the changes that ship with it. They show what a strong reader finds."""
        if not self.settings.public_demo_mode:
            raise BadInput(tr("Only a garden in demo mode holds the demo.", "只有演示模式的花园才能载入演示。"))
        from memory_garden.discovery.reading.prepared import add_prepared_opinions

        self.init(DEMO_VAULT, vectors=False)
        add_prepared_opinions(self._services.store)

    def sync(self, *, vectors: bool = True, accept_loss: bool = False) -> SyncReport:
        """Bring the garden level with the vault. `accept_loss` confirms that most notes are really gone."""
        return self._services.sync(vectors=vectors, accept_loss=accept_loss)

    def watch(
        self, *, vectors: bool = True, accept_loss: bool = False, stop: threading.Event | None = None
    ) -> Iterator[SyncReport]:
        """Sync now and after every edit, until `stop` is set. Yields the first report, and each that changed something."""
        from memory_garden.sync.watch import edits

        yield self.sync(vectors=vectors, accept_loss=accept_loss)
        for _ in edits(self._services.root, stop):
            try:
                report = self.sync(vectors=vectors)
            except GardenError as error:
                self.reporter.notice(str(error))
                continue
            if report.added or report.changed or report.moved or report.removed:
                yield report

    def status(self) -> Status:
        store, readers = self._synced_once().store, self._services.engines.readers()
        notes, undated, private = store.notes.counts()
        snapshots = store.derived.count_views(readers.extractors)
        return Status(str(self.vault), notes, store.passages.count(), snapshots, undated, private, readers.name)

    def survey(self) -> Survey:
        """How much of the text is undated, quoted or an AI's, and which files are not Markdown."""
        from memory_garden.sync.survey import survey

        return survey(self._synced_once().store, self._services.vault())

    def verify_vault(self) -> Verification:
        from memory_garden.sync.verify import verify

        vault = self._services.vault()
        return verify(self._services.store, vault, lambda: self._services.sync(vectors=False, rehash=True))

    def inspect(self, path: str) -> Note:
        return self._synced_once().lookup().note(path)

    def source(self, evidence_id: str) -> Source:
        return self._synced_once().lookup().source(evidence_id)

    def link(self, path: str) -> str:
        """The `obsidian://` address of a note."""
        return obsidian_link(self._services.root, path)

    def correct(
        self,
        target: str,
        *,
        date: str | None = None,
        authorship: Authorship | None = None,
        private: bool | None = None,
        clear: bool = False,
    ) -> Note:
        """Overrule how a note (by path) or a passage (by id) is read. An empty `date` means undated."""
        path = self._synced_once().lookup().correct(target, date, authorship, private, clear)
        self.sync(vectors=False)
        return self.inspect(path)

    def share_folder(self, folder: str) -> bool:
        """Open a folder that stayed private after it was renamed or left the settings. False if it is not one."""
        if forgotten := self._synced_once().private_folders().forget([folder]):
            self.sync(vectors=False)
        return forgotten

    def remove_correction(self, path: str, quote: str, field: str) -> None:
        """Take back one of a source's `corrections`, and leave the others."""
        self._synced_once().lookup().remove_correction(path, quote, field)
        self.sync(vectors=False)

    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        mode: SearchMode = "hybrid",
        since: str | None = None,
        until: str | None = None,
    ) -> Found:
        check_choice(mode, SearchMode)
        if limit < 1:
            raise BadInput(tr("The limit must be at least 1.", "limit 至少为 1。"))
        found = self._synced_once().find(checked_text(query), limit, Scope(*checked_period(since, until)), mode)
        return Found((match.passage.evidence() for match in found), close=any_close(found))
