"""Deleting for good: cached rows that nothing needs any more, and a note with all that was derived from it."""

from __future__ import annotations

from collections.abc import Collection

from memory_garden.store import GENERATION, Store
from memory_garden.store.database import EACH, listed
from memory_garden.store.passage_writer import PassageWriter
from memory_garden.support.ids import new_id
from memory_garden.text.normal import fold

# Prefixes of facts about a note's id.
IMPORTED = "imported note "  # Its value is the id that the note has in this home.
ERASED = "erased note "  # So that no import brings it back, under whatever path it had then.

_SHORTEST_TELLING_PASSAGE = 20
_FORGOTTEN = "forgotten passages"  # A fact: how many texts have left the vault since the caches were last pruned.
_FEWEST_WORTH_PRUNING = 1000
_IN_USE = "SELECT digest FROM passages UNION SELECT digest FROM replaced_passages"


def prune_caches_when_due(store: Store, forgotten: int) -> None:
    """Pruning reads every row, and a deleted note may return, so stale rows first grow to a share of the rest."""
    if not forgotten:
        return
    forgotten += int(store.fact(_FORGOTTEN) or 0)
    store.set_fact(_FORGOTTEN, str(forgotten))
    if forgotten >= _FEWEST_WORTH_PRUNING and forgotten * 4 >= store.passages.count():
        _prune_caches(store)


def count_stored(store: Store, note_ids: Collection[str]) -> dict[str, int]:
    def count(table: str) -> int:
        return int(store.db.value(f"SELECT count(*) FROM {table} WHERE note_id IN {EACH}", listed(note_ids)))

    return {"revisions": count("revisions"), "passages": count("passages") + count("replaced_passages")}


def stored_texts(store: Store, note_ids: Collection[str]) -> list[str]:
    replaced = store.db.column(f"SELECT text FROM replaced_passages WHERE note_id IN {EACH}", listed(note_ids))
    return sorted({*replaced, *(each.text for note_id in note_ids for each in store.notes.revisions(note_id))})


def imported_as(store: Store, note_ids: Collection[str]) -> set[str]:
    """The ids that these notes have in other homes."""
    names = store.db.column(f"SELECT name FROM facts WHERE value IN {EACH}", listed(note_ids))
    return {name.removeprefix(IMPORTED) for name in names}


def stands_elsewhere(store: Store, words: str, note_ids: Collection[str]) -> bool:
    sql = f"SELECT 1 FROM passages WHERE instr(coalesce(folded, lower(text)), ?) AND note_id NOT IN {EACH} LIMIT 1"
    return bool(store.db.value(sql, fold(words), listed(note_ids)))


def notes_with_the_same_text(store: Store, note_ids: Collection[str]) -> list[str]:
    """The paths of other notes that hold one of these notes' passages."""
    return store.db.column(
        f"SELECT DISTINCT path FROM passages p JOIN notes n ON n.id = note_id WHERE note_id NOT IN {EACH} AND"
        f" length(text) >= ? AND p.digest IN (SELECT digest FROM passages WHERE note_id IN {EACH}) ORDER BY path",
        *(listed(note_ids), _SHORTEST_TELLING_PASSAGE, listed(note_ids)),
    )


def forbid_import(store: Store, note_ids: Collection[str]) -> None:
    for note_id in {*note_ids, *imported_as(store, note_ids)}:
        store.set_fact(ERASED + note_id, "yes")


def erase_notes(store: Store, note_ids: Collection[str]) -> None:
    """The bytes stay in the file until `Database.scrub`."""
    with store.db.transaction() as connection:
        with PassageWriter(connection) as writer:
            for note_id in note_ids:
                writer.replace(note_id, [])
        store.db.write(f"DELETE FROM revisions WHERE note_id IN {EACH}", listed(note_ids))
        store.db.write(f"DELETE FROM notes WHERE id IN {EACH}", listed(note_ids))
        store.db.write("DELETE FROM analysis")
        store.db.write("DELETE FROM memo WHERE sources = ''")  # Nothing says that these are not from the note.
        _prune_caches(store)
        store.set_fact(GENERATION, new_id("G"))


def _prune_caches(store: Store) -> None:
    db = store.db
    for table in ("vectors", "marks"):
        db.write(f"DELETE FROM {table} WHERE digest NOT IN ({_IN_USE})")
    in_use = set(db.column(_IN_USE))
    stale = [key for key, sources in db.rows("SELECT key, sources FROM memo") if not in_use.issuperset(sources.split())]
    db.write(f"DELETE FROM memo WHERE key IN {EACH}", listed(stale))
    store.set_fact(_FORGOTTEN, "0")
