"""One SQLite file in WAL mode: readers never wait, writers take turns, and upgrades are all or nothing."""

from __future__ import annotations

import json
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memory_garden.errors import StoreError
from memory_garden.store import migrations
from memory_garden.store.home import BACKUP_FOLDER, check_not_lost, record_use
from memory_garden.support.files import cannot_write, make_private_folder
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter

if TYPE_CHECKING:
    import sqlite_utils

_APPLICATION_ID = 0x4D47_4442
_IDENTITY = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
_FILE_SYSTEM_FAULTS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)

# Binds any number of values as one parameter: `WHERE id IN {EACH}`, with `listed(ids)`.
EACH = "(SELECT value FROM json_each(?))"


def listed(values: Iterable[Any]) -> str:
    return json.dumps(list(values), ensure_ascii=False)


def into(table: str, *columns: str) -> str:
    """The rest of an INSERT. Columns are always named, so that adding one breaks nothing."""
    return f"INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"


class Database:
    """Safe to share between threads: each gets its own connection."""

    def __init__(self, path: Path, reporter: Reporter) -> None:
        self.path = path
        self._reporter = reporter
        self._local = threading.local()
        make_private_folder(path.parent)
        check_not_lost(path.parent)
        _make_private_file(path)
        try:
            with explained(path):
                self._upgrade()
        except StoreError:
            self.close()
            raise
        record_use(path.parent)

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        with explained(self.path):
            return self._when_free(sql, parameters).fetchall()

    def records(self, sql: str, *parameters: Any) -> list[dict[str, Any]]:
        """Rows by column name."""
        with explained(self.path):
            cursor = self._when_free(sql, parameters)
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor]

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

    def insert(self, table: str, *rows: Mapping[str, Any], **options: Any) -> None:
        """Save what the user said, by column name. Lists and dicts become JSON; `options` are `insert_all`'s."""
        with self._utils() as db:
            db.table(table).insert_all(map(dict, rows), **options)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Hold the one write lock, across processes. Nested use joins the outer transaction."""
        with explained(self.path):
            connection = self.connection
            if connection.in_transaction:
                yield connection
                return
            self._when_free("BEGIN IMMEDIATE")
            with connection:
                yield connection

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Make several reads see one moment, without holding up a writer."""
        with explained(self.path), self.connection as connection:
            connection.execute("BEGIN")
            yield

    def has_writer(self) -> bool:
        """Whether a write would have to wait just now."""
        with explained(self.path), closing(sqlite3.connect(self.path, timeout=0.2, isolation_level=None)) as probe:
            try:
                probe.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY:
                    raise
                return True
        return False

    def version(self) -> int:
        """Differs after any other connection's commit."""
        return int(self.value("PRAGMA data_version"))

    def scrub(self) -> None:
        """Rewrite the file and empty its log, so that no byte of a deleted row is left in either."""
        for table in self.column("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE % fts5%'"):
            # A full-text index only notes a deletion, and keeps the words until it is merged.
            self.write(f'INSERT INTO "{table}" ("{table}") VALUES (?)', "optimize")
        self.rows("VACUUM")
        while self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            self._reporter.notice(tr("Waiting for another reader to finish.", "正在等待另一个读取完成。"))

    def back_up(self, name: str) -> None:
        """Copy the last committed state into the backups folder."""
        backup = self.path.parent / BACKUP_FOLDER / f"{name}.db"
        draft = backup.with_suffix(".partial")
        make_private_folder(backup.parent)
        draft.unlink(missing_ok=True)
        _make_private_file(draft)
        with explained(draft), closing(sqlite3.connect(self.path)) as source, closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)
        draft.replace(backup)

    @property
    def connection(self) -> sqlite3.Connection:
        if (connection := getattr(self._local, "connection", None)) is None:
            check_not_lost(self.path.parent)  # Connecting would make an empty one under a running server.
            connection = sqlite3.connect(self.path, timeout=2, isolation_level=None, check_same_thread=False)
            self._local.connection = connection
        return connection

    def close(self) -> None:
        """Close this thread's connection. The next use opens a new one."""
        if connection := self._local.__dict__.pop("connection", None):
            connection.close()

    def _when_free(self, sql: str, parameters: Sequence[Any] = ()) -> sqlite3.Cursor:
        # Short waits in a loop, because SQLite's own wait cannot be interrupted by Ctrl-C.
        started, told = time.monotonic(), False
        while True:
            try:
                return self.connection.execute(sql, parameters)
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY:
                    raise
            if not told and time.monotonic() - started > 1:
                self._reporter.notice(tr("Waiting for another writer to finish.", "正在等待另一个写入完成。"))
                told = True
            time.sleep(0.02)

    def _upgrade(self) -> None:
        if _steps_done(self.path, self.rows) == migrations.steps().keys():
            return
        self._when_free("PRAGMA journal_mode = WAL")
        with self.transaction() as connection:
            done = _steps_done(self.path, self.rows)  # Again under the lock: two processes may start together.
            if not done:
                migrations.create(connection)
            elif done != migrations.steps().keys():
                self.back_up(f"garden-format-{self.value('PRAGMA user_version')}")
                with self._utils() as db:
                    migrations.apply(db, done)
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {migrations.newest_format()}")

    @contextmanager
    def _utils(self) -> Iterator[sqlite_utils.Database]:
        """A transaction through sqlite-utils. Importing that takes longer than a whole quick command."""
        import sqlite_utils

        with self.transaction() as connection:
            yield sqlite_utils.Database(connection, recursive_triggers=False, execute_plugins=False)


