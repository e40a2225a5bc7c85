"""Files that a cloud drive has taken off the disk. They keep their name and size, and a read waits for a download."""

import os

from memory_garden.support.language import tr

_SF_DATALESS = 0x40000000  # macOS.
_RECALL_ON_DATA_ACCESS = 0x400000  # Windows.


def is_evicted(status: os.stat_result) -> bool:
    flags, attributes = getattr(status, "st_flags", 0), getattr(status, "st_file_attributes", 0)
    return bool(flags & _SF_DATALESS or attributes & _RECALL_ON_DATA_ACCESS)


def evicted() -> str:
    return tr(
        "only in iCloud or another cloud drive; have it kept downloaded",
        "只在 iCloud 或其他云盘上，请设为保留在本机",
    )
