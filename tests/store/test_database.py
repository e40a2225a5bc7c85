import json
import os
import re
import shutil
import sqlite3
import stat
import subprocess
import sys
import threading
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
import sqlite_utils
from gardening import CONTRAST, Listener

from memory_garden import Garden
from memory_garden.errors import StoreError
from memory_garden.store import migrations

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions, limits or signals")

# A sync that dies, with no clean-up, just before its Nth statement.
DIE_AT = """
import os, sqlite3, sys
from memory_garden import Garden
from memory_garden.sync import update

home, vault, left = sys.argv[1], sys.argv[2], int(sys.argv[3])
connect, update._BATCH_BYTES = sqlite3.connect, 1000

def count(statement):
    global left
    if (left := left - 1) == 0:
        os._exit(9)

def doomed(*args, **options):
    connection = connect(*args, **options)
    connection.execute("PRAGMA cache_spill = 1")
    connection.set_trace_callback(count)
    return connection

sqlite3.connect = doomed
Garden(home).init(vault, vectors=False)
print(-left)
"""


@pytest.fixture
def judged(notes, cli):
    """A closed garden with one note and one verdict."""
    notes.write("2023-05-04.md", CONTRAST)
    cli.home.mkdir(exist_ok=True)
    (cli.home / "settings.toml").write_text(f"vault_path = '{notes.root}'", encoding="utf-8")
    with Garden(cli.home) as garden:
        candidate = garden.discover(everything=True).candidates[0]
        garden.add_verdict(candidate.id, "not_a_change", "only a mood")
    return cli.home


def write_many(notes, count):
    for n in range(count):
        notes.write(f"more/{n}.md", "\n\n".join(f"Note {n} has a paragraph {k} about {n * k}." for k in range(10)))


