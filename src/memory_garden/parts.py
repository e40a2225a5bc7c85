"""Builds each part of a garden on first use, and chooses the engines. Imports wait, so quick commands stay quick."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from memory_garden.errors import BadInput, ModelError, Refused, VaultError
from memory_garden.records import Passage, Purpose, SearchMode, SyncReport
from memory_garden.search.ranking import Search
from memory_garden.settings import SETTINGS_FILE, Settings
from memory_garden.store import Store
from memory_garden.store.passages import Scope
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.support.resources import DEMO_VAULT

if TYPE_CHECKING:
    from memory_garden.agent.agent import Agent
    from memory_garden.agent.toolbox import Toolbox
    from memory_garden.discovery.finder import Finder
    from memory_garden.discovery.review import Review
    from memory_garden.discovery.snapshots import Readers
    from memory_garden.engines.protocol import Engine
    from memory_garden.memory import Memory
    from memory_garden.models.chat import ChatClient
    from memory_garden.models.local import LocalModels
    from memory_garden.models.protocol import RelevanceModel, TextEncoder
    from memory_garden.privacy import Gate
    from memory_garden.search.vectors import VectorIndex
    from memory_garden.sync.lookup import Lookup
    from memory_garden.vault import Vault

_T = TypeVar("_T")
_DECLINED_DOWNLOAD = "declined download"


class Parts:
    def __init__(self, settings: Settings, reporter: Reporter) -> None:
        self.settings, self.reporter = settings, reporter
        self.vault_path = DEMO_VAULT if settings.public_demo_mode else settings.vault_path
        self._said: set[str] = set()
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
        if self.vault_path:
            check_apart(self.settings.home, self.vault_path)
        return Store(self.settings.home, self.reporter)

    def close(self) -> None:
        if "store" in vars(self):
            self.store.db.close()

    @cached_property
    def root(self) -> Path:
        if not self.vault_path:
            raise VaultError(
                tr(
                    f"No vault is set in {self.settings.home}. Run `init VAULT`, or try `demo`.",
                    f"{self.settings.home} 还没有设置仓库。请运行 `init VAULT`，或先试试 `demo`。",
                )
            )
        # Against the home, because nothing may depend on the working directory.
        return (self.settings.home / self.vault_path).resolve()

    def vault(self) -> Vault:
        """Made anew each time, since Obsidian's own settings can change under a running server."""
        from memory_garden.vault import Vault

        return Vault(self.root, self.settings)

    def sync(self, *, vectors: bool, accept_loss: bool = False, rehash: bool = False) -> SyncReport:
        from memory_garden.sync.run import sync

        # In a checkout, the demo vault's git history is this project's own.
        vault, history = self.vault(), self.settings.history and self.root != DEMO_VAULT.resolve()
        report = sync(self.store, vault, self.reporter, history=history, accept_loss=accept_loss, rehash=rehash)
        self._warn_of_empty_private_folders()
        if vectors:
            self.index_vectors()
        return report

    def _warn_of_empty_private_folders(self) -> None:
        """A mistyped name would leave the real folder open."""
        from memory_garden.vault.conventions import folder_prefixes, is_under

        for folder in self.settings.private_folders:
            prefixes = folder_prefixes(self.root, [folder])
            if not any(is_under(path, prefixes) for path in self.store.notes.live_paths().values()):
                message = tr(
                    f"The private folder {folder!r} holds no note. Check its name.",
                    f"私密文件夹 {folder!r} 里没有笔记，请检查名称。",
                )
                self._say_once(f"folder {folder}", message)

    def index_vectors(self) -> None:
        self.prepare_models()
        self._vectors().catch_up()
        self._with_remote_vectors(lambda vectors: vectors.catch_up())

    def find(self, query: str, limit: int, scope: Scope, mode: SearchMode) -> list[Passage]:
        """The user's own search. Only it may use remote embeddings: other queries can derive from private notes."""
        found = self._with_remote_vectors(
            lambda vectors: Search(self.store, lambda: vectors, self._reranker).find(query, limit, scope, mode)
        )
        return self.search.find(query, limit, scope, mode) if found is None else found

    def lookup(self) -> Lookup:
        from memory_garden.sync.lookup import Lookup

        return Lookup(self.store, self.vault())

    @cached_property
    def gate(self) -> Gate:
        from memory_garden.privacy import Gate

        return Gate(self.store, self.settings)

    @cached_property
    def search(self) -> Search:
        return Search(self.store, self._vectors, self._reranker)

    @cached_property
    def finder(self) -> Finder:
        from memory_garden.discovery.finder import Finder

        return Finder(self.store, self.search, self.readers, self.reporter)

    @cached_property
    def review(self) -> Review:
        from memory_garden.discovery.review import Review

        return Review(self.store, self.search, self.finder)

    def toolbox(self, client: str) -> Toolbox:
        from memory_garden.agent.toolbox import Toolbox
        from memory_garden.agent.view import View

        return Toolbox(View(self.store, self.search, self.finder, self.gate, outside=True), client)

    def agent(self, use_verdicts: bool) -> Agent:
        from memory_garden.agent.agent import Agent
        from memory_garden.agent.view import View

        view = View(self.store, self.search, self.finder, self.gate, use_verdicts=use_verdicts)
        return Agent(view, self.settings, self.reporter, self.chat("ask"), self.finder.topics)

    @cached_property
    def memory(self) -> Memory:
        from memory_garden.memory import Memory

        return Memory(self.store, self.settings, self.gate, self.offline_engine, self.encoder, self.reporter)

    @cached_property
    def models_folder(self) -> Path:
        from platformdirs import user_cache_path

        return self.settings.home / (self.settings.models_dir or user_cache_path("memory-garden", False) / "models")

    @cached_property
    def models(self) -> LocalModels:
        from memory_garden.models.local import LocalModels

        return LocalModels(self.models_folder, self.settings.models_source, self.reporter)

    def prepare_models(self) -> None:
        """Fetch the local models if the settings, or the user when asked, want them."""
        if self.settings.engine == "rules" or self.models.ready() or "no models" in self._said:
            return
        if self.settings.engine == "local" or self._agrees_to_download():
            try:
                self.models.fetch()
            except ModelError as error:
                self._say_once("no models", f"{error} " + tr("Using the rules engine instead.", "改用 rules 引擎。"))

    def prepare_engines(self, purpose: Purpose) -> None:
        """Before work that reads views: ask for what is missing, and say aloud what will be used in its place."""
        self.prepare_models()
        if self.settings.engine not in ("auto", "llm"):
            return
        instead = tr(f"Using the {self.offline_engine().name} engine.", f"改用 {self.offline_engine().name} 引擎。")
        if not self._has_endpoint:
            if self.settings.engine == "llm" or self.settings.llm_base_url:
                missing = tr(
                    "A chat model needs both MG_LLM_BASE_URL and MG_LLM_MODEL.",
                    "对话模型需要同时设置 MG_LLM_BASE_URL 和 MG_LLM_MODEL。",
                )
                self._say_once("no endpoint", f"{missing} {instead}")
        elif purpose not in self._said and not self.gate.obtain(purpose, self.reporter):
            allow = tr(f"`consent grant {purpose}` allows it.", f"运行 `consent grant {purpose}` 即可允许。")
            self._say_once(purpose, f"{self.gate.describe(purpose)} {allow} {instead}")

    def chat(self, purpose: Purpose) -> ChatClient | None:
        """The chat model, if one is configured and may be used for this."""
        usable = self.settings.engine in ("auto", "llm") and self._has_endpoint and self.gate.consented(purpose)
        return self._chat_client if usable else None

    def readers(self) -> Readers:
        from memory_garden.discovery.snapshots import Readers

        offline = self.offline_engine()
        if not (chat := self.chat("extract")):
            return Readers(offline, offline)
        from memory_garden.engines.llm import LlmEngine

        best = LlmEngine(chat, offline, self.store.memo, self.reporter, self.settings.llm_concurrency)
        return Readers(best, offline, self.gate.remote)

    def offline_engine(self) -> Engine:
        if self._uses_local_models():
            return self._local_engine
        from memory_garden.engines.rules import RulesEngine

        return RulesEngine()

    def encoder(self) -> TextEncoder:
        if self._uses_local_models():
            return self._dense_encoder
        from memory_garden.models.hashed import HashedEncoder

        return HashedEncoder()

    def _vectors(self) -> VectorIndex:
        from memory_garden.search.vectors import VectorIndex

        encoder = self.encoder()
        return self._indexes.setdefault(encoder.space, VectorIndex(self.store, encoder, self.reporter))

    def _reranker(self) -> RelevanceModel | None:
        return self.models.reranker if self._uses_local_models() else None

    def _with_remote_vectors(self, work: Callable[[VectorIndex], _T]) -> _T | None:
        """None unless remote embeddings are set, consented to, and answering."""
        wanted = (
            self.settings.llm_embedding_model and self.settings.llm_base_url and self.settings.engine in ("auto", "llm")
        )
        if not wanted or "no embeddings" in self._said:
            return None
        from memory_garden.models.remote_encoder import RemoteEncoder
        from memory_garden.search.vectors import VectorIndex

        clear = partial(self.gate.to_model, "extract") if self.gate.remote else None
        try:
            return work(VectorIndex(self.store, RemoteEncoder(self.settings), self.reporter, clear))
        except (ModelError, Refused) as error:
            self._say_once("no embeddings", f"{error} " + tr("Searching on this machine instead.", "改在本机搜索。"))
            return None

    @property
    def _has_endpoint(self) -> bool:
        return bool(self.settings.llm_base_url and self.settings.llm_model)

    @cached_property
    def _chat_client(self) -> ChatClient:
        from memory_garden.models.chat import ChatClient

        return ChatClient(self.settings, self.gate.to_model)

    @cached_property
    def _local_engine(self) -> Engine:
        from memory_garden.engines.local import LocalEngine

        return LocalEngine(self.models, self.store.memo, self.reporter, self.settings.pair_budget)

    @cached_property
    def _dense_encoder(self) -> TextEncoder:
        return self.models.search_encoder()

    def _uses_local_models(self) -> bool:
        return self.settings.engine != "rules" and self.models.ready()

    def _agrees_to_download(self) -> bool:
        if self.settings.public_demo_mode or not self.reporter.can_ask or self.store.fact(_DECLINED_DOWNLOAD):
            return False
        size = self.models.download_megabytes
        agrees = self.reporter.confirm(
            tr(
                f"The local engine finds far more than the rules engine, offline, after one {size} MB download. Get it now?",
                f"本地引擎比 rules 引擎能找到多得多的变化，下载一次（{size} MB）后即可离线使用。现在下载吗？",
            )
        )
        if not agrees:
            self.store.set_fact(_DECLINED_DOWNLOAD, "yes")
            self.reporter.notice(tr("`models download` gets it later.", "以后可运行 `models download` 下载。"))
        return agrees

    def _say_once(self, subject: str, message: str) -> None:
        if subject not in self._said:
            self._said.add(subject)
            self.reporter.notice(message)


def check_apart(home: Path, vault: Path) -> None:
    if home.is_relative_to((home / vault).resolve()):
        raise BadInput(
            tr(
                f"The home {home} lies inside the vault, which is never written to. Choose another --home.",
                f"花园目录 {home} 位于仓库内部，而仓库绝不会被写入。请用 --home 另选位置。",
            )
        )
