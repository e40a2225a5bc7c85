"""What is private (`marks`, `folders`, `purged`), and the one gate for all that leaves the machine (`gate`)."""

from memory_garden.privacy.gate import Gate, NowPrivate

__all__ = ["Gate", "NowPrivate"]
