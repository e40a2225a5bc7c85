"""The one outbound gate. Whatever goes to a model or an MCP client is cleared and logged here first."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from urllib.parse import urlsplit

from memory_garden.errors import BadInput, GardenError, Refused
from memory_garden.records import Evidence, Purpose, Sent
from memory_garden.settings import Settings
from memory_garden.store import Store
from memory_garden.support import clock
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter

_PASSAGES_PER_QUESTION = 40
_BYTES_PER_TOKEN = 3.5  # About 4 in English, and 3 in Chinese.
_THOROUGH_READ, _VIEWS_ALONE = 1.7, 0.55  # Tokens sent, with ids, dates and rules, for each token of text.
_SECONDS_A_MODEL_STAYS_PUT = 30  # An alias can be pointed at the cloud under a running server.


class NowPrivate(Refused):
    """A request would have held words that are private by now."""


class Gate:
    """`today` gives the gate by the settings as they are now; told to, it first reads the vault for new marks."""

    def __init__(self, store: Store, settings: Settings, today: Callable[[bool], Gate]) -> None:
        self._store, self._settings, self._today = store, settings, today
        self.host = urlsplit(settings.llm_base_url or "").netloc
        self._remote, self._ask_again_at = False, 0.0

    @property
    def remote(self) -> bool:
        """Whether the endpoint is known to be off this machine. Loopback may still be a relay."""
        if self.host and time.monotonic() >= self._ask_again_at and (remote := self._is_remote()) is not None:
            self._remote, self._ask_again_at = remote, time.monotonic() + _SECONDS_A_MODEL_STAYS_PUT
        return self._remote

    @property
    def withholds_private(self) -> bool:
        """Whether private notes are kept from the endpoint."""
        return not self.consented("private")

    def shareable(self) -> Callable[[Evidence], bool]:
        """A test of whether a quote may leave, by today's marks: a note made private later counts too.

        A quote whose note is gone stays here, since nothing says any more that it is not private.
        """
        notes = self._store.notes.shareable_ids() - self._store.private_words.unreadable()
        return lambda quote: quote.note_id in notes and not self._store.private_words.is_private(quote)

    def shareable_notes(self) -> set[str]:
        """The notes with nothing private in them, for things that derive from a note without quoting it."""
        return self._store.notes.shareable_ids() - self._store.private_words.notes_with_any()

    def holds_private_words(self, text: str) -> bool:
        """For text that is no quote, such as a card or a comment. Each line is also tried by itself."""
        return any(self._store.private_words.repeated_in(list({text, *text.split("\n")})))

    def consented(self, purpose: Purpose) -> bool:
        given = any((each.host, each.purpose) == (self.host, purpose) for each in self._store.outbound.consents())
        return (given and not self.remote) if purpose == "private" else (given or not self.remote)

    def describe(self, purpose: Purpose) -> str:
        """What consent would allow: where to, how many passages, and about how many tokens."""
        self._check_can_be_given(purpose)
        if purpose == "private":
            return tr(
                f"Private notes go to {self.host} too. Allow this only if the model runs on this machine, and nothing "
                "there passes requests on.",
                f"私密笔记也会发送到 {self.host}。只有当模型确实在本机运行、且请求不会被转发时，才应同意。",
            )
        if purpose == "capture":
            return tr(
                f"`memory capture` sends the messages of the log that you name to {self.host}. Secrets and private words never go.",
                f"`memory capture` 会把你指定的日志里的消息发送到 {self.host}。密钥和私密内容不会发送。",
            )
        views_only = purpose == "extract" and not self._settings.llm_embedding_model
        passages, size = self._store.passages.shareable_size(views_only)
        tokens = round(size / _BYTES_PER_TOKEN)
        private = (
            tr("Private notes never go.", "私密笔记不会发送。")
            if self.withholds_private
            else tr("Private notes go too.", "私密笔记也会发送。")
        )
        if purpose == "extract":
            whole, views = round(tokens * _THOROUGH_READ), round(tokens * _VIEWS_ALONE)
            return tr(
                f"Reading sends the views in {passages:,} passages (about {views:,} tokens) to {self.host}, and later "
                f"new ones. A thorough read, or one without the local models, sends all of their text (about "
                f"{whole:,} tokens). {private}",
                f"阅读会把 {passages:,} 个段落中的观点（约 {views:,} 个 token）发送到 {self.host}，以后新写的也会发送。"
                f"精读或没有本地模型时会发送全文（约 {whole:,} 个 token）。{private}",
            )
        count = min(passages, _PASSAGES_PER_QUESTION)
        tokens = tokens * count // max(passages, 1)
        return tr(
            f"Each question goes to {self.host} with about {count} passages (about {tokens:,} tokens). {private}",
            f"每个问题会连同约 {count} 个段落（约 {tokens:,} 个 token）发送到 {self.host}。{private}",
        )

    def grant(self, purpose: Purpose) -> None:
        self._check_can_be_given(purpose)
        self._store.outbound.grant(self.host, purpose)

    def obtain(self, purpose: Purpose, reporter: Reporter) -> bool:
        """Whether there is consent, asking for it where someone can be asked."""
        if not self.consented(purpose) and reporter.confirm(self.describe(purpose) + tr(" Allow this?", "是否允许？")):
            self.grant(purpose)
        return self.consented(purpose)

    def to_model(self, purpose: Purpose, sources: Sequence[Evidence], characters: int) -> None:
        """Clear one request to the endpoint that quotes, or derives from, `sources`. A run may be hours old."""
        try:
            gate = self._today(bool(sources))
        except GardenError as error:
            unknown = tr(
                "Nothing is sent while the private marks cannot be read.", "无法读取私密标记时不会发送任何内容。"
            )
            raise Refused(f"{unknown} {error}") from None
        if _destination(gate._settings) != _destination(self._settings):
            raise Refused(tr("The model's settings have changed. Run it again.", "模型设置已更改，请重新运行。"))
        if not gate.consented(purpose):
            raise Refused(
                tr(
                    f"No consent to send notes to {self.host}. Give it with `consent grant {purpose}`.",
                    f"尚未同意把笔记发送到 {self.host}，可运行 `consent grant {purpose}`。",
                )
            )
        if gate.withholds_private:
            self._refuse_private(sources)
        self._log(self.host, purpose, sources, characters)

    def release(
        self, destination: str, purpose: str, sources: Iterable[Evidence], characters: int, cards: Iterable[str] = ()
    ) -> None:
        """The last check and the log entry. Callers leave private text out; this catches one that forgot."""
        sources = list(sources)
        self._refuse_private(sources)
        self._log(destination, purpose, sources, characters, cards)

    def _refuse_private(self, sources: Sequence[Evidence]) -> None:
        if not all(map(self.shareable(), sources)):
            raise NowPrivate(
                tr(
                    "Stopped: this would have sent a note that is now private or gone.",
                    "已拦截：这会发送现已私密或删除的笔记。",
                )
            )

    def _log(
        self, destination: str, purpose: str, sources: Iterable[Evidence], characters: int, cards: Iterable[str] = ()
    ) -> None:
        places = tuple(dict.fromkeys([*(f"{quote.path}:{quote.line}" for quote in sources), *cards]))
        self._store.outbound.log(Sent(clock.now(), destination, purpose, characters, places))

    def _is_remote(self) -> bool | None:
        from memory_garden.models.chat_endpoint import is_loopback
        from memory_garden.models.ollama import runs_in_the_cloud

        settings, url = self._settings, self._settings.llm_base_url or ""
        if settings.llm_remote or not is_loopback(urlsplit(url).hostname or ""):
            return True
        found = {runs_in_the_cloud(url, name) for name in (settings.llm_model, settings.llm_embedding_model) if name}
        return True in found or (None if None in found else False)

    def _check_can_be_given(self, purpose: Purpose) -> None:
        if not self.host:
            raise BadInput(
                tr(
                    "Consent is for one host, and none is set. Set MG_LLM_BASE_URL first.",
                    "同意只针对某个主机，请先设置 MG_LLM_BASE_URL。",
                )
            )
        if purpose == "private" and self.remote:
            raise Refused(
                tr(
                    f"The model at {self.host} runs off this machine, and private notes never go there.",
                    f"{self.host} 上的模型不在本机运行，私密笔记绝不会发送到那里。",
                )
            )


def _destination(settings: Settings) -> tuple[object, ...]:
    return settings.engine in ("auto", "llm"), settings.llm_base_url, settings.llm_model, settings.llm_embedding_model
