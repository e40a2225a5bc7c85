"""Builds each part of a garden on first use. Imports wait, so quick commands stay quick."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from memory_garden.engine_choice import EngineChoice
from memory_garden.errors import BadInput, VaultError
from memory_garden.records import SearchMode, SyncReport
from memory_garden.search.ranking import Match, Search
from memory_garden.settings import SETTINGS_FILE, Settings
from memory_garden.store import Store
from memory_garden.store.home import accept_lost_database
from memory_garden.store.passages import Scope
from memory_garden.support.language import tr
from memory_garden.support.paths import check_apart
from memory_garden.support.reporting import Reporter
from memory_garden.support.resources import DEMO_VAULT

if TYPE_CHECKING:
    from memory_garden.agent.agent import Agent
    from memory_garden.agent.toolbox import Toolbox
    from memory_garden.discovery.feedback.revisits import Revisits
    from memory_garden.discovery.pipeline import Pipeline
    from memory_garden.discovery.reports.sharing import Sharing
    from memory_garden.discovery.review import Review
    from memory_garden.memory import Memory
    from memory_garden.models.protocol import TextEncoder
    from memory_garden.privacy import Gate
    from memory_garden.privacy.excluded import ExcludedFolders
    from memory_garden.privacy.folders import PrivateFolders
    from memory_garden.search.vectors import VectorIndex
    from memory_garden.sync.lookup import Lookup
    from memory_garden.vault import Vault

_T = TypeVar("_T")


class Services:
    """`current` gives the services by the settings as they are now, which a long run must heed."""

    def __init__(self, settings: Settings, reporter: Reporter, current: Callable[[], Services]) -> None:
        self.settings, self.reporter, self._current = settings, reporter, current
        self.engines = EngineChoice(settings, reporter, lambda: self.store, lambda: self.gate)
        self._warned: set[str] = set()
        self._indexes: dict[str, VectorIndex] = {}

    @cached_property
    def store(self) -> Store:
        own = self.settings.vault_path
        if (
            self.settings.public_demo_mode
            and own
            and self.settings.origins.get("vault_path") == SETTINGS_FILE
            and own.name != DEMO_VAULT.name
        ):
            raise BadInput(
                tr(
                    f"{self.settings.home} has its own vault, so the demo needs another --home.",
                    f"{self.settings.home} 已有自己的仓库，演示请另选 --home。",
                )
            )
        if self.settings.vault:
            check_apart(self.settings.home, self.settings.vault)
        if self.settings.public_demo_mode:
            accept_lost_database(self.settings.home)
        return Store(self.settings.home, self.reporter)

    def close(self) -> None:
        if "store" in vars(self):
            self.store.db.close()

    @property
    def root(self) -> Path:
        if not self.settings.vault:
            raise VaultError(
                tr(
                    f"No vault is set in {self.settings.home}. Run `init VAULT`, or try `demo`.",
                    f"{self.settings.home} 还没有设置仓库。请运行 `init VAULT`，或先试试 `demo`。",
                )
            )
        return self.settings.vault

    def vault(self, private: PrivateFolders | None = None) -> Vault:
        """Made anew each time, since Obsidian's own settings can change under a running server."""
        from memory_garden.vault import Vault

        return Vault(self.root, replace(self.settings, private_folders=private.names) if private else self.settings)

    def private_folders(self) -> PrivateFolders:
        from memory_garden.privacy.folders import PrivateFolders

        return PrivateFolders(self.store, self.settings.vault or self.settings.home, self.settings.private_folders)

    def excluded_folders(self) -> ExcludedFolders:
        from memory_garden.privacy.excluded import ExcludedFolders

        return ExcludedFolders(self.store, self.settings.vault or self.settings.home, self.settings.excluded_folders)

    def sync(self, *, vectors: bool, accept_loss: bool = False, rehash: bool = False) -> SyncReport:
        from memory_garden.sync.run import sync

        # In a checkout, the demo vault's git history is this project's own.
        history, private = self.settings.history and self.root != DEMO_VAULT.resolve(), self.private_folders()
        vault, excluded = self.vault(private), self.excluded_folders()
        report = sync(
            self.store, vault, private, excluded, self.reporter, history=history, accept_loss=accept_loss, rehash=rehash
        )
        for warning in sorted({*private.warnings(), *excluded.warnings()} - self._warned):
            self._warned.add(warning)
            self.reporter.notice(warning)
        if vectors:
            self.index_vectors()
        return report

    def sync_if_possible(self) -> bool:
        """For work that does not need the vault, such as a purge or an import."""
        try:
            return bool(self.settings.vault and self.sync(vectors=False))
        except VaultError as error:
            self.reporter.notice(str(error))
            return False

    def index_vectors(self) -> None:
        self.engines.prepare_models()
        self._vectors().catch_up()
        self._with_remote_vectors(lambda vectors: vectors.catch_up())

    def find(self, query: str, limit: int, scope: Scope, mode: SearchMode) -> list[Match]:
        """The user's own search. Only it may use remote embeddings: other queries can derive from private notes."""
        found = self._with_remote_vectors(
            lambda vectors: Search(self.store, lambda: vectors).matches(query, limit, scope, mode)
        )
        return self.search.matches(query, limit, scope, mode) if found is None else found

    def lookup(self) -> Lookup:
        from memory_garden.sync.lookup import Lookup

        return Lookup(self.store, self.vault(self.private_folders()))

    @cached_property
    def gate(self) -> Gate:
        from memory_garden.privacy import Gate

        return Gate(self.store, self.settings, self._gate_today)

    def _gate_today(self, read_marks: bool) -> Gate:
        current = self._current()
        if read_marks:
            current.sync(vectors=False)
        return current.gate

    @cached_property
    def search(self) -> Search:
        return Search(self.store, self._vectors)

    @cached_property
    def pipeline(self) -> Pipeline:
        from memory_garden.discovery.pipeline import Pipeline

        return Pipeline(self.store, self.search, self.engines.readers, self.reporter)

    @cached_property
    def review(self) -> Review:
        from memory_garden.discovery.review import Review

        return Review(self.store, self.search, self.pipeline)

    @cached_property
    def revisits(self) -> Revisits:
        from memory_garden.discovery.feedback.revisits import Revisits

        return Revisits(self.store, self.pipeline)

    def sharing(self) -> Sharing:
        """By the private marks as they are this moment."""
        from memory_garden.discovery.reports.sharing import Sharing

        self.sync(vectors=False)
        return Sharing(self.gate, self.pipeline.ready_topics()[0])

    def toolbox(self, client: str) -> Toolbox:
        from memory_garden.agent.access import Access
        from memory_garden.agent.toolbox import Toolbox

        return Toolbox(
            Access(self.store, self.search, self.pipeline, self.gate, outside=True), client, self.settings.language
        )

    def agent(self, use_verdicts: bool) -> Agent:
        from memory_garden.agent.access import Access
        from memory_garden.agent.agent import Agent

        access = Access(self.store, self.search, self.pipeline, self.gate, use_verdicts=use_verdicts)
        return Agent(access, self.settings, self.reporter, self.engines.chat("ask"), self.pipeline.topics)

    @cached_property
    def memory(self) -> Memory:
        from memory_garden.memory import Memory

        def encoder() -> TextEncoder:
            if self.settings.engine == "local":  # The memory works without a vault, so no sync has fetched the models.
                self.engines.prepare_models()
            return self.engines.encoder()

        def read_marks() -> None:
            if self.settings.vault:
                self.sync(vectors=False)

        return Memory(
            self.store, self.settings, self.gate, encoder, self.engines.capture_chat, read_marks, self.reporter
        )

    def _vectors(self) -> VectorIndex:
        from memory_garden.search.vectors import VectorIndex

        encoder = self.engines.encoder()
        return self._indexes.setdefault(encoder.space, VectorIndex(self.store, encoder, self.reporter))

    def _with_remote_vectors(self, work: Callable[[VectorIndex], _T]) -> _T | None:
        def on_index(encoder: TextEncoder) -> _T:
            from memory_garden.search.vectors import VectorIndex

            return work(VectorIndex(self.store, encoder, self.reporter, self.gate.withholds_private))

        return self.engines.with_remote_encoder(on_index)
