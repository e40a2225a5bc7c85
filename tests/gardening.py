"""What many tests need: a vault to write in, the real command line, and a reporter that listens."""

import json
import os
import subprocess
import sys
from pathlib import Path

from memory_garden import Reporter

CONTRAST = "I used to believe that long plans make good work, but now I think small drafts teach me more."
AGAINST_RUNNING = "I think running is a waste of a good morning."
FOR_RUNNING = "I love running in the morning."
OLD_VIEWS = (
    "I believe that a city is the only place to raise a child.",
    "I think paper books are better than any screen.",
    "I believe that a mortgage is a terrible trap for the young.",
    "I think managers should never write code.",
    "I think holidays are best spent alone in the mountains.",
    "I believe that breakfast is an overrated meal.",
)


def set_day(monkeypatch, day):
    monkeypatch.setattr("memory_garden.support.clock.now", lambda: f"{day}T09:00:00+00:00")


class Notes:
    def __init__(self, root: Path):
        self.root = root
        root.mkdir(parents=True)

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text + "\n", encoding="utf-8", newline="")
        return file

    def move(self, old, new):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        (self.root / old).rename(self.root / new)

    def delete(self, path):
        (self.root / path).unlink()


class Cli:
    def __init__(self, home: Path):
        self.home = home

    def argv(self, *args):
        return [sys.executable, "-m", "memory_garden", "--home", str(self.home), *map(str, args)]

    def run(self, *args, input="", **env):
        return subprocess.run(
            self.argv(*args), input=input, capture_output=True, encoding="utf-8", env=os.environ | env, check=False
        )

    def json(self, *args, **env):
        done = self.run(*args, "--json", **env)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)


class Listener(Reporter):
    def __init__(self):
        self.notices = []

    def notice(self, message):
        self.notices.append(message)
