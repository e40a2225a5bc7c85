"""Writing inside the home: for its owner only, and whole or not at all."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from memory_garden.errors import StoreError
from memory_garden.support.language import tr


def make_private_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if folder.stat().st_mode & 0o077:
            with suppress(OSError):  # A FAT drive or a network share has no permissions to set.
                folder.chmod(0o700)
    except FileExistsError:
        raise StoreError(tr(f"{folder} is a file. Name a folder.", f"{folder} 是一个文件，请指定文件夹。")) from None
    except OSError as error:
        raise cannot_write(folder, error) from None


def write_atomically(path: Path, text: str) -> None:
    import tempfile

    if not path.parent.is_dir():
        make_private_folder(path.parent)
    draft = None
    try:
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".tmp")
        with os.fdopen(descriptor, "w", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    except OSError as error:
        if draft:
            Path(draft).unlink(missing_ok=True)
        raise cannot_write(path, error) from None


@contextmanager
def locked(
    path: Path, before_waiting: Callable[[], object] = lambda: None, seconds: float = math.inf
) -> Iterator[None]:
    """Take turns with other processes and threads. The system frees the lock of one that is killed.

    Raises TimeoutError after `seconds` of waiting.
    """
    from filelock import FileLock, Timeout

    make_private_folder(path.parent)
    lock = FileLock(path, mode=0o600)
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            before_waiting()
            lock.acquire(timeout=max(seconds, 0))
    except TimeoutError:
        raise
    except OSError as error:
        raise cannot_write(path, error) from None
    try:
        yield
    finally:
        lock.release()


def cannot_write(path: Path, error: OSError) -> StoreError:
    return StoreError(
        tr(
            f"Cannot write {path}: {error.strerror}. Check the free space and permissions there.",
            f"无法写入 {path}：{error.strerror}。请检查剩余空间和权限。",
        )
    )
