"""The only SQL. Each table group has one class, and all share one `Database`."""

import math
from contextlib import AbstractContextManager
from pathlib import Path

from memory_garden.store.conversations import Conversations
from memory_garden.store.database import Database
from memory_garden.store.derived import Derived, Memo
from memory_garden.store.feedback import Feedback
from memory_garden.store.fulltext import FullText
from memory_garden.store.home import DATABASE_FILE
from memory_garden.store.notes import Notes
from memory_garden.store.opinions import Opinions
from memory_garden.store.outbound import Outbound
from memory_garden.store.passages import Passages
from memory_garden.store.private_words import PrivateWords
from memory_garden.store.purged import PurgedFiles
from memory_garden.store.quotes import Quotes
from memory_garden.store.revisits import RevisitLog
from memory_garden.support.files import locked
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter

# The names of facts.
GENERATION = "generation"  # Changes whenever any passage does.
READER = "reader"  # The version of the rules by which the notes were read.
GIT_HEAD = "git head"
EXCLUDED_PLACES = "excluded places"  # See privacy/excluded.py.
IGNORED_PLACES = "ignored places"  # Obsidian's Excluded files, as they were last read.
LANGUAGE = "language"  # Of the reasons for which files were rejected.


class Store:
    def __init__(self, home: Path, reporter: Reporter) -> None:
        self.home, self._reporter = home, reporter
        self.db = Database(home / DATABASE_FILE, reporter)
        self.notes = Notes(self.db)
        self.fulltext = FullText(self.db)
        self.passages = Passages(self.db)
        self.private_words = PrivateWords(self.db)
        self.purged = PurgedFiles(self.db)
        self.quotes = Quotes(self.db)
        self.derived = Derived(self.db)
        self.memo = Memo(self.db)
        self.feedback = Feedback(self.db)
        self.revisits = RevisitLog(self.db)
        self.opinions = Opinions(self.db)
        self.conversations = Conversations(self.db)
        self.outbound = Outbound(self.db)

    def turn_to_send(self, seconds: float = math.inf) -> AbstractContextManager[None]:
        """Held from looking for a model's work until its results are saved, so that nothing is paid for twice."""
        waiting = tr("Waiting for another run that is using the model.", "正在等待另一个使用模型的任务。")
        return locked(self.home / ".sending.lock", lambda: self._reporter.notice(waiting), seconds)

    def fact(self, name: str) -> str | None:
        """One of the few values that describe the garden as a whole."""
        value: str | None = self.db.value("SELECT value FROM facts WHERE name = ?", name)
        return value

    def set_fact(self, name: str, value: str) -> None:
        self.db.write("INSERT OR REPLACE INTO facts (name, value) VALUES (?, ?)", name, value)
