"""The audit log and the governance batches. Both name cards by id and hold none of their words."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path

from memory_garden.errors import NotFound
from memory_garden.memory.records import Actor, AuditEntry, Batch, Suggestion
from memory_garden.records import to_json
from memory_garden.support import clock
from memory_garden.support.files import cannot_write, make_private_folder, write_atomically
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter

AUDIT_FILE, BATCH_FOLDER = "audit.jsonl", "batches"
_UNREADABLE = (ValueError, TypeError, KeyError)


class AuditLog:
    def __init__(self, folder: Path, reporter: Reporter) -> None:
        self._audit, self._batches, self._reporter = folder / AUDIT_FILE, folder / BATCH_FOLDER, reporter

    def log(self, actor: Actor, action: str, cards: Iterable[str] = (), detail: str = "") -> None:
        entry = AuditEntry(clock.now(), actor.name, action, tuple(cards), detail)
        line = json.dumps(to_json(entry), ensure_ascii=False).encode("utf-8", "replace") + b"\n"
        make_private_folder(self._audit.parent)
        try:
            with open(self._audit, "a+b", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                if file.tell():
                    file.seek(-1, os.SEEK_END)
                    # A line cut short by a crash must not take the next one with it.
                    line = line if file.read(1) == b"\n" else b"\n" + line
                file.write(line)
        except OSError as error:
            raise cannot_write(self._audit, error) from None

    def entries(self) -> list[AuditEntry]:
        """Newest first."""
        lines = self._audit.read_bytes().splitlines() if self._audit.is_file() else []
        entries = []
        for number, line in enumerate(lines, 1):
            try:
                saved = json.loads(line)
                entries.append(AuditEntry(**saved | {"cards": tuple(saved["cards"])}))
            except _UNREADABLE:
                self._unreadable(f"{self._audit}:{number}")
        return entries[::-1]

    def save_batch(self, batch: Batch) -> None:
        write_atomically(self._batches / f"{batch.id}.json", json.dumps(to_json(batch), ensure_ascii=False, indent=1))

    def batches(self) -> list[Batch]:
        """Newest first."""
        batches = []
        for path in sorted(self._batches.glob("*.json"), key=lambda path: path.stat().st_mtime_ns):
            try:
                saved = json.loads(path.read_bytes())
                steps = tuple(Suggestion(**step | {"cards": tuple(step["cards"])}) for step in saved["suggestions"])
                batches.append(Batch(**saved | {"suggestions": steps}))
            except _UNREADABLE:
                self._unreadable(path)
        return sorted(batches, key=lambda batch: batch.at)[::-1]

    def batch(self, batch_id: str) -> Batch:
        if batch := next((batch for batch in self.batches() if batch.id == batch_id.strip().capitalize()), None):
            return batch
        raise NotFound(
            tr(
                f"There is no batch {batch_id}. `memory batches` lists them.",
                f"没有批次 {batch_id}，可用 `memory batches` 查看。",
            )
        )

    def _unreadable(self, place: object) -> None:
        self._reporter.notice(tr(f"{place} cannot be read, and was skipped.", f"{place} 无法读取，已跳过。"))
