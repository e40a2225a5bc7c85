"""One SQLite file in WAL mode: readers never wait, writers take turns, and upgrades are all or nothing."""

from __future__ import annotations

import json
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from memory_garden.errors import StoreError
from memory_garden.files import make_private_folder
from memory_garden.language import tr
from memory_garden.reporting import Reporter
from memory_garden.store.migrations import STEPS

DATABASE_FILE = "garden.db"
BACKUP_FOLDER = "backups"
_APPLICATION_ID = 0x4D47_4442

# Binds any number of values as one parameter: `WHERE id IN {EACH}`, with `listed(ids)`.
EACH = "(SELECT value FROM json_each(?))"


def listed(values: Iterable[Any]) -> str:
    return json.dumps(list(values), ensure_ascii=False)


class Database:
    """Safe to share between threads: each gets its own connection."""

    def __init__(self, path: Path, reporter: Reporter) -> None:
        self.path = path
        self._reporter = reporter
        self._local = threading.local()
        make_private_folder(path.parent)
        with self._explained():
            self._upgrade()

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        with self._explained():
            return self.connection.execute(sql, parameters).fetchall()

    def column(self, sql: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def value(self, sql: str, *parameters: Any) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    def write(self, sql: str, *parameters: Any) -> int:
        """Run one statement, and count the rows that it changed."""
        with self.transaction() as connection:
            return connection.execute(sql, parameters).rowcount

    def write_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.transaction() as connection:
            connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Hold the one write lock, across processes. Nested use joins the outer transaction."""
        with self._explained():
            connection = self.connection
            if connection.in_transaction:
                yield connection
                return
            self._when_free("BEGIN IMMEDIATE")
            with connection:
                yield connection

    @property
    def connection(self) -> sqlite3.Connection:
        if (connection := getattr(self._local, "connection", None)) is None:
            connection = sqlite3.connect(self.path, timeout=2, isolation_level=None, check_same_thread=False)
            self._local.connection = connection
        return connection

    def close(self) -> None:
        """Close this thread's connection. The next use opens a new one."""
        if connection := self._local.__dict__.pop("connection", None):
            connection.close()

    def _when_free(self, sql: str) -> None:
        # Short waits in a loop, because SQLite's own wait cannot be interrupted by Ctrl-C.
        started, told = time.monotonic(), False
        while True:
            try:
                self.connection.execute(sql)
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
            if not told and time.monotonic() - started > 1:
                self._reporter.notice(tr("Waiting for another writer to finish.", "正在等待另一个写入完成。"))
                told = True
            time.sleep(0.02)

    def _upgrade(self) -> None:
        if self._version() == len(STEPS):
            return
        self._when_free("PRAGMA journal_mode = WAL")
        self.path.chmod(0o600)
        with self.transaction() as connection:
            done = self._version()  # Again under the lock: two processes may start together.
            if 0 < done < len(STEPS):
                self._back_up(done)
            for step in STEPS[done:]:
                step(connection)
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(STEPS)}")

    def _version(self) -> int:
        ((version, application, tables),) = self.rows(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
        )
        if tables and application != _APPLICATION_ID:
            raise StoreError(
                tr(
                    f"{self.path} belongs to another program. Choose another --home.",
                    f"{self.path} 属于其他程序，请用 --home 另选目录。",
                )
            )
        if version > len(STEPS):
            raise StoreError(
                tr(
                    f"{self.path} was saved by a newer release. Update Memory Garden.",
                    f"{self.path} 由更新的版本保存，请升级 Memory Garden。",
                )
            )
        return int(version)

    def _back_up(self, version: int) -> None:
        folder = self.path.parent / BACKUP_FOLDER
        make_private_folder(folder)
        with (
            closing(sqlite3.connect(self.path)) as source,
            closing(sqlite3.connect(folder / f"garden-format-{version}.db")) as copy,
        ):
            source.backup(copy)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise StoreError(
                    tr(
                        f"{self.path} is damaged ({error}) and was left as it is. Move it away, run `init`, "
                        "then `import` your latest export.",
                        f"{self.path} 已损坏（{error}），未作改动。请把它移走，运行 `init`，再 `import` 最近的导出。",
                    )
                ) from error
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
                raise StoreError(
                    tr(
                        f"Cannot use {self.path}: {error}. Nothing was lost; check the free space and permissions.",
                        f"无法使用 {self.path}：{error}。数据没有丢失，请检查剩余空间和权限。",
                    )
                ) from error
            raise
