"""Proof, on the user's own vault, that syncing only reads, settles at once, and quotes exactly."""

from collections.abc import Callable

from memory_garden.records import Passage, SyncReport, Verification
from memory_garden.store import Store
from memory_garden.vault import Vault


def verify(store: Store, vault: Vault, sync: Callable[[], SyncReport]) -> Verification:
    """`sync` must hash every file afresh, so that the stored revisions are the files as they are now."""
    before = vault.fingerprint()
    sync()
    again = sync()
    exact = all(
        _stands_in(passage, lines)
        for note_id in store.notes.live_paths()
        for lines in [(store.notes.latest_text(note_id) or "").split("\n")]
        for passage in store.passages.of_note(note_id)
    )
    idempotent = not (again.added or again.changed or again.moved or again.removed)
    return Verification(vault.fingerprint() == before, idempotent, exact, before)


def _stands_in(passage: Passage, lines: list[str]) -> bool:
    return passage.text in "\n".join(lines[passage.line - 1 : passage.evidence().line_end])
