"""The database's format, as steps: the SQL files in this folder. A released step is never edited.

To change the format, add `N-subject.sql`, where N is higher than that of any released step. Steps run by N, then by
name, and sqlite-utils records which have run. The highest N is the format.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Collection
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database

FOLDER = Path(__file__).parent
RECORD = "_sqlite_migrations"
_SET = "memory-garden"


def steps() -> dict[str, int]:
    """Each step's name and format, in the order in which they run."""
    numbered = sorted((int(file.stem.partition("-")[0]), file.stem) for file in FOLDER.glob("[0-9]*.sql"))
    return {name: number for number, name in numbered}


def newest_format() -> int:
    return max(steps().values())


def create(connection: sqlite3.Connection) -> None:
    """Every step on an empty database, in the caller's transaction, recorded as sqlite-utils would.

    That library imports NumPy, which would add a sixth to the time of a first sync.
    """
    connection.execute(
        f"CREATE TABLE {RECORD} (id INTEGER PRIMARY KEY, migration_set TEXT, name TEXT, applied_at TEXT)"
    )
    connection.execute(f"CREATE UNIQUE INDEX idx_{RECORD}_migration_set_name ON {RECORD} (migration_set, name)")
    for name in steps():
        statement = ""  # `executescript` would commit.
        for piece in _script(name).split(";"):
            statement += f"{piece};"
            if sqlite3.complete_statement(statement):
                connection.execute(statement)
                statement = ""
        connection.execute(
            f"INSERT INTO {RECORD} (migration_set, name, applied_at) VALUES (?, ?, ?)",
            (_SET, name, str(datetime.now(UTC))),
        )


def apply(db: Database, done: Collection[str]) -> None:
    """Steps that are `done` are only recorded: format 1 ran its steps before there was a record of them."""
    from sqlite_utils import Migrations

    def run(name: str, db: Database) -> None:
        if name not in done:
            db.executescript(_script(name))

    migrations = Migrations(_SET)
    for name in steps():
        migrations(name=name)(partial(run, name))  # type: ignore[type-var]
    migrations.apply(db)


def _script(name: str) -> str:
    return (FOLDER / f"{name}.sql").read_text(encoding="utf-8")
