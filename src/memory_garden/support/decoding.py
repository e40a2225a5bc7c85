"""Bytes into text, whichever program saved them."""

from collections.abc import Sequence
from pathlib import Path

from memory_garden.errors import BadInput
from memory_garden.support.language import tr

_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Each further candidate costs short texts their reading: with the Korean code page, `#私密` in GBK is taken for that.
_OF_SETTINGS = ("utf-8", *_WIDE, "gb18030", "cp1252")
_OF_NOTES = (*_OF_SETTINGS, "big5", "cp932", "cp1251")


def decode(data: bytes, encodings: Sequence[str] = _OF_NOTES) -> str | None:
    """Without a byte-order mark, and with every line end as `\\n`. None for binary data."""
    text = data.decode(errors="replace")
    # UTF-8 is not put to chardet, which costs more than a quick command and garbles a whole note for one stray byte.
    strays = text.count("\ufffd") - data.count("\ufffd".encode())
    if "\0" in text or (strays and 3 * strays > len(text) - len(text.encode("ascii", "ignore"))):
        import chardet

        if not (encoding := chardet.detect(data, max_bytes=len(data), include_encodings=encodings)["encoding"]):
            return None
        text = data.decode(encoding, "replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    """A file that the user named, or one of settings."""
    try:
        text = decode(path.read_bytes(), _OF_SETTINGS)
    except OSError as error:
        raise BadInput(tr(f"Cannot read {path}: {error.strerror}.", f"无法读取 {path}：{error.strerror}。")) from None
    if text is None or "\0" in text:
        raise BadInput(
            tr(
                f"{path} is not text, or mixes two encodings, as PowerShell's `>>` leaves it. Write it anew as UTF-8.",
                f"{path} 不是文本，或混用了两种编码（PowerShell 的 `>>` 会造成这种情况），请用 UTF-8 重新写一份。",
            )
        )
    return text
