"""The one outbound gate. Whatever goes to a remote model or an MCP client is cleared and logged here first."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from urllib.parse import urlsplit

from memory_garden.errors import BadInput, Refused
from memory_garden.models.chat_endpoint import is_loopback
from memory_garden.records import Evidence, Purpose, Sent
from memory_garden.settings import Settings
from memory_garden.store import Store
from memory_garden.support import clock
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter

_PASSAGES_PER_QUESTION = 40
_BYTES_PER_TOKEN = 3.5  # About 4 in English, and 3 in Chinese.


class Gate:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._embeds = store, bool(settings.llm_embedding_model)
        endpoint = urlsplit(settings.llm_base_url or "")
        self.host = endpoint.netloc
        self.remote = bool(self.host) and (settings.llm_remote or not is_loopback(endpoint.hostname or ""))

    def shareable(self) -> Callable[[Evidence], bool]:
        """A test of whether a quote may leave, by today's marks: a note made private later counts too.

        A quote whose note is gone stays here, since nothing says any more that it is not private.
        """
        notes, passages = self._store.notes.shareable_ids(), self._store.passages.privately_corrected()
        return lambda quote: (
            quote.note_id in notes
            and not any(id_ == quote.note_id and (quote.quote in text or text in quote.quote) for id_, text in passages)
            and not self._store.passages.moved_to_private(quote)
        )

    def shareable_notes(self) -> set[str]:
        """The notes with nothing private in them, for things that derive from a note without quoting it."""
        return self._store.notes.shareable_ids() - {id_ for id_, _ in self._store.passages.privately_corrected()}

    def consented(self, purpose: Purpose) -> bool:
        consents = self._store.outbound.consents()
        return not self.remote or any((c.host, c.purpose) == (self.host, purpose) for c in consents)

    def describe(self, purpose: Purpose) -> str:
        """What consent would allow: where to, how many passages, and about how many tokens."""
        self._need_endpoint()
        passages, size = self._store.passages.shareable_size(views_only=purpose == "extract" and not self._embeds)
        tokens = round(size / _BYTES_PER_TOKEN)
        if purpose == "extract":
            return tr(
                f"Extraction sends {passages:,} passages (about {tokens:,} tokens) to {self.host}, and later "
                "each new one. Private notes never go.",
                f"提取会把 {passages:,} 个段落（约 {tokens:,} 个 token）发送到 {self.host}，以后新写的也会发送。私密笔记不会发送。",
            )
        count = min(passages, _PASSAGES_PER_QUESTION)
        tokens = tokens * count // max(passages, 1)
        return tr(
            f"Each question goes to {self.host} with about {count} passages (about {tokens:,} tokens). "
            "Private notes never go.",
            f"每个问题会连同约 {count} 个段落（约 {tokens:,} 个 token）发送到 {self.host}。私密笔记不会发送。",
        )

    def grant(self, purpose: Purpose) -> None:
        self._need_endpoint()
        self._store.outbound.grant(self.host, purpose)

    def obtain(self, purpose: Purpose, reporter: Reporter) -> bool:
        """Whether there is consent, asking for it where someone can be asked."""
        if not self.consented(purpose) and reporter.confirm(self.describe(purpose) + tr(" Allow this?", "是否允许？")):
            self.grant(purpose)
        return self.consented(purpose)

    def to_model(self, purpose: Purpose, sources: Sequence[Evidence], characters: int) -> None:
        """Clear one request to the chat endpoint that quotes, or derives from, `sources`."""
        if not self.remote:
            return
        if not self.consented(purpose):
            raise Refused(
                tr(
                    f"No consent to send notes to {self.host}. Give it with `consent grant {purpose}`.",
                    f"尚未同意把笔记发送到 {self.host}，可运行 `consent grant {purpose}`。",
                )
            )
        self.release(self.host, purpose, sources, characters)

    def release(
        self, destination: str, purpose: str, sources: Iterable[Evidence], characters: int, cards: Iterable[str] = ()
    ) -> None:
        """The last check and the log entry. Callers leave private text out; this catches one that forgot."""
        sources = list(sources)
        if not all(map(self.shareable(), sources)):
            raise Refused(tr("Stopped: this would have sent a private note.", "已拦截：这会发送私密笔记。"))
        places = tuple(dict.fromkeys([*(f"{quote.path}:{quote.line}" for quote in sources), *cards]))
        self._store.outbound.log(Sent(clock.now(), destination, purpose, characters, places))

    def _need_endpoint(self) -> None:
        if not self.host:
            raise BadInput(
                tr(
                    "Consent is for one host, and none is set. Set MG_LLM_BASE_URL first.",
                    "同意只针对某个主机，请先设置 MG_LLM_BASE_URL。",
                )
            )
