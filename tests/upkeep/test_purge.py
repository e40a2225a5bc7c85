from pathlib import Path

import pytest
from upkeep.lived import CUT, DIARY, NEW_VIEW, files_holding

from memory_garden import Garden
from memory_garden.errors import NotFound
from memory_garden.store import erasure
from memory_garden.text.normal import digest
from memory_garden.vault.fingerprint import fingerprint

# Whole words, the forms that the indexes keep, and the keys of the caches.
TRACES = ("quokka", "zwinger", "Vorquel", "vorquel", "xylophon", "鹦鹉螺", "螺", "okk", digest(NEW_VIEW), digest(CUT))


@pytest.fixture
def copied(lived):
    """The lived garden, with a backup, an export and two more cards in its home."""
    home = lived.settings.home
    lived.memory.remember(f"Worth keeping: {CUT}")
    (quoting,) = lived.memory.cards_from_note(lived.inspect("Diary.md").id)
    derived = f'---\nderived_from: ["[[{quoting.id}]]"]\n---\nMarsupials such as the quokka suit me.'
    (home / "memory/memory/by hand.md").write_text(derived, encoding="utf-8")
    lived._services.store.db.back_up("garden-format-0")
    lived.export(home / "exports")
    return lived


def test_purge_first_lists_what_will_go_and_erases_nothing(copied):
    listed = copied.purge("Diary")
    assert (listed.path, listed.erased) == ("Diary.md", False)
    assert dict(listed.counts) == {
        "revisions": 2,
        "passages": 3,
        "verdicts": 2,
        "reactions": 1,
        "showings": 1,
        "corrections": 1,
        "topic_edits": 1,
        "opinions": 0,
        "readings": 0,
        "revisits": 0,
        "revisit_answers": 0,
        "conversations": 2,
        "cards": 3,
        "backups": 1,
        "exports": 1,
    }
    assert len(copied.verdicts()) == 2 and copied.search("quokkas", mode="keyword")


@pytest.mark.parametrize("state", ["present", "deleted", "vault away"])
def test_after_a_purge_no_byte_of_the_note_is_left_in_the_home(copied, notes, state, tmp_path):
    if state == "deleted":
        notes.delete("Diary.md")
        copied.sync()
    vault = notes.root.rename(tmp_path / "away") if state == "vault away" else notes.root
    home, before = copied.settings.home, fingerprint(vault)
    assert all(files_holding(home, trace) for trace in ("quokka", "Vorquel", "鹦鹉螺", digest(NEW_VIEW)))
    assert copied.purge("Diary.md", erase=True).erased
    assert files_holding(home, *TRACES) == []
    assert fingerprint(vault) == before


def test_what_is_not_from_the_note_stays_and_the_export_still_imports(copied, tmp_path):
    copied.purge("Diary.md", erase=True)
    (export,) = (copied.settings.home / "exports").iterdir()
    with Garden(tmp_path / "new home") as new:
        new.import_(export)
        for garden in (copied, new):
            assert [verdict.later.path for verdict in garden.verdicts()] == ["2023-05-04.md"]
            assert sorted(turn.id for each in ("K1", "K2") for turn in garden.turns(each)) == ["Q1", "Q4"]
            assert (len(garden.memory.cards()), len(garden.sent())) == (2, 2)
    assert [topic.name for topic in copied.topics()] == ["planning"]
    assert copied.search("bread")[0].path == "Errands.md"
    assert [file.name for file in (copied.settings.home / "backups").iterdir()] == ["garden-after-purge.db"]


def test_a_purge_that_was_cut_short_can_be_run_again(copied, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    for owner, step in ((erasure, "erase_notes"), (type(copied._services.store.db), "scrub")):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(owner, step, interrupt)
            copied.purge("Diary.md", erase=True)
    copied.purge("Diary.md", erase=True)
    assert files_holding(copied.settings.home, *TRACES) == []


def test_a_purged_note_stays_unread_through_edits_and_moves_until_that_is_undone(lived, notes):
    lived.purge("Diary.md", erase=True)
    notes.write("Diary.md", f"{DIARY}\n\nMore about quokkas.")
    lived.sync()
    notes.move("Diary.md", "Old/Diary.md")
    assert [skipped.path for skipped in lived.sync().skipped] == ["Old/Diary.md"]
    assert files_holding(lived.settings.home, *TRACES) == []
    with pytest.raises(NotFound, match="purged"):
        lived.inspect("Old/Diary.md")
    lived.unpurge("Old/Diary.md")
    assert lived.sync().added == 1
    assert lived.inspect("Old/Diary.md").revisions == 1


def test_a_note_moved_since_the_last_sync_is_purged_under_its_new_path(lived, notes):
    notes.move("Diary.md", "Moved.md")
    assert lived.purge("Moved.md", erase=True).counts["revisions"] == 2
    assert files_holding(lived.settings.home, *TRACES) == []


def test_an_unfinished_export_in_the_home_goes_too(lived):
    export = Path(lived.export(lived.settings.home / "half").path)
    (export / "memory-garden-export.json").rename(export / "memory-garden-export.unfinished")
    lived.purge("Diary.md", erase=True)
    assert files_holding(lived.settings.home, *TRACES) == []


def test_the_command_erases_only_when_told_to_and_says_where_the_text_also_stands(lived, notes, cli):
    notes.write("Copy.md", NEW_VIEW)
    asked = cli.run("purge", "Diary.md")
    assert asked.returncode == 1 and "2  revisions" in asked.stdout
    assert "--yes" in asked.stderr and "Copy.md" in asked.stderr
    assert cli.json("purge", "Diary.md", "--yes")["erased"]
    assert [found.path for found in lived.search("quokkas", mode="keyword")] == ["Copy.md"]
    assert cli.json("purge", "Diary.md", "--undo")["undone"]


def test_a_path_that_is_unknown_or_not_purged_is_refused(lived):
    with pytest.raises(NotFound, match="Nothing is stored"):
        lived.purge("Nowhere.md", erase=True)
    with pytest.raises(NotFound, match="not purged"):
        lived.unpurge("Diary.md")


def test_only_gardens_are_deleted_from_the_backups_folder(copied):
    backups = copied.settings.home / "backups"
    (backups / "my copy.sqlite").write_bytes((backups / "garden-format-0.db").read_bytes())
    (backups / "taxes.pdf").write_bytes(b"%PDF- precious")
    assert copied.purge("Diary.md", erase=True).counts["backups"] == 2
    assert sorted(file.name for file in backups.iterdir()) == ["garden-after-purge.db", "taxes.pdf"]


def test_a_purged_note_that_is_edited_and_moved_at_once_is_known_by_its_name(lived, notes):
    lived.purge("Diary.md", erase=True)
    notes.delete("Diary.md")
    notes.write("Old/Diary.md", f"{DIARY}\n\nMore about quokkas.")
    assert [skipped.path for skipped in lived.sync().skipped] == ["Old/Diary.md"]
    assert files_holding(lived.settings.home, *TRACES) == []
    notes.write("Another/Diary.md", "Only a namesake.")
    assert lived.sync().added == 1
