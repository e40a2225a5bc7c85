"""The one place that decides what is private. A sync writes what each note's own marks say, and this adds the rest:

- Words that were marked are private wherever they stand, even after their note is gone.
- A note that loses its mark by being moved stays private.
- A note that cannot be read may have gained a mark, so it is withheld until it can.

Words are shared again when the user takes the mark off the note in which they stand, or says so with `correct`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import compress

from memory_garden.privacy.folders import PrivateFolders
from memory_garden.privacy.names import privately_named
from memory_garden.store import Store
from memory_garden.store.notes import Correction
from memory_garden.store.private_words import MARKED, OPEN, WITHHELD, Flagged
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.text.likeness import likeness
from memory_garden.text.phrases import Wording, phrases, phrases_of_note, sentences_beside
from memory_garden.text.titles import stated_in

_NAMED_AT_MOST = 3
_STILL_THE_SAME_PASSAGE = 0.6


class Marks:
    """Made before a sync writes, since it compares with how things were, and settled in the same transaction."""

    def __init__(self, store: Store, folders: PrivateFolders, reporter: Reporter) -> None:
        self._store, self._words, self._folders, self._reporter = store, store.private_words, folders, reporter
        self._before = self._words.notes()
        unreadable, self._last_id_before = self._words.unreadable(), self._words.last_passage_id()
        self._repeated_before = {p.id: p for p in self._words.withheld_passages() if p.note_id not in unreadable}

    def settle(self, rewritten: Collection[str], unreadable: set[str]) -> None:
        """`rewritten` are the ids of the notes whose passages the sync wrote anew."""
        self._notes, self._corrections = self._words.notes(), self._store.notes.corrections()
        self._keep_moved_notes_private(rewritten)
        self._keep_edited_repeats_private(rewritten)
        added, dropped = self._record_marked_words(rewritten)
        changed_state = unreadable ^ self._words.unreadable()
        self._words.set_unreadable(unreadable)
        if not (added or dropped or unreadable or changed_state or self._words.sources()):
            return
        doubtful = self._words.passages_of({*rewritten, *changed_state})
        doubtful += self._words.passages_near(added) if added else []
        doubtful += self._words.withheld_passages() if dropped else []
        ids = self._notes.keys() if added else {passage.note_id for passage in doubtful}
        paths = {id_: self._notes[id_].path for id_ in ids if self._notes[id_].private != MARKED}
        named = privately_named(self._words, paths)
        doubtful += self._words.passages_of(named)
        self._flag([passage for passage in set(doubtful) if passage.private != MARKED], named, unreadable)
        self._words.flag_replaced(None if added or dropped else rewritten)

    def _keep_moved_notes_private(self, rewritten: Collection[str]) -> None:
        before, now = self._before, self._notes
        moved = {id_ for id_ in rewritten if id_ in before and before[id_].path != now[id_].path}
        live_paths = [note.path for note in now.values() if note.live]
        paths_before = [note.path for note in before.values() if note.live]
        self._folders.follow({before[id_].path: now[id_].path for id_ in moved}, paths_before, live_paths)
        kept, opened = [], []
        for id_ in rewritten:
            if not now[id_].live or now[id_].private == MARKED or "" in self._corrected(id_, "false"):
                continue
            was_marked = id_ in before and before[id_].private == MARKED
            if self._folders.hold(now[id_].path):
                self._store.notes.hide(id_, "")
            elif id_ in moved and (was_marked or self._folders.hold(before[id_].path)):
                keep_private(self._store, id_)
                kept.append(now[id_].path)
            elif was_marked:
                opened.append(now[id_].path)
        if kept:
            self._reporter.notice(
                tr("Moved, and still private: ", "已移动，仍为私密：") + _named(kept) + _how_to_share()
            )
        if opened:
            self._reporter.notice(tr("No longer marked private: ", "不再带有私密标记：") + _named(opened))

    def _keep_edited_repeats_private(self, rewritten: Collection[str]) -> None:
        """An edit may leave no whole phrase of the private words that a passage repeated."""
        before = [passage for passage in self._repeated_before.values() if passage.note_id in rewritten]
        now = self._words.passages_of({passage.note_id for passage in before})
        ids = {passage.id for passage in now}
        if not (gone := [passage for passage in before if passage.id not in ids]):
            return
        new = [passage for passage in now if passage.id > self._last_id_before and passage.private != MARKED]
        for passage, repeats in zip(new, self._words.repeated_in([passage.text for passage in new]), strict=True):
            sources = (old.text for old in gone if old.note_id == passage.note_id)
            if not repeats and any(likeness(old, passage.text) >= _STILL_THE_SAME_PASSAGE for old in sources):
                keep_private(self._store, passage.note_id, passage.text)

    def _record_marked_words(self, rewritten: Collection[str]) -> tuple[list[list[str]], bool]:
        """Returns the words of each new phrase, and whether any phrase was dropped."""
        marked: dict[str, list[str]] = defaultdict(list)
        for passage in self._words.marked_passages_of(rewritten):
            marked[passage.note_id].append(passage.text)
        sources, added, dropped = self._words.sources(), [], False
        for id_, note in self._notes.items():
            if not note.live and id_ not in sources and (note.private == MARKED or self._folders.hold(note.path)):
                found = phrases_of_note(self._store.notes.latest_text(id_) or "")  # Deleted before it was recorded.
            elif id_ in rewritten and (id_ in marked or id_ in sources or id_ in self._corrections):
                beside = self._beside(id_, marked[id_]) if note.private == MARKED else []
                found = phrases([*marked[id_], *beside, *self._corrected(id_, "true")])
            else:
                continue
            known = self._words.phrases_from(id_)
            self._words.add(id_, found.keys() - known)
            added += [words for phrase, words in found.items() if phrase not in known]
            if unmarked := known - found.keys():
                passages = self._words.passages_of([id_])
                shared = [Wording(p.text) for p in passages if p.private != MARKED]
                if note.live and note.private != MARKED:
                    shared += map(Wording, self._beside(id_, [p.text for p in passages]))
                freed = [phrase for phrase in unmarked if any(wording.holds(phrase) for wording in shared)]
                self._words.drop(id_, freed)
                dropped |= bool(freed)
        return added, dropped

    def _beside(self, note_id: str, passages: Sequence[str]) -> list[str]:
        return sentences_beside(passages, self._store.notes.latest_text(note_id) or "")

    def _flag(self, passages: Sequence[Flagged], named: set[str], unreadable: set[str]) -> None:
        flags, repeating = [], set()
        for passage, repeats in zip(passages, _repeating(self._store, passages, named), strict=True):
            repeats = repeats and passage.text not in self._corrected(passage.note_id, "false")
            flag = WITHHELD if repeats or passage.note_id in unreadable else OPEN
            flags += [(flag, passage.id)] * (flag != passage.private)
            if repeats and passage.id not in self._repeated_before:
                repeating.add(self._notes[passage.note_id].path)
        self._words.flag_passages(flags)
        self._words.flag_copies({passage.note_id for passage in passages} - unreadable)
        if repeating:
            said = tr("Passages that repeat private words are private too, in ", "重复了私密文字的段落同样是私密的：")
            self._reporter.notice(said + _named(repeating) + _how_to_share())

    def _corrected(self, note_id: str, value: str) -> list[str]:
        """The quotes that the user called private, or not private. An empty one stands for the note."""
        return [quote for quote, *said in self._corrections.get(note_id, ()) if said == ["private", value]]


def keep_private(store: Store, note_id: str, quote: str = "") -> None:
    """As if the user had corrected the note, or the passage `quote`."""
    store.notes.correct(note_id, Correction(quote, "private", "true"))
    store.notes.hide(note_id, quote)


def share_repeated_words(store: Store, note_id: str) -> None:
    """The user shares a whole note, and so also its passages that repeat words marked elsewhere."""
    passages = store.private_words.passages_of([note_id])
    said = {quote for quote, *said in store.notes.corrections().get(note_id, ()) if said == ["private", "true"]}
    named = privately_named(store.private_words, {note_id: store.private_words.notes()[note_id].path}, note_id)
    for passage, repeats in zip(passages, _repeating(store, passages, named, apart_from=note_id), strict=True):
        if repeats and passage.text not in said:
            store.notes.correct(note_id, Correction(passage.text, "private", "false"))


def _repeating(store: Store, passages: Sequence[Flagged], named: set[str], apart_from: str = "") -> list[bool]:
    """Whether each holds private words, or stands under a title or a heading that is a private sentence.

    `named` are the ids of the notes whose file names are.
    """
    above = {about: stated_in(about) for about in {passage.about for passage in passages}}
    texts = [*(passage.text for passage in passages), *filter(None, above.values())]
    private = set(compress(texts, store.private_words.repeated_in(texts, apart_from)))
    return [each.text in private or above[each.about] in private or each.note_id in named for each in passages]


def _named(paths: Iterable[str]) -> str:
    paths = sorted(paths)
    more = len(paths) - _NAMED_AT_MOST
    return ", ".join(paths[:_NAMED_AT_MOST]) + (
        tr(f" and {more} more.", f" 等 {len(paths)} 篇。") if more > 0 else tr(".", "。")
    )


def _how_to_share() -> str:
    return tr(" To share a note: `correct PATH --not-private`.", "如需公开：`correct PATH --not-private`。")
