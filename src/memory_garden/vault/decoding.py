"""Bytes into text, whichever program saved them."""

import codecs
import re
from typing import NamedTuple

from memory_garden.support.language import tr
from memory_garden.vault.errors import NotANote, Unreadable

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY_SIGNATURES = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"PK\x03\x04")
_CONTROL = r"[\x00-\x08\x0e-\x1a\x1c-\x1f]"
_SAMPLE = 8192
_MOST_CONTROLS = 0.02
_LEGACY = ["gb18030", "big5", "cp932", "cp949", "cp1251", "cp1252"]


class NoteText(NamedTuple):
    digest: str  # SHA-256 of the bytes.
    text: str


def decode(data: bytes) -> str:
    """The text without a byte-order mark, with every line end as `\\n`."""
    if data.startswith(_BINARY_SIGNATURES):
        raise _binary()
    wide = _wide_encoding(data)
    text = _decode_wide(data, wide) if wide else _decode_narrow(data.removeprefix(codecs.BOM_UTF8))
    if "\0" in text:
        _refuse_binary(text.rstrip("\0"))
        if text.endswith("\0"):
            raise _half_written()
    text = text.lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if b"\0" not in data:
        return None
    # With no mark, UTF-16 shows in its ASCII characters, whose NUL bytes all fall on one side.
    sample = data[:_SAMPLE].rstrip(b"\0") + b"\0"
    even, odd = sample[:-1:2].count(0), sample[1:-1:2].count(0)
    if max(even, odd) <= max(1, 4 * min(even, odd), len(sample) // 100):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _decode_wide(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        _refuse_binary(data[:_SAMPLE].decode(encoding, "replace"))
        raise (_half_written() if error.end == len(data) else _binary()) from None
    _refuse_binary(text.rstrip("\0"))
    return text


def _decode_narrow(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data" and not _ends_in_western_letter(data):
            raise _half_written() from None
    _refuse_binary(data.rstrip(b"\0")[:_SAMPLE].decode("latin-1"))
    patched = data.decode(errors="replace")
    damaged = patched.count("\ufffd")
    intact = len(patched) - len(patched.encode("ascii", "ignore")) - damaged
    return patched if intact >= 2 * damaged else data.decode(_legacy_encoding(data), "replace")


def _ends_in_western_letter(data: bytes) -> bool:
    """`café` in Windows-1252 ends in what would be the first byte of a UTF-8 character."""
    return data[:-1].isascii() and data[-2:-1].isalpha() and data[-1] != "’".encode()[0]


def _legacy_encoding(data: bytes) -> str:
    """Statistical detection errs on short notes, so the two likely encodings are first told by their shape."""
    runs = re.findall(rb"[\x80-\xff]+", data)[:_SAMPLE]
    high = sum(map(len, runs))
    everyday_chinese = sum(
        0xA1 <= lead <= 0xD7 and trail >= 0xA1 for run in runs for lead, trail in zip(run[::2], run[1::2], strict=False)
    )
    if 2 * everyday_chinese >= 0.8 * high:
        return "gb18030"
    if high <= 1.6 * len(runs):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_LEGACY).best()
    return best.encoding if best else "cp1252"


def _refuse_binary(text: str) -> None:
    sample = text[:_SAMPLE]
    if len(re.findall(_CONTROL, sample)) > max(1, _MOST_CONTROLS * len(sample)):
        raise _binary()


def _binary() -> NotANote:
    return NotANote(tr("binary data, not text", "是二进制数据，不是文本"))


def _half_written() -> Unreadable:
    return Unreadable(tr("looks half-written; open it and save it again", "似乎只写了一半，请打开后重新保存"))
