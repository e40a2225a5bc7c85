"""Decides which engine and models do the work, by the settings, what is downloaded, and what the user consented to."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from memory_garden.errors import ModelError, Refused
from memory_garden.records import Purpose
from memory_garden.settings import Settings
from memory_garden.store import Store
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter

if TYPE_CHECKING:
    from memory_garden.discovery.views import Readers
    from memory_garden.engines.protocol import Engine
    from memory_garden.models.chat import ChatClient
    from memory_garden.models.local import LocalModels
    from memory_garden.models.protocol import TextEncoder
    from memory_garden.privacy import Gate

_T = TypeVar("_T")
_DECLINED_DOWNLOAD = "declined download"


class EngineChoice:
    """The store and the gate come as functions, since `models` and `doctor` must work without opening a database."""

    def __init__(
        self, settings: Settings, reporter: Reporter, store: Callable[[], Store], gate: Callable[[], Gate]
    ) -> None:
        self._settings, self._reporter, self._store, self._gate = settings, reporter, store, gate
        self._said: set[str] = set()
        self._may_use_endpoint = settings.engine in ("auto", "llm")
        self._has_chat_model = self._may_use_endpoint and bool(settings.llm_base_url and settings.llm_model)

    @cached_property
    def models_folder(self) -> Path:
        from platformdirs import user_cache_path

        return self._settings.home / (self._settings.models_dir or user_cache_path("memory-garden", False) / "models")

    @cached_property
    def models(self) -> LocalModels:
        from memory_garden.models.local import LocalModels

        return LocalModels(self.models_folder, self._settings.models_source, self._reporter)

    def prepare_models(self) -> None:
        """Fetch the local models if the settings, or the user when asked, want them."""
        if self._settings.engine == "rules" or self.models.ready() or "no models" in self._said:
            return
        from memory_garden.models.libraries import why_unavailable

        # Where the engine cannot run, no download is offered, and `fetch` gives the reason.
        if self._settings.engine == "local" or why_unavailable() or self._agrees_to_download():
            try:
                self.models.fetch()
            except ModelError as error:
                self._say_once("no models", f"{error} " + tr("Using the rules engine instead.", "改用 rules 引擎。"))

    def prepare(self, purpose: Purpose) -> None:
        """Before work that reads views: ask for what is missing, and say aloud what will be used in its place."""
        self.prepare_models()
        if not self._may_use_endpoint:
            return
        instead = tr(f"Using the {self.offline_engine().name} engine.", f"改用 {self.offline_engine().name} 引擎。")
        if self._has_chat_model:
            self._ask_for_consent(purpose, instead)
        elif self._settings.engine == "llm" or self._settings.llm_base_url:
            missing = tr(
                "A chat model needs both MG_LLM_BASE_URL and MG_LLM_MODEL.",
                "对话模型需要同时设置 MG_LLM_BASE_URL 和 MG_LLM_MODEL。",
            )
            self._say_once("no endpoint", f"{missing} {instead}")

    def chat(self, purpose: Purpose) -> ChatClient | None:
        """The chat model, if one is configured and may be used for this."""
        return self._chat_client if self._has_chat_model and self._gate().consented(purpose) else None

    def capture_chat(self) -> ChatClient | None:
        """The chat model for a conversation log, asking for consent where that is all that is missing."""
        if self._has_chat_model:
            self._ask_for_consent("capture", tr("Using cue phrases.", "改用提示词组识别。"))
        return self.chat("capture")

    def readers(self) -> Readers:
        from memory_garden.discovery.views import Readers

        offline = self.offline_engine()
        if not (chat := self.chat("extract")):
            return Readers(offline, offline)
        from memory_garden.engines.llm import LlmEngine

        model = LlmEngine(chat, offline.name, self._reporter, self._settings.llm_concurrency)
        thorough = self._settings.llm_thorough or not self._uses_local_models()
        return Readers(model if thorough else offline, offline, model, self._gate().withholds_private)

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

    def with_remote_encoder(self, work: Callable[[TextEncoder], _T]) -> _T | None:
        """None unless remote embeddings are set, consented to, and answering."""
        wanted = self._may_use_endpoint and self._settings.llm_base_url and self._settings.llm_embedding_model
        if not wanted or "no embeddings" in self._said:
            return None
        from memory_garden.models.remote_encoder import RemoteEncoder

        try:
            return work(RemoteEncoder(self._settings, partial(self._gate().to_model, "extract")))
        except (ModelError, Refused) as error:
            self._say_once("no embeddings", f"{error} " + tr("Searching on this machine instead.", "改在本机搜索。"))
            return None

    @cached_property
    def _chat_client(self) -> ChatClient:
        from memory_garden.models.chat import ChatClient

        return ChatClient(self._settings, self._gate().to_model)

    @cached_property
    def _local_engine(self) -> Engine:
        from memory_garden.engines.local import LocalEngine

        return LocalEngine(self.models, self._store().memo, self._reporter, self._settings.pair_budget)

    @cached_property
    def _dense_encoder(self) -> TextEncoder:
        return self.models.search_encoder()

    def _uses_local_models(self) -> bool:
        return self._settings.engine != "rules" and self.models.ready()

    def _agrees_to_download(self) -> bool:
        if self._settings.public_demo_mode or not self._reporter.can_ask or self._store().fact(_DECLINED_DOWNLOAD):
            return False
        size = self.models.download_megabytes
        agrees = self._reporter.confirm(
            tr(
                f"The local engine finds far more than the rules engine, offline, after one {size} MB download. Get it now?",
                f"本地引擎比 rules 引擎能找到多得多的变化，下载一次（{size} MB）后即可离线使用。现在下载吗？",
            )
        )
        if not agrees:
            self._store().set_fact(_DECLINED_DOWNLOAD, "yes")
            self._reporter.notice(tr("`models download` gets it later.", "以后可运行 `models download` 下载。"))
        return agrees

    def _ask_for_consent(self, purpose: Purpose, instead: str) -> None:
        if purpose not in self._said and not self._gate().obtain(purpose, self._reporter):
            allow = tr(f"`consent grant {purpose}` allows it.", f"运行 `consent grant {purpose}` 即可允许。")
            self._say_once(purpose, f"{self._gate().describe(purpose)} {allow} {instead}")

    def _say_once(self, subject: str, message: str) -> None:
        if subject not in self._said:
            self._said.add(subject)
            self._reporter.notice(message)
