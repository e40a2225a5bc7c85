"""Whose words a note or a block holds."""
