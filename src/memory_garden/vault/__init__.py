"""Files into notes and passages. Nothing here writes."""

from memory_garden.vault.errors import DamagedHistory, NotANote, Unreadable
from memory_garden.vault.note_text import NoteText
from memory_garden.vault.reader import Vault
from memory_garden.vault.scan import NoteFile, Scan

__all__ = ["DamagedHistory", "NotANote", "NoteFile", "NoteText", "Scan", "Unreadable", "Vault"]
