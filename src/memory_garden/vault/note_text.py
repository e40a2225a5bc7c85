"""A file's bytes as a note's text, or the reason why they are none."""

from typing import NamedTuple

from memory_garden.support.decoding import decode
from memory_garden.support.language import tr
from memory_garden.vault.errors import NotANote, Unreadable


class NoteText(NamedTuple):
    digest: str  # SHA-256 of the bytes.
    text: str


def note_text(data: bytes) -> str:
    # A save that was cut short leaves reserved space at the end, or part of a character.
    text = decode(data)
    if data.endswith(bytes(4)) or (text and text[-1] in "\0\ufffd" and not data.endswith("\ufffd".encode())):
        raise Unreadable(tr("looks half-written; open it and save it again", "似乎只写了一半，请打开后重新保存"))
    if text is None or text.startswith("%PDF-"):  # A PDF may be all ASCII.
        raise NotANote(tr("binary data, not text", "是二进制数据，不是文本"))
    return text
