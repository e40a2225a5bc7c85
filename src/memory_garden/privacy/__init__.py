"""What is private (`marks`, `folders`) or unread (`excluded`, `purged`), and the one gate for all that leaves."""

from memory_garden.privacy.gate import Gate, NowPrivate

__all__ = ["Gate", "NowPrivate"]
