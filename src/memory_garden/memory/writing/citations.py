"""An agent's card that quotes or cites the vault is held to the rules of an answer.

A private passage is treated as one that does not exist, so that a refusal tells nothing about it.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from memory_garden.errors import Refused
from memory_garden.privacy import Gate
from memory_garden.records import LONGEST_QUOTE, Evidence, Passage
from memory_garden.search import keywords
from memory_garden.store import Store
from memory_garden.store.passages import Scope
from memory_garden.support import clock
from memory_garden.support.language import tr
from memory_garden.text.claims import causal_claims, cited_ids, own_words, quotations
from memory_garden.text.normal import nfc

_ID = re.compile(r"(?<![A-Za-z0-9])[AR]\d+(?![A-Za-z0-9])")
_ID_IN_PARENTHESES = re.compile(r"[(（](?:see |见)?([AR]\d+)[)）]")
_PAPER_SIZE = re.compile(r"[AR]\d")  # Or a road, or a product.
_DAY = re.compile(r"(?<!\d)(\d{4})[-/年](\d\d?)[-/月](\d\d?)(?!\d)")
_FILE = re.compile(r"[^\s\"'(（\[`]+\.md\b")
_NOTES = re.compile(
    r"\b(?:(?:my|your|their|his|her|user['’]s) (?:\S+ )?(?:notes?|entry)|diary|journal|vault)\b|\[\[|日记|笔记(?!本)|手记",
    re.I,
)
_WROTE = re.compile(r"\b(?:I|you|user|they|he|she) (?:\w+ )?(?:wrote|written|noted)\b|写道|写过|写下|记下", re.I)
_SAID = re.compile(r"\b(?:I|you|user|they|he|she)\b|[我你他她]|用户", re.I)


@dataclass(frozen=True)
class Citations:
    store: Store
    gate: Gate

    def checked(self, text: str) -> tuple[Evidence, ...]:
        """The quotes that the text rests on: none if it claims nothing of the vault."""
        prose, quoted = own_words(text), [words for words in quotations(text) if words]
        days = {f"{y}-{int(m):02}-{int(d):02}" for y, m, d in _DAY.findall(prose)} - {clock.today()}
        files = [nfc(name) for name in _FILE.findall(prose)]
        of_notes = bool(_NOTES.search(prose) or _WROTE.search(prose))
        ids = cited_ids([text]) + [
            id_ for id_ in _ID_IN_PARENTHESES.findall(prose) if quoted or of_notes or not _PAPER_SIZE.fullmatch(id_)
        ]
        if quoted and (of_notes or (days and _SAID.search(prose)) or (files and self._names_a_note(files))):
            ids += _ID.findall(prose)
        elif not ids:
            return ()
        cited = [self._cited(id_) for id_ in dict.fromkeys(ids)]
        quotes = [self._exact(words, cited, days) for words in quoted]
        quotes += [p.evidence(0, LONGEST_QUOTE) for p in cited if all(q.id != p.evidence().id for q in quotes)]
        if days - {quote.date for quote in quotes} - {day for q in quotes for day in days if day in q.quote}:
            raise _refusal(tr("it gives a date that is not its quotes'", "它给出的日期与引文的日期不符"))
        if not all(any(quote.path.endswith(name) for quote in quotes) for name in files):
            raise _refusal(tr("it names a note that its quotes are not from", "它提到的笔记不是引文的出处"))
        if _WROTE.search(prose) and any(quote.authorship != "own" for quote in quotes):
            raise _refusal(tr("the words that it quotes are not the user's own", "它引用的不是用户本人的话"))
        if causal_claims([text]):
            raise _refusal(tr("it adds a cause to what was written", "它给原文添加了因果解释"))
        return tuple(quotes)

    def _names_a_note(self, files: list[str]) -> bool:
        """Agents also quote the Markdown files of their projects."""
        paths = self.store.notes.live_paths()
        shareable = [paths[id_] for id_ in self.gate.shareable_notes() & paths.keys()]
        return any(_DAY.search(name) or any(path.endswith(name) for path in shareable) for name in files)

    def _cited(self, id_: str) -> Passage:
        if (passage := self.store.passages.find(id_)) and not passage.private:
            return passage
        raise _refusal(tr(f"it cites {id_}, which is no passage of the notes", f"它引用的 {id_} 不是笔记里的段落"))

    def _exact(self, words: str, cited: list[Passage], days: set[str]) -> Evidence:
        """Letter for letter, but for where lines break."""
        found = (
            cited
            or self.store.passages.get(
                keywords.by_words(self.store.fulltext, words, Scope(shareable_only=True))
            ).values()
        )
        pattern = re.compile(r"\s+".join(map(re.escape, words.split())))
        for passage in sorted(found, key=lambda each: (each.date not in days, each.authorship != "own")):
            if match := pattern.search(passage.text):
                return passage.evidence(*match.span())
        # The audit log keeps this message, so it does not repeat the words.
        raise _refusal(tr("a quotation in it is not in the notes, letter for letter", "其中的引文与笔记原文不一致"))


def _refusal(fault: str) -> Refused:
    return Refused(
        tr(
            f"Not saved: {fault}. Give only what a tool returned, or do not cite the notes.",
            f"未保存：{fault}。请只写工具返回的内容，或不要引用笔记。",
        )
    )
