"""However a vault came to be, its garden reads like a fresh one."""

import random
import sqlite3
from contextlib import closing

import pytest
from gardening import set_day

from memory_garden import Garden

WORDS = [
    "drafts",
    "running",
    "rain",
    "bread",
    "café",
    "ＧＰＵ",
    "don't",
    "C++",
    "独处",
    "猫",
    "我觉得",
    "远程办公",
    "never",
]
PATHS = [f"{folder}{name}.md" for folder in ("", "日记/") for name in ("a", "b", "2021-03-04", "引用-c")]


def paragraph(dice):
    return dice.choice(["", "", "- ", "> ", "## "]) + " ".join(dice.choices(WORDS, k=dice.randint(1, 8)))


def meddle(notes, dice):
    present = sorted(file.relative_to(notes.root).as_posix() for file in notes.root.rglob("*.md"))
    action = dice.choice(["write", "edit", "edit", "move", "copy", "swap", "delete"]) if present else "write"
    target = dice.choice(PATHS)
    if action == "write":
        notes.write(target, "\n\n".join(paragraph(dice) for _ in range(dice.randint(0, 5))))
        return
    source, other = dice.choice(present), dice.choice(present)
    text = (notes.root / source).read_text(encoding="utf-8").removesuffix("\n")
    if action == "edit":
        paragraphs, place = text.split("\n\n"), dice.randint(0, 4)
        paragraphs[place : place + dice.randint(0, 1)] = [paragraph(dice)] * dice.randint(0, 2)
        notes.write(source, "\n\n".join(paragraphs))
    elif action == "swap" and source != other:
        for old, new in ((source, "spare"), (other, source), ("spare", other)):
            notes.move(old, new)
    elif action != "swap":
        if action != "copy":
            notes.delete(source)
        if action != "delete":
            notes.write(target, text)


def contents(garden):
    """Every passage, and every entry of both full-text indexes, without their ids."""
    with closing(sqlite3.connect(garden.settings.home / "garden.db")) as db:
        passages = db.execute(
            "SELECT p.id, path, position, line, text, date, authorship FROM passages p JOIN notes n ON n.id = note_id"
        )
        places = {id_: tuple(map(str, rest)) for id_, *rest in passages}
        indexed = []
        for table in ("passage_trigrams", "passage_words"):
            db.execute(f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")
            db.execute(f"CREATE VIRTUAL TABLE temp.{table}_terms USING fts5vocab (main, {table}, instance)")
            indexed += [
                (table, term, places[id_], *at) for term, id_, *at in db.execute(f"SELECT * FROM {table}_terms")
            ]
        live = db.execute("SELECT path, digest FROM notes WHERE live ORDER BY path").fetchall()
    return live, sorted(places.values()), sorted(indexed)


@pytest.mark.parametrize("seed", range(12))
def test_any_run_of_edits_moves_and_deletions_ends_like_a_fresh_init(garden, notes, tmp_path, seed, monkeypatch):
    monkeypatch.setattr("memory_garden.sync.update._BATCH_BYTES", 200)
    monkeypatch.setattr("memory_garden.sync.update.SETTLING_NS", 60 * 10**9 * (seed % 2))
    set_day(monkeypatch, "2021-03-04")  # What is added long after a note's day is dated by its history.
    dice = random.Random(seed)
    for _ in range(25):
        for _ in range(dice.randint(1, 4)):
            meddle(notes, dice)
        garden.sync(vectors=False, accept_loss=True)
    with Garden(tmp_path / "fresh") as fresh:
        fresh.init(notes.root, vectors=False)
        assert contents(garden) == contents(fresh)
    verified = garden.verify_vault()
    assert verified.sync_idempotent and verified.quotes_exact


def test_the_caches_do_not_grow_with_text_that_has_left_the_vault(garden, notes):
    for draft in range(8):
        notes.write("2021-03-04.md", "\n\n".join(f"Draft {draft} line {n}." for n in range(500)))
        garden.sync()
        garden.extract_snapshots()
    db = garden._services.store.db
    assert 500 <= db.value("SELECT count(*) FROM vectors") <= 1500
    assert 500 <= db.value("SELECT count(*) FROM marks") <= 1500
