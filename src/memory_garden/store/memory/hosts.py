"""What the memory keeps about the programs that use it: their tokens, and their conversations' logs and last turns."""

from typing import Literal

from memory_garden.store.database import Database
from memory_garden.support import clock

TokenRow = tuple[str, Literal["write", "review"], str, str | None]  # Name, role, created at, revoked at.

_SELECT = "SELECT name, role, created_at, revoked_at FROM memory_tokens"


class MemoryHosts:
    def __init__(self, db: Database) -> None:
        self._db = db

    def tokens(self) -> list[TokenRow]:
        return self._db.rows(f"{_SELECT} ORDER BY created_at, name")

    def token(self, hashed: str) -> TokenRow | None:
        return next(iter(self._db.rows(f"{_SELECT} WHERE hash = ? AND revoked_at IS NULL", hashed)), None)

    def add_token(self, name: str, role: str, hashed: str) -> bool:
        """False when a token of that name is still in use."""
        return bool(
            self._db.write(
                "INSERT INTO memory_tokens (name, role, hash, created_at) VALUES (?1, ?2, ?3, ?4) ON CONFLICT (name) DO UPDATE"
                " SET role = ?2, hash = ?3, created_at = ?4, revoked_at = NULL WHERE revoked_at IS NOT NULL",
                *(name, role, hashed, clock.now()),
            )
        )

    def revoke_token(self, name: str) -> bool:
        return bool(
            self._db.write(
                "UPDATE memory_tokens SET revoked_at = ? WHERE name = ? AND revoked_at IS NULL", clock.now(), name
            )
        )

    def count_turn(self, conversation: str) -> int:
        with self._db.transaction():
            self._db.write(
                "INSERT INTO hook_turns (conversation, turns) VALUES (?, 1)"
                " ON CONFLICT (conversation) DO UPDATE SET turns = turns + 1",
                conversation,
            )
            return int(self._db.value("SELECT turns FROM hook_turns WHERE conversation = ?", conversation))

    def end_conversation(self, conversation: str) -> None:
        self._db.write("DELETE FROM hook_turns WHERE conversation = ?", conversation)
        self._db.write("DELETE FROM recent_turns WHERE conversation = ?", conversation)

    def add_turn(self, conversation: str, speaker: str, text: str | None, keep: int) -> None:
        with self._db.transaction():
            self._db.write(
                "INSERT INTO recent_turns (conversation, speaker, text, at) VALUES (?, ?, ?, ?)",
                *(conversation, speaker, text, clock.now()),
            )
            self._db.write(
                "DELETE FROM recent_turns WHERE conversation = ?1 AND number NOT IN"
                " (SELECT number FROM recent_turns WHERE conversation = ?1 ORDER BY number DESC LIMIT ?2)",
                *(conversation, keep),
            )

    def turns(self, conversation: str) -> list[tuple[str, str | None, str]]:
        """(speaker, text, when), oldest first."""
        return self._db.rows(
            "SELECT speaker, text, at FROM recent_turns WHERE conversation = ? ORDER BY number", conversation
        )

    def expire_turns(self, hours: int) -> None:
        """It looks first, so that a recall with nothing to expire never waits for a writer."""
        old = "FROM recent_turns WHERE (julianday(?) - julianday(at)) * 24 >= ?"
        if self._db.value(f"SELECT 1 {old}", clock.now(), hours):
            self._db.write(f"DELETE {old}", clock.now(), hours)

    def name_log(self, path: str, keep: int) -> None:
        self._db.write("INSERT OR REPLACE INTO host_logs (path) VALUES (?)", path)
        self._db.write(
            "DELETE FROM host_logs WHERE rowid NOT IN (SELECT rowid FROM host_logs ORDER BY rowid DESC LIMIT ?)", keep
        )

    def logs(self) -> list[str]:
        """The last one named comes first."""
        return self._db.column("SELECT path FROM host_logs ORDER BY rowid DESC")
