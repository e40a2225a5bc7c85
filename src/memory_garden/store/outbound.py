"""Consents, and the log of what left the machine."""

import json

from memory_garden.records import Consent, Purpose, Sent
from memory_garden.store.database import Database, listed
from memory_garden.support import clock


class Outbound:
    def __init__(self, db: Database) -> None:
        self._db = db

    def consents(self) -> list[Consent]:
        rows = self._db.rows("SELECT host, purpose, granted_at FROM consents ORDER BY host, purpose")
        return [Consent(*row) for row in rows]

    def grant(self, host: str, purpose: Purpose) -> None:
        self._db.insert("consents", {"host": host, "purpose": purpose, "granted_at": clock.now()}, ignore=True)

    def withdraw(self, purpose: Purpose | None) -> None:
        self._db.write("DELETE FROM consents WHERE purpose = coalesce(?, purpose)", purpose)

    def log(self, sent: Sent) -> None:
        """In plain SQL, since a hook logs at each prompt and must stay quick."""
        row = (sent.at, sent.destination, sent.purpose, sent.characters, listed(sent.passages))
        self._db.write("INSERT INTO sent (at, destination, purpose, characters, passages) VALUES (?, ?, ?, ?, ?)", *row)

    def sent(self) -> list[Sent]:
        """Newest first."""
        rows = self._db.rows("SELECT at, destination, purpose, characters, passages FROM sent ORDER BY rowid DESC")
        return [
            Sent(at, destination, purpose, characters, tuple(json.loads(passages)))
            for at, destination, purpose, characters, passages in rows
        ]
