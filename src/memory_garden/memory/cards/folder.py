"""The card files, and the index that follows them."""

from __future__ import annotations

import json
import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from memory_garden.errors import BadInput, NotFound, Refused
from memory_garden.memory.cards.hand_edits import HandEdits, stamp
from memory_garden.memory.cards.keys import keys_of
from memory_garden.memory.cards.wording import fingerprint
from memory_garden.memory.records import LAYERS, STATUSES, Card, Layer, Link, Status
from memory_garden.records import Evidence, Skipped, to_json
from memory_garden.store import GENERATION, Store
from memory_garden.store.memory.cards import CardIndex
from memory_garden.support.decoding import decode
from memory_garden.support.files import write_atomically
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import fold, nfc

FOLDER = "memory"


class CardFolder:
    """Reads answer from the index, so a request starts with `refresh` or runs inside `writing`."""

    def __init__(self, home: Path, store: Store, reporter: Reporter) -> None:
        self._home, self._store, self._reporter = home, store, reporter
        self.index = CardIndex(store.db)
        self._note_paths: tuple[str | None, dict[str, str]] = None, {}
        self._edits, self._looking = HandEdits(home / FOLDER), threading.Lock()
        self._stale: set[str] = set()
        self._reported: set[Skipped] = set()

    def refresh(self) -> None:
        """Pick up whatever was added, edited or removed by hand."""
        with self._looking:
            touched = self._edits.touched()
            on_disk = self._edits.scan() if touched is None else {file: self._stamp(file) for file in touched}
            known = self.index.stamps(touched)
            self._stale |= {file for file in on_disk.keys() | known.keys() if on_disk.get(file) != known.get(file)}
        if self._stale:
            with self._transaction():
                with self._looking:
                    stale, self._stale = self._stale, set()
                self._read(stale)
        self._report_broken()

    def rebuild(self) -> None:
        with self._transaction():
            self.index.clear()
            self._edits.distrust()
            self.refresh()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One writer at a time, across threads and processes, who sees all that the others wrote."""
        with self._transaction():
            self.refresh()
            yield

    def save(self, card: Card) -> Card:
        from memory_garden.memory.cards import cardfile

        card = placed(card)
        path = self._home / card.file
        if not (stamped := self._stamp(card.file)):
            self._edits.saw_new_file()
        elif stamped != self.index.stamps([card.file]).get(card.file):
            raise Refused(
                tr(f"{card.file} was just edited by hand. Try again.", f"{card.file} 刚被手动修改过，请重试。")
            )
        write_atomically(path, cardfile.render(card, path.read_bytes() if stamped else None))
        self._put(card, stamp(path.stat()))
        return card

    def erase(self, cards: Iterable[Card], mark: str) -> None:
        """Broken files that hold the `mark` go too: one may be a copy of these cards."""
        copies = [each.path for each in self.broken() if mark.encode() in (self._home / each.path).read_bytes()]
        for file in (*(card.file for card in cards), *copies):
            (self._home / file).unlink(missing_ok=True)
            self.index.drop(file)
        self.index.scrub()

    def find(self, card_id: str) -> Card | None:
        return next(map(self.decode, self.index.by_id(card_id.strip())), None)

    def get(self, card_id: str) -> Card:
        if card := self.find(card_id):
            return card
        raise no_such_card(card_id)

    def cards(self, statuses: Sequence[Status] = STATUSES, layers: Sequence[Layer] = LAYERS) -> list[Card]:
        """Oldest first."""
        return self._oldest_first(self.index.among(statuses, layers))

    def worded_like(self, text: str) -> list[Card]:
        return self._oldest_first(self.index.by_wording(fingerprint(text)))

    def with_key(self, key: str, limit: int) -> list[Card]:
        """Newest first."""
        return list(map(self.decode, self.index.by_key(key, limit)))

    def is_as_indexed(self, card: Card) -> bool:
        """Whether its file is unedited. If a file system dropped the event, the next request reads the file."""
        if self._stamp(card.file) == self.index.stamps([card.file]).get(card.file):
            return True
        with self._looking:
            self._stale.add(card.file)
        return False

    def saved_at(self, file: str) -> float:
        """Finer than `recorded_at`, which counts seconds. A card that is not saved yet comes last."""
        stamped = self.index.stamps([file]).get(file)
        return int(stamped.partition(":")[2]) if stamped else math.inf

    def of_identity(self) -> list[Card]:
        return self._oldest_first(self.index.of_identity())

    def of_verdicts(self) -> list[Card]:
        return self._oldest_first(self.index.of_verdicts())

    def links(self, card_id: str) -> list[Link]:
        return [Link(*row) for row in self.index.links(card_id)]

    def broken_text(self, problem: Skipped) -> str | None:
        try:
            return decode((self._home / problem.path).read_bytes())
        except OSError:
            return None

    def broken(self) -> list[Skipped]:
        return [Skipped(*row) for row in self.index.problems()]

    def decode(self, saved: str) -> Card:
        """A card of the index. Its quotes are as they were judged, under the paths that their notes have today."""
        card = _decoded(saved)
        return replace(card, evidence=tuple(map(self._moved, card.evidence))) if card.evidence else card

    def _moved(self, quote: Evidence) -> Evidence:
        if (generation := self._store.fact(GENERATION)) != self._note_paths[0]:
            self._note_paths = generation, self._store.notes.live_paths()
        return replace(quote, path=self._note_paths[1].get(quote.note_id, quote.path))

    def _oldest_first(self, saved: Iterable[str]) -> list[Card]:
        return sorted(map(self.decode, saved), key=lambda card: card.recorded_at)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with self._store.db.transaction():
                yield
        except BaseException:
            self._edits.distrust()  # The index rolls back, and the files do not.
            raise

    def _read(self, files: set[str]) -> None:
        # A file that lost its id to another gets a new chance, after the files that held one.
        waiting = {problem.path for problem in self.broken()}
        ordered = sorted(files | waiting, key=lambda file: (file in waiting, len(file), file))
        for file in ordered:
            self.index.drop(file)
        read = []
        for done, file in enumerate(ordered, 1):
            read.append(self._read_one(file))
            self._reporter.progress(tr("Reading memory cards", "正在读取记忆卡片"), done, len(ordered))
        self._link_by_file_name(filter(None, read))

    def _link_by_file_name(self, cards: Iterable[Card]) -> None:
        """Obsidian links to a file's name, which stops being the id when the file is renamed. Privacy follows links."""
        if not (astray := [card for card in cards if not all(self.index.by_id(link.target) for link in card.links)]):
            return
        every, stamps = self.cards(), self.index.stamps(card.file for card in astray)
        ids = {nfc(Path(card.file).stem): card.id for card in every} | {card.id: card.id for card in every}
        for card in astray:
            links = dict.fromkeys(replace(link, target=ids.get(link.target, link.target)) for link in card.links)
            self._put(replace(card, links=tuple(links)), stamps[card.file])

    def _read_one(self, file: str) -> Card | None:
        from memory_garden.memory.cards import cardfile

        if not (stamped := self._stamp(file)):
            return None
        try:
            card = cardfile.read(self._home, file)
            if twin := self.find(card.id):
                raise BadInput(tr(f"{twin.file} has the same id.", f"{twin.file} 使用了相同的 id。"))
            self._put(card, stamped)
        except (BadInput, OSError) as error:
            self.index.put_problem(file, stamped, getattr(error, "strerror", None) or str(error))
            return None
        return card

    def _put(self, card: Card, stamped: str) -> None:
        self.index.put(to_json(card), stamped, fingerprint(card.text), fold(searchable(card)), keys_of(card))

    def _stamp(self, file: str) -> str | None:
        try:
            return stamp((self._home / file).stat())
        except (FileNotFoundError, NotADirectoryError):
            return None

    def _report_broken(self) -> None:
        for problem in self.broken():
            if problem not in self._reported:
                self._reported.add(problem)
                self._reporter.notice(
                    tr(
                        f"{problem.path} is left out until it is fixed: {problem.reason}",
                        f"{problem.path} 修好之前不会被使用：{problem.reason}",
                    )
                )


@lru_cache(maxsize=2000)
def _decoded(saved: str) -> Card:
    fields = json.loads(saved)
    del fields["protected"]
    fields["conflicts_with"], fields["approved_by"] = tuple(fields["conflicts_with"]), tuple(fields["approved_by"])
    fields["evidence"] = tuple(Evidence(**quote) for quote in fields["evidence"])
    fields["links"] = tuple(Link(**link) for link in fields["links"])
    return Card(**fields)


def placed(card: Card) -> Card:
    return card if card.file else replace(card, file=f"{FOLDER}/{card.layer}/{card.id}.md")


def searchable(card: Card) -> str:
    return f"{card.text}\n{card.applies_when}" if card.applies_when else card.text


def no_such_card(card_id: str) -> NotFound:
    return NotFound(
        tr(
            f"There is no card {card_id}. `memory list --all` shows the ids.",
            f"没有卡片 {card_id}，可用 `memory list --all` 查看编号。",
        )
    )
