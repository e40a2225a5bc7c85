"""Everything that the user said and did, as JSON rows: the form in which it is exported, merged and erased from."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

from memory_garden.store.database import Database

Row = dict[str, Any]
UserData = dict[str, list[Row]]  # By kind, oldest first.

_Record = TypeVar("_Record")
_OTHER_FIELDS = "other_fields"  # A column, added when an import brings fields that its table has no column for.


class Kind(NamedTuple):
    """A new kind also needs its shape in `upkeep.shapes.ROWS`. It is then exported, imported and purged."""

    table: str
    key: tuple[str, ...]  # Rows that agree in these are about one thing, and the later `created_at` stands.
    json_columns: tuple[str, ...] = ()
    since: int = 1  # The first format of export that holds it.


KINDS = {
    "verdicts": Kind("verdicts", ("id",), ("earlier", "later")),
    "reactions": Kind("reactions", ("candidate_id",), ("earlier", "later")),
    "showings": Kind("showings", ("week", "candidate_id"), ("earlier", "later")),
    "revisits": Kind("revisits", ("id",), ("view",), since=2),
    "revisit_answers": Kind("revisit_answers", ("id",), ("view",), since=2),
    "corrections": Kind("corrections", ("note_id", "quote", "field")),
    "topic_edits": Kind("topic_edits", ("id",), ("anchors",)),
    "conversations": Kind("answers", ("id",), ("answer",)),
    "opinions": Kind("opinions", ("candidate_id", "reader"), ("earlier", "later"), since=2),
    "readings": Kind("readings", ("task", "reader"), ("places",), since=2),
    "purged": Kind("purged", ("path",), ("phrases",)),
    "sent": Kind("sent", (), ("passages",)),
}


def read_user_data(db: Database) -> UserData:
    def whole(row: Row, kind: Kind) -> Row:
        others: Row = json.loads(row.pop(_OTHER_FIELDS, None) or "{}")
        return row | {name: json.loads(row[name]) for name in kind.json_columns if row[name]} | others

    return {
        name: [whole(row, kind) for row in db.records(f"SELECT * FROM {kind.table} ORDER BY rowid")]
        for name, kind in KINDS.items()
    }


def write_user_data(db: Database, user_data: UserData) -> None:
    """Replace it all. Read and write in one transaction, or another process's verdict could fall between."""
    with db.transaction():
        for name, kind in KINDS.items():
            columns = set(db.column("SELECT name FROM pragma_table_info(?)", kind.table)) - {_OTHER_FIELDS}
            db.write(f"DELETE FROM {kind.table}")
            # Rows of one shape at a time, so that a column which an older export lacks gets its default.
            for _, rows in groupby((_stored(row, columns) for row in user_data[name]), key=set):
                db.insert(kind.table, *rows, alter=True)


def record_from(record: Callable[..., _Record], row: Row) -> _Record:
    """A dataclass from stored JSON, which may hold fields that this release does not know."""
    known = vars(record)["__dataclass_fields__"]
    return record(**{name: value for name, value in row.items() if name in known})


def quotes_in(value: Any) -> Iterator[Row]:
    """Each Evidence within a row or rows, however deep."""
    if isinstance(value, dict) and {"id", "note_id", "quote"} <= value.keys():
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from quotes_in(item)


def stored_quote(db: Database, evidence_id: str) -> Row | None:
    """The quote that an answer, a verdict, a card or any other record holds under this id."""
    places = [(kind.table, column) for kind in KINDS.values() for column in kind.json_columns]
    for table, column in (*places, ("card_files", "card")):
        for stored in db.column(f"SELECT {column} FROM {table} WHERE instr({column}, ?)", json.dumps(evidence_id)):
            if found := next((quote for quote in quotes_in(json.loads(stored)) if quote["id"] == evidence_id), None):
                return found
    return None


def rename_quotes(row: Row, new_ids: Mapping[str, str]) -> None:
    """Change the ids of a row's quotes, also where an answer's prose cites them."""
    for quote in quotes_in(row):
        quote["id"] = new_ids.get(quote["id"], quote["id"])
    if isinstance(answer := row.get("answer"), dict):
        answer["reply"] = re.sub(r"[A-Z]+[0-9]+", lambda cited: new_ids.get(cited[0], cited[0]), answer["reply"])


def _stored(row: Row, columns: set[str]) -> Row:
    others = {name: value for name, value in row.items() if name not in columns}
    return {name: row[name] for name in row if name in columns} | ({_OTHER_FIELDS: others} if others else {})