def examine(path: Path) -> None:
    """Read every page of a database, writing none. Raises StoreError if it cannot be used."""
    with explained(path), closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        _steps_done(path, lambda sql: connection.execute(sql).fetchall())
        (damage,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if damage != "ok":
        raise _damaged(path, damage.splitlines()[-1])


def is_backup(file: Path) -> bool:
    """One of ours, or the user's own copy of a garden. A home may be a folder that already had a `backups`."""
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        is_garden = stream.read(72)[68:] == _APPLICATION_ID.to_bytes(4)
    return is_garden or any(map(file.match, ("garden*.db", "garden*.db-*", "garden-*.partial*")))


def engine_version() -> str:
    """SQLite's version. Raises StoreError if this build lacks what the schema needs."""
    with explained(Path()), closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE VIRTUAL TABLE probe USING fts5 (text, tokenize = 'trigram')")
    return sqlite3.sqlite_version


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the failures that are not our own bugs into a StoreError."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or "Could not decode" in str(error):
            raise _damaged(path, str(error)[:60]) from error
        if _code(error) in _FILE_SYSTEM_FAULTS:
            raise StoreError(
                tr(
                    f"Cannot use {path}: {error}. Nothing was lost; check the free space and permissions.",
                    f"无法使用 {path}：{error}。数据没有丢失，请检查剩余空间和权限。",
                )
            ) from error
        if str(error).startswith(("no such module", "no such tokenizer")):
            raise StoreError(
                tr(
                    f"This Python has SQLite {sqlite3.sqlite_version}. Use one with 3.34 or later, built with FTS5.",
                    f"当前 Python 的 SQLite 是 {sqlite3.sqlite_version}，请改用 3.34 及以上且带 FTS5 的版本。",
                )
            ) from error
        raise


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _steps_done(path: Path, rows: Callable[[str], list[Any]]) -> set[str]:
    """Raises StoreError for a database that is not ours to upgrade."""
    ((version, application, tables),) = rows(_IDENTITY)
    if (tables or version or application) and application != _APPLICATION_ID:
        raise StoreError(
            tr(
                f"{path} belongs to another program. Choose another --home.",
                f"{path} 属于其他程序，请用 --home 另选目录。",
            )
        )
    steps = migrations.steps()
    if rows(f"SELECT 1 FROM sqlite_master WHERE name = '{migrations.RECORD}'"):
        done = {name for (name,) in rows(f"SELECT name FROM {migrations.RECORD}")}
    else:
        done = {name for name, number in steps.items() if number == version == 1}
    if version > migrations.newest_format() or done - steps.keys():
        raise StoreError(
            tr(
                f"{path} was saved by a newer release. Update Memory Garden.",
                f"{path} 由更新的版本保存，请升级 Memory Garden。",
            )
        )
    return done


def _damaged(path: Path, damage: str) -> StoreError:
    return StoreError(
        tr(
            f"{path} is damaged ({damage}) and was left as it is. Move it away, "
            "then restore a backup or `import` your latest export.",
            f"{path} 已损坏（{damage}），未作改动。请把它移走，再恢复备份或 `import` 最近的导出。",
        )
    )


def _make_private_file(path: Path) -> None:
    """Made before SQLite opens it, because its log files take their permissions from it."""
    try:
        if not path.exists():
            path.touch(0o600)
    except OSError as error:
        raise cannot_write(path, error) from None
