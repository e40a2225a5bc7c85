"""The database's format, as steps: the SQL files in this folder. A released step is never edited.

To change the format, add `N-subject.sql`, where N is higher than that of any released step. Steps run by N, then by
name, and sqlite-utils records which have run. The highest N is the format.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database

FOLDER = Path(__file__).parent
RECORD = "_sqlite_migrations"


def steps() -> dict[str, int]:
    """Each step's name and format, in the order in which they run."""
    numbered = sorted((int(file.stem.partition("-")[0]), file.stem) for file in FOLDER.glob("[0-9]*.sql"))
    return {name: number for number, name in numbered}


def newest_format() -> int:
    return max(steps().values())


def apply(db: Database, done: Collection[str]) -> None:
    """Steps that are `done` are only recorded: format 1 ran its steps before there was a record of them."""
    from sqlite_utils import Migrations

    def run(name: str, db: Database) -> None:
        if name not in done:
            db.executescript((FOLDER / f"{name}.sql").read_text(encoding="utf-8"))

    migrations = Migrations("memory-garden")
    for name in steps():
        migrations(name=name)(partial(run, name))  # type: ignore[type-var]
    migrations.apply(db)
