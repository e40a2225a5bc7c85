"""The database's format, as steps. A released step is never edited: a change is a new step at the end."""

import sqlite3
from collections.abc import Callable
from pathlib import Path

Step = Callable[[sqlite3.Connection], None]


def _create_tables(connection: sqlite3.Connection) -> None:
    for part in ("vault", "derived", "user", "memory"):
        _run_script(connection, Path(__file__).parent / "schema" / f"{part}.sql")


def _run_script(connection: sqlite3.Connection, script: Path) -> None:
    # One statement at a time, because executescript() would commit halfway.
    statement = ""
    for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            connection.execute(statement)
            statement = ""


STEPS: list[Step] = [_create_tables]
