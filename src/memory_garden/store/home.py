"""The home's files. One small file says that it has had a database, so that a lost one is not taken for a new one."""

from pathlib import Path

from memory_garden.errors import StoreError
from memory_garden.support.files import write_atomically
from memory_garden.support.language import tr

DATABASE_FILE = "garden.db"
BACKUP_FOLDER = "backups"
EXPORTS_FOLDER = "exports"
_IN_USE = ".in-use"


def record_use(home: Path) -> None:
    if not (home / _IN_USE).exists():
        write_atomically(home / _IN_USE, f"This home has had a {DATABASE_FILE}, so a missing one is reported.\n")


def accept_lost_database(home: Path) -> None:
    """Let a lost database be replaced by a new one."""
    if _is_lost(home):
        (home / _IN_USE).unlink(missing_ok=True)


def check_not_lost(home: Path) -> None:
    if not _is_lost(home):
        return
    path = home / DATABASE_FILE
    copies = [*(home / BACKUP_FOLDER).glob("*.db"), *(home / EXPORTS_FOLDER).glob("*/")]
    newest = max(copies, key=lambda copy: copy.stat().st_mtime, default=None)
    if newest and newest.is_file():
        way_back = tr(f"Copy the backup {newest} over it", f"请用备份 {newest} 覆盖它")
    elif newest:
        way_back = tr(
            f'Restore it from a backup, or run `import "{newest}"`', f'请从备份恢复，或运行 `import "{newest}"`'
        )
    else:
        way_back = tr("Restore it from a backup, or `import` an export", "请从备份恢复，或 `import` 一份导出")
    raise StoreError(
        tr(
            f"{path} is missing or empty, and with it your verdicts and private marks. {way_back}; "
            "`init --confirm` starts anew without them.",
            f"{path} 已丢失或被清空，其中的判定和私密标记也不在了。{way_back}；如要放弃它们重新开始，请运行 `init --confirm`。",
        )
    )


def _is_lost(home: Path) -> bool:
    path = home / DATABASE_FILE
    return (home / _IN_USE).exists() and not (path.exists() and path.stat().st_size)