def state(home):
    with Garden(home) as garden:
        assert garden._services.store.db.value("PRAGMA integrity_check") == "ok"
        return garden._services.store.notes.counts()[0], garden._services.store.passages.count(), len(garden.verdicts())


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_a_kill_at_any_statement_leaves_the_state_before_or_after(judged, notes, tmp_path):
    def die_at(home, statement):
        argv = [sys.executable, "-c", DIE_AT, str(home), str(notes.root), str(statement)]
        return subprocess.run(argv, capture_output=True, text=True, check=False)

    write_many(notes, 20)
    statements = int(die_at(shutil.copytree(judged, tmp_path / "counting"), 0).stdout)
    for share in (0.01, 0.2, 0.5, 0.8):
        assert die_at(judged, int(statements * share)).returncode == 9
        assert state(judged) == (1, 1, 1)
    assert die_at(judged, 0).returncode == 0
    assert state(judged) == (21, 201, 1)

    for statement in (3, 20, statements // 2):  # The first two fall within making the tables.
        assert die_at(tmp_path / "new", statement).returncode == 9
    assert die_at(tmp_path / "new", 0).returncode == 0
    assert state(tmp_path / "new") == (21, 201, 0)


@posix_only
def test_a_full_disk_is_one_clear_line_and_loses_nothing(judged, notes, cli):
    import resource

    write_many(notes, 200)
    done = subprocess.run(
        cli.argv("sync", "--no-vectors"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "free space" in done.stderr
    assert state(judged) == (1, 1, 1)
    assert cli.json("sync", "--no-vectors")["added"] == 200


@pytest.mark.parametrize("spare_pages", [0, 10, 25, 40])
def test_running_out_of_pages_anywhere_in_a_sync_rolls_all_of_it_back(judged, garden, notes, spare_pages):
    write_many(notes, 600)
    db = garden._services.store.db
    db.rows(f"PRAGMA max_page_count = {db.value('PRAGMA page_count') + spare_pages}")
    with pytest.raises(StoreError, match="free space"):
        garden.sync(vectors=False)
    assert state(judged) == (1, 1, 1)


def test_a_second_writer_waits_aloud_and_a_reader_never_waits(judged, garden, notes, cli):
    write_many(notes, 3)
    with garden._services.store.db.transaction() as connection:
        connection.execute("DELETE FROM facts WHERE name = 'generation'")
        writers = [
            subprocess.Popen(
                cli.argv("sync", "--no-vectors"), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
            )
            for _ in range(2)
        ]
        assert cli.json("search", "drafts", "--mode", "keyword")["results"]
        assert all("Waiting for another writer" in writer.stderr.readline() for writer in writers)
    assert sorted(writer.communicate()[0][:7] for writer in writers) == ["0 added", "3 added"]
    assert state(judged) == (4, 31, 1)


def test_gardens_that_start_together_make_one_database(tmp_path):
    together, verdicts = threading.Barrier(4), []

    def start():
        with Garden(tmp_path / "home") as garden:
            together.wait()
            verdicts.append(garden.verdicts())

    threads = [threading.Thread(target=start) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert verdicts == [[]] * 4


def overwritten(path):
    path.write_bytes(b"not a database at all " * 500)


def cut_short(path):
    path.write_bytes(path.read_bytes()[:30_000])


def newer(path):
    run_sql(path, "PRAGMA user_version = 99")


def with_an_unknown_step(path):
    run_sql(path, "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('memory-garden', '1-from-the-future')")


def foreign(path):
    path.unlink()
    run_sql(path, "CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (overwritten, "damaged"),
        (cut_short, "damaged"),
        (newer, "newer"),
        (with_an_unknown_step, "newer"),
        (foreign, "another program"),
    ],
)
def test_a_database_that_cannot_be_used_is_named_and_left_untouched(judged, notes, fault, words):
    fault(judged / "garden.db")
    before = (judged / "garden.db").read_bytes()
    with Garden(judged) as garden, pytest.raises(StoreError, match=words):
        garden.init(notes.root)
    assert (judged / "garden.db").read_bytes() == before


def test_a_new_database_is_what_sqlite_utils_would_have_made():
    def described(db):
        record = db.table(migrations.RECORD)
        return (
            {table.name: (table.columns, table.indexes) for table in db.tables},
            [row | {"applied_at": datetime.fromisoformat(row["applied_at"]).tzinfo} for row in record.rows],
        )

    with closing(sqlite_utils.Database(memory=True)) as ours, closing(sqlite_utils.Database(memory=True)) as theirs:
        migrations.create(ours.conn)
        migrations.apply(theirs, done=())
        assert described(ours) == described(theirs)
        assert [row["name"] for row in ours.table(migrations.RECORD).rows] == list(migrations.steps())


@pytest.fixture
def add_step(tmp_path, monkeypatch):
    folder = shutil.copytree(migrations.FOLDER, tmp_path / "steps")
    monkeypatch.setattr(migrations, "FOLDER", folder)

    def add(subject, sql):
        step = folder / f"{migrations.newest_format() + 1}-{subject}.sql"
        step.write_text(sql, encoding="utf-8")
        return step

    return add


def test_an_upgrade_is_preceded_by_a_backup_of_the_old_format(judged, add_step):
    old = migrations.newest_format()
    add_step("extra", "ALTER TABLE facts ADD COLUMN extra TEXT;")
    assert state(judged) == (1, 1, 1)
    with closing(sqlite3.connect(judged / "backups" / f"garden-format-{old}.db")) as backup:
        assert backup.execute("SELECT user_version, note FROM pragma_user_version, verdicts").fetchall() == [
            (old, "only a mood")
        ]
    with closing(sqlite3.connect(judged / "garden.db")) as db:
        assert db.execute("SELECT user_version, extra FROM pragma_user_version, facts").fetchone() == (old + 1, None)


def test_an_upgrade_that_fails_leaves_the_old_format_whole(judged, add_step):
    steps = [add_step("extra", "ALTER TABLE facts ADD COLUMN extra;"), add_step("bad", "DELETE FROM verdicts; oops;")]
    with pytest.raises(sqlite3.OperationalError):
        state(judged)
    for step in steps:
        step.unlink()
    assert state(judged) == (1, 1, 1)
    with closing(sqlite3.connect(judged / "garden.db")) as db:
        assert len(db.execute("SELECT * FROM facts").description) == 2


def test_format_1_is_adopted_and_still_works_with_a_column_added_to_every_table(tmp_path, add_step):
    saved = shutil.copytree(Path(__file__).parents[1] / "compatibility/format-1", tmp_path / "saved")
    with closing(sqlite3.connect(saved / "home/garden.db")) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE TABLE _%'")]
    # Format 2 replaces `extractions`, so a later step cannot alter it.
    ours = [name for name in tables if not re.match("sqlite_|passage_|card_words|extractions", name)]
    add_step("extra", "".join(f"ALTER TABLE {name} ADD COLUMN extra TEXT DEFAULT 'kept';" for name in ours))
    (saved / "vault/2024-05-04.md").write_text(CONTRAST, encoding="utf-8")
    with Garden(saved / "home") as garden:
        assert garden.init(saved / "vault").added == 1
        candidate = garden.discover().candidates[0]
        garden.react(candidate.id, "true")
        garden.add_verdict(candidate.id, "accurate")
        garden.correct("2024-05-04.md", private=True)
        garden.ask("Has my view of running changed?")
        garden.export(tmp_path / "export")
        garden.import_(tmp_path / "export")
        assert (len(garden.verdicts()), len(garden.conversations()), len(garden.sent())) == (3, 2, 1)
    assert {row["extra"] for row in json.loads((tmp_path / "export/verdicts.json").read_bytes())} == {"kept"}
    assert (saved / "home/backups/garden-format-1.db").is_file()


@posix_only
def test_the_home_and_all_in_it_are_for_their_owner_only(tmp_path, notes):
    home = tmp_path / "open home"
    home.mkdir(mode=0o777)
    notes.write("a.md", CONTRAST)
    with Garden(home, reporter=Listener()) as garden:
        garden.init(notes.root)
        garden._services.store.db.back_up("by-hand")
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [home, *home.rglob("*")]}
    assert {"garden.db-wal", "by-hand.db"} <= modes.keys()
    assert not any(modes.values())
