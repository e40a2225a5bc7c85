"""What can go wrong in reading. For one file, the message is the reason, without the file's name."""

from memory_garden.errors import GardenError, VaultError
from memory_garden.language import tr


class NotANote(GardenError):
    """The file is something else, or past a limit. Reading it again will not help."""


class Unreadable(GardenError):
    """The note cannot be read now, so its last good revision stands."""


class DamagedHistory(VaultError):
    """Git cannot read the repository. The notes themselves are fine."""

    def __str__(self) -> str:
        return tr(
            "Git cannot read the vault's history. Run `git fsck` there, or set MG_HISTORY=false.",
            "Git 无法读取仓库的历史。请在该目录运行 `git fsck`，或设置 MG_HISTORY=false。",
        )


def cannot_read(error: OSError) -> str:
    return tr(
        f"cannot be read ({error.strerror}); check its permissions and its drive",
        f"无法读取（{error.strerror}），请检查权限和所在磁盘",
    )
