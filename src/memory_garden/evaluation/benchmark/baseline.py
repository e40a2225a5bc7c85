"""The least work that indexing a vault could be. The benchmark gives `init` as a multiple of it."""

import hashlib
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path


def index_bare(notes: Iterable[Path], database: Path) -> None:
    """Read and hash each file, and put its paragraphs into one trigram index."""
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("CREATE VIRTUAL TABLE paragraphs USING fts5 (text, tokenize = 'trigram')")
        for note in notes:
            hashlib.sha256(data := note.read_bytes()).hexdigest()
            paragraphs = data.decode(errors="replace").split("\n\n")
            connection.executemany("INSERT INTO paragraphs VALUES (?)", zip(paragraphs))
