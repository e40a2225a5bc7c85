"""Checks of the set-up, each with its remedy. One failing stops none of the others, and nothing is repaired."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from memory_garden.engine_choice import EngineChoice
from memory_garden.errors import GardenError
from memory_garden.memory import Memory
from memory_garden.models.libraries import why_unavailable
from memory_garden.privacy import Gate
from memory_garden.records import Check
from memory_garden.settings import Settings
from memory_garden.store import Store, database
from memory_garden.store.home import DATABASE_FILE, check_not_lost
from memory_garden.store.user_data import read_user_data
from memory_garden.support import clock
from memory_garden.support.language import tr
from memory_garden.support.paths import check_apart
from memory_garden.support.resources import DEMO_VAULT
from memory_garden.upkeep.connection import try_endpoint
from memory_garden.upkeep.exporting import LAST_EXPORT
from memory_garden.vault import DamagedHistory, Vault
from memory_garden.vault.conventions import folder_prefixes, is_under

_MEGABYTE = 1_000_000
_LEAST_FREE_MEGABYTES = 200
_DAYS_BETWEEN_EXPORTS = 30
_SAID_BY_THE_USER = ("verdicts", "reactions", "revisit_answers", "corrections")


def examine(
    settings: Settings,
    engines: EngineChoice,
    *,
    vault: Callable[[], Vault],
    store: Callable[[], Store],
    memory: Callable[[], Memory],
    gate: Callable[[], Gate],
) -> list[Check]:
    """What can fail to open comes as a function, so that its failure is one of the results."""
    checks: list[Check] = []

    def run(name: str, check: Callable[[], Iterable[Check]]) -> bool:
        try:
            checks.extend(check())
        except (GardenError, OSError) as error:
            checks.append(Check(name, "problem", str(error)))  # Our errors name their own remedy.
            return False
        return True

    run("python", _python)
    run("home", lambda: _home(settings.home, settings.vault))
    is_sound = run("database", lambda: _database(settings.home))
    has_database = is_sound and (settings.home / DATABASE_FILE).exists()
    if run("vault", lambda: _vault(vault())):
        run("folders", lambda: _folders(vault(), settings))
        if settings.history:
            run("history", lambda: _history(vault()))
    if has_database:
        run("notes", lambda: _notes(store()))
        run("memory", lambda: _memory(memory()))
        run("export", lambda: _export(store()))
    run("engine", lambda: _engine(settings.engine, engines))
    uses_endpoint = settings.engine == "llm" or (settings.engine == "auto" and settings.llm_base_url)
    if uses_endpoint and is_sound:  # Without the database, the request could not be listed in `sent`.
        run("endpoint", lambda: [try_endpoint(settings, gate(), "doctor")])
    return checks


def _python() -> Iterator[Check]:
    yield Check("python", "ok", f"Python {sys.version.split()[0]}, SQLite {database.engine_version()}")


def _home(home: Path, vault: Path | None) -> Iterator[Check]:
    if vault:
        check_apart(home, vault)
    nearest = next(folder for folder in (home, *home.parents) if folder.exists())
    free = shutil.disk_usage(nearest).free // _MEGABYTE
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        detail = tr(f"{home} cannot be written.", f"无法写入 {home}。")
        yield Check("home", "problem", detail, tr("Fix its permissions, or use --home.", "请修改权限，或使用 --home。"))
    elif nearest == home and os.name != "nt" and home.stat().st_mode & 0o077:
        detail = tr(f"Other users can open {home}.", f"其他用户可以打开 {home}。")
        yield Check("home", "warning", detail, tr("Any sync closes it to them.", "任何一次同步都会收回这些权限。"))
    elif free < _LEAST_FREE_MEGABYTES:
        detail = tr(f"Only {free} MB are free in {home}.", f"{home} 只剩 {free} MB。")
        yield Check("home", "warning", detail, tr("Free some space.", "请腾出一些空间。"))
    else:
        yield Check("home", "ok", str(home))


def _database(home: Path) -> Iterator[Check]:
    path = home / DATABASE_FILE
    check_not_lost(home)
    if not path.exists():
        yield Check("database", "warning", tr("There is none yet.", "还没有数据库。"), _run("init VAULT"))
        return
    database.examine(path)
    size = path.stat().st_size / _MEGABYTE
    yield Check("database", "ok", tr(f"{size:.1f} MB, no damage found", f"{size:.1f} MB，未发现损坏"))


def _vault(vault: Vault) -> Iterator[Check]:
    scan = vault.scan()
    if scan.unreachable:
        first, count = scan.unreachable[0], len(scan.unreachable)
        detail = tr(
            f"{count} cannot be read now, such as {first.path}", f"有 {count} 项暂时无法读取，例如 {first.path}"
        )
        yield Check("vault", "warning", f"{detail}: {first.reason}.", _run("sync --json"))
    elif not scan.files:
        detail = tr(f"{vault.root} holds no notes.", f"{vault.root} 里没有笔记。")
        yield Check("vault", "problem", detail, tr("Connect its drive, or run `init`.", "请接上磁盘，或运行 `init`。"))
    else:
        count = len(scan.files)
        yield Check("vault", "ok", tr(f"{vault.root}, {count:,} notes", f"{vault.root}，{count:,} 篇笔记"))


def _folders(vault: Vault, settings: Settings) -> Iterator[Check]:
    """A mistyped name leaves the real folder read, open, or counted as the user's own words."""
    scan = vault.scan()
    paths = [file.path for file in scan.files] + [entry.path for entry in (*scan.skipped, *scan.unreachable)]
    for setting in ("quoted_folders", "private_folders", "excluded_folders"):
        for folder in getattr(settings, setting):
            prefixes = folder_prefixes(vault.root, [folder])
            if not any(is_under(path, prefixes) for path in paths):
                detail = tr(f"{folder!r} in {setting} holds no note.", f"{setting} 中的 {folder!r} 里没有笔记。")
                remedy = tr("Give its path from the vault's top.", "请填写从仓库根目录算起的路径。")
                yield Check("folders", "warning", detail, remedy)


