"""What can go wrong in reading. For one file, the message is the reason, without the file's name."""

from memory_garden.errors import GardenError, VaultError
from memory_garden.support.language import tr


class NotANote(GardenError):
    """The file is something else, or past a limit. Reading it again will not help."""


class Unreadable(GardenError):
    """The note cannot be read now, so its last good revision stands."""


class DamagedHistory(VaultError):
    """Git cannot read the repository. The notes themselves are fine."""

    def __str__(self) -> str:
        import shutil

        if not shutil.which("git"):
            return tr(
                "The vault is in a git repository, but git is not on PATH. Install it, or set MG_HISTORY=false.",
                "仓库位于 git 库中，但 PATH 里没有 git。请安装它，或设置 MG_HISTORY=false。",
            )
        return tr(
            "Git finds no history that it can read in the vault. Run `git log` and `git fsck` there, or set MG_HISTORY=false.",
            "Git 在仓库里找不到可读的历史。请在该目录运行 `git log` 和 `git fsck`，或设置 MG_HISTORY=false。",
        )


def cannot_read(error: OSError) -> str:
    return tr(
        f"cannot be read ({error.strerror}); check its permissions and its drive",
        f"无法读取（{error.strerror}），请检查权限和所在磁盘",
    )
