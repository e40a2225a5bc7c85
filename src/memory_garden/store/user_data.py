"""Everything that the user said and did, as JSON rows: the form in which it is exported, merged and erased from."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from memory_garden.store.database import Database

Row = dict[str, Any]
UserData = dict[str, list[Row]]  # By kind, oldest first.

# Each kind's table, and the columns that hold JSON.
_TABLES = {
    "verdicts": ("verdicts", ("earlier", "later")),
    "reactions": ("reactions", ("earlier", "later")),
    "showings": ("showings", ("earlier", "later")),
    "corrections": ("corrections", ()),
    "topic_edits": ("topic_edits", ("anchors",)),
    "conversations": ("answers", ("answer",)),
    "purged": ("purged", ()),
    "sent": ("sent", ("passages",)),
}
KINDS = tuple(_TABLES)


def read_user_data(db: Database) -> UserData:
    user_data = {}
    for kind, (table, nested) in _TABLES.items():
        columns = _columns(db, table)
        rows = (zip(columns, row, strict=True) for row in db.rows(f"SELECT * FROM {table} ORDER BY rowid"))
        user_data[kind] = [{k: json.loads(v) if v and k in nested else v for k, v in row} for row in rows]
    return user_data


def write_user_data(db: Database, user_data: UserData) -> None:
    """Replace them all. Read and write in one transaction, or another process's verdict could fall between."""
    with db.transaction():
        for kind, (table, nested) in _TABLES.items():
            columns = _columns(db, table)
            rows = (
                [_stored(row[name]) if name in nested else row[name] for name in columns] for row in user_data[kind]
            )
            db.write(f"DELETE FROM {table}")
            db.write_many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)


def quotes_in(value: Any) -> Iterator[Row]:
    """Each Evidence within a row or rows, however deep."""
    if isinstance(value, dict) and {"id", "note_id", "quote"} <= value.keys():
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from quotes_in(item)


def rename_quotes(row: Row, new_ids: Mapping[str, str]) -> None:
    """Change the ids of a row's quotes, also where an answer's prose cites them."""
    for quote in quotes_in(row):
        quote["id"] = new_ids.get(quote["id"], quote["id"])
    if answer := row.get("answer"):
        answer["reply"] = re.sub(r"[A-Z]+[0-9]+", lambda cited: new_ids.get(cited[0], cited[0]), answer["reply"])


def _columns(db: Database, table: str) -> list[str]:
    return db.column("SELECT name FROM pragma_table_info(?)", table)


def _stored(value: Any) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False)