def _history(vault: Vault) -> Iterator[Check]:
    if vault.root == DEMO_VAULT.resolve() or not vault.in_repository:
        return
    if git := vault.history():
        git.log()
        yield Check("history", "ok", tr("git dates the undated notes", "由 git 为无日期的笔记提供日期"))
    else:
        yield Check("history", "warning", str(DamagedHistory()))


def _notes(store: Store) -> Iterator[Check]:
    notes, undated, _ = store.notes.counts()
    detail = tr(f"{notes:,} read, {undated:,} undated.", f"已读取 {notes:,} 篇，{undated:,} 篇无日期。")
    if undated * 2 > notes:
        remedy = tr(
            "Only dated notes are compared: add a `date:` property, or use `correct PATH --date`.",
            "只有带日期的笔记才会被比较：请加上 `date:` 属性，或使用 `correct PATH --date`。",
        )
        yield Check("notes", "warning", detail, remedy)
    else:
        yield Check("notes", "ok", detail)


def _memory(memory: Memory) -> Iterator[Check]:
    for card in memory.health().broken:
        yield Check("memory", "warning", f"{card.path}: {card.reason}")


def _export(store: Store) -> Iterator[Check]:
    last, user_data = store.fact(LAST_EXPORT), read_user_data(store.db)
    unsaved = sum(row["created_at"] > (last or "") for kind in _SAID_BY_THE_USER for row in user_data[kind])
    if unsaved and (not last or clock.days_between(last, clock.today()) > _DAYS_BETWEEN_EXPORTS):
        detail = tr(
            f"{unsaved} of your answers and corrections are in no export.",
            f"有 {unsaved} 条回答或更正尚未导出。",
        )
        yield Check("export", "warning", detail, _run("export"))
    elif last:
        yield Check("export", "ok", last[:10])


def _engine(wanted: str, engines: EngineChoice) -> Iterator[Check]:
    if wanted != "rules" and (reason := why_unavailable()):
        yield Check("engine", "warning", reason, tr("The rules engine stands in.", "暂由 rules 引擎代替。"))
    elif wanted == "rules" or engines.models.ready():
        yield Check("engine", "ok", engines.offline_engine().name)
    else:
        detail = tr(
            "The local models are missing, so the rules engine stands in.", "缺少本地模型，暂由 rules 引擎代替。"
        )
        yield Check("engine", "warning", detail, _run("models download"))


def _run(command: str) -> str:
    return tr(f"Run `{command}`.", f"请运行 `{command}`。")
