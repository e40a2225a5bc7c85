"""Bytes into text."""

import codecs
from pathlib import Path

from memory_garden.errors import BadInput
from memory_garden.support.language import tr


def read_text(path: Path) -> str:
    """Notepad and PowerShell save UTF-16, UTF-8 with a mark, or the system's code page."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(tr(f"Cannot read {path}: {error.strerror}.", f"无法读取 {path}：{error.strerror}。")) from None
    if "\0" in (text := _decoded(data)):
        raise BadInput(
            tr(
                f"{path} mixes two encodings, as PowerShell's `>>` leaves it. Write it anew as UTF-8.",
                f"{path} 混用了两种编码（PowerShell 的 `>>` 会造成这种情况），请用 UTF-8 重新写一份。",
            )
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if b"\0" in data[:2]:  # With no mark, UTF-16 shows in its first character, which is ASCII in such files.
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        return str(from_bytes(data, cp_isolation=["gb18030", "cp1252"]).best() or data.decode("cp1252", "replace"))
