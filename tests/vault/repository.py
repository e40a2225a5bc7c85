"""A real git repository with chosen dates."""

import os
import subprocess


class Repository:
    def __init__(self, root):
        self.root = root
        root.mkdir(exist_ok=True)
        self.git("init", "--initial-branch=main")

    def git(self, *arguments, when="2030-01-01T12:00:00+00:00"):
        identity = ["-c", "user.name=Writer", "-c", "user.email=writer@example.com"]
        isolated = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        environment = os.environ | isolated | {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
        done = subprocess.run(
            ["git", *identity, *arguments], cwd=self.root, env=environment, check=True, capture_output=True
        )
        return done.stdout.decode().strip()

    def commit(self, day, files, message="Notes", time="12:00:00+00:00"):
        for path, content in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                (self.root / path).unlink()
            else:
                (self.root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        self.git("add", "--all")
        self.git("commit", "-m", message, when=f"{day}T{time}")
