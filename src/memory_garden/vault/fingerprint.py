"""Proof that a folder was left alone."""

import hashlib
import os
import stat
from pathlib import Path

from memory_garden.vault.eviction import is_evicted


def fingerprint(root: Path) -> str:
    whole = hashlib.sha256()
    pending = [root.resolve()]
    top = pending[0]
    while pending:
        path = pending.pop()
        whole.update(os.fsencode(path.relative_to(top).as_posix()) + b"\0")
        try:
            status = path.lstat()
            whole.update(f"{status.st_mode} {status.st_size} {status.st_mtime_ns}\0".encode())
            if stat.S_ISDIR(status.st_mode) and not is_evicted(status):
                pending += sorted(path.iterdir())
            elif stat.S_ISLNK(status.st_mode):
                whole.update(os.fsencode(path.readlink()))
            elif stat.S_ISREG(status.st_mode) and not is_evicted(status):
                with path.open("rb") as stream:
                    whole.update(hashlib.file_digest(stream, "sha256").digest())
        except OSError as error:
            whole.update(f"unreadable {error.errno}".encode())
    return whole.hexdigest()
