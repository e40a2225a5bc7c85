"""Why one file yields no note. The message is the reason, without the file's name."""

from memory_garden.errors import GardenError
from memory_garden.language import tr


class NotANote(GardenError):
    """The file is something else, or past a limit. Reading it again will not help."""


class Unreadable(GardenError):
    """The note cannot be read now, so its last good revision stands."""


def cannot_read(error: OSError) -> str:
    return tr(
        f"cannot be read ({error.strerror}); check its permissions and its drive",
        f"无法读取（{error.strerror}），请检查权限和所在磁盘",
    )
