"""Earlier versions of the notes, from git."""
