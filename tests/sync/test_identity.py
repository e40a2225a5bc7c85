import os

import pytest

from memory_garden.errors import NotFound, VaultError
from memory_garden.sync import update


def essay(subject):
    return "\n\n".join(f"{subject} number {n}: {subject * 2} {subject[::-1]} {subject.upper()}." for n in range(6))


def counts(report):
    return {name: n for name in ("added", "changed", "moved", "removed") if (n := getattr(report, name))}


@pytest.fixture
def ids(garden, notes):
    names = ("apples", "bridges", "clouds", "drums", "engines")
    for name in names:
        notes.write(f"{name}.md", essay(name))
    garden.sync()
    return {name: garden.inspect(f"{name}.md").id for name in names}


def test_a_moved_note_keeps_its_id_its_passage_ids_and_its_one_revision(garden, notes, ids):
    before = garden.inspect("apples.md")
    notes.move("apples.md", "果园/2021-03-04 renamed.md")
    assert counts(garden.sync()) == {"moved": 1}
    after = garden.inspect("果园/2021-03-04 renamed.md")
    assert (after.id, after.revisions, after.recorded_at) == (before.id, 1, "2021-03-04")
    assert [p.id for p in after.passages] == [p.id for p in before.passages]


def test_a_note_moved_and_edited_between_two_syncs_keeps_its_id(garden, notes, ids):
    notes.delete("apples.md")
    notes.write("orchard/fruit.md", essay("apples") + "\n\nOne more line about the harvest.")
    assert counts(garden.sync()) == {"moved": 1}
    assert (garden.inspect("orchard/fruit.md").id, garden.inspect("orchard/fruit.md").revisions) == (ids["apples"], 2)


def test_an_unrelated_new_note_does_not_inherit_a_deleted_one(garden, notes, ids):
    notes.delete("apples.md")
    notes.write("zebras.md", essay("zebras"))
    assert counts(garden.sync()) == {"added": 1, "removed": 1}


def test_notes_that_swap_names_go_with_their_text_even_when_they_are_alike(garden, notes, ids):
    for name in "ab":
        notes.write(f"{name}.md", f"{essay('template')}\n\n{name}")
    garden.sync()
    a, b = garden.inspect("a.md").id, garden.inspect("b.md").id
    for old, new in (("a.md", "c.md"), ("b.md", "a.md"), ("c.md", "b.md")):
        notes.move(old, new)
    assert counts(garden.sync()) == {"moved": 2}
    assert (garden.inspect("a.md").id, garden.inspect("b.md").id) == (b, a)


@pytest.mark.parametrize("addition", ["", "\n\nA thought added before the next sync."])
def test_a_new_note_at_a_renamed_notes_old_path_is_a_new_note(garden, notes, ids, addition):
    notes.write("named.md", essay("apples") + addition)
    notes.write("apples.md", essay("zebras"))
    assert counts(garden.sync()) == {"added": 1, "moved": 1}
    assert garden.inspect("named.md").id == ids["apples"] != garden.inspect("apples.md").id


def test_a_copy_is_a_new_note_even_if_the_original_is_then_edited(garden, notes, ids):
    notes.write("a copy.md", essay("apples"))
    notes.write("apples.md", essay("apples") + "\n\nEdited.")
    assert counts(garden.sync()) == {"added": 1, "changed": 1}
    assert garden.inspect("apples.md").id == ids["apples"]


def test_a_note_rewritten_from_scratch_is_still_that_note(garden, notes, ids):
    notes.write("apples.md", essay("zebras"))
    notes.write("other.md", essay("yachts"))
    assert counts(garden.sync()) == {"added": 1, "changed": 1}
    assert garden.inspect("apples.md").id == ids["apples"]


@pytest.mark.parametrize("returns_to", ["apples.md", "restored/fruit.md"])
def test_a_deleted_note_leaves_every_result_and_returns_as_itself(garden, notes, ids, returns_to):
    passage = garden.inspect("apples.md").passages[0]
    notes.delete("apples.md")
    assert counts(garden.sync()) == {"removed": 1}
    assert "apples.md" not in [found.path for found in garden.search("apples")]
    with pytest.raises(NotFound):
        garden.source(passage.id)
    notes.write(returns_to, essay("apples"))
    assert counts(garden.sync()) == {"added": 1}
    assert (garden.inspect(returns_to).id, garden.inspect(returns_to).revisions) == (ids["apples"], 1)


def test_each_change_adds_a_revision_and_alters_none_before_it(garden, notes):
    texts, seen = ["First wording.", "Second wording.", "Second wording.", "First wording."], ()
    for text in texts:
        notes.write("a.md", text)
        garden.sync()
        revisions = garden.source(garden.inspect("a.md").passages[0].id).revisions
        assert revisions[: len(seen)] == seen
        seen = revisions
    assert [revision.text.strip() for revision in seen] == ["First wording.", "Second wording.", "First wording."]


def test_saving_with_other_line_ends_adds_no_revision(garden, notes, ids):
    (notes.root / "apples.md").write_bytes((essay("apples") + "\n").replace("\n", "\r\n").encode("utf-16"))
    assert counts(garden.sync()) == {}
    assert garden.inspect("apples.md").revisions == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of last change")
def test_an_edit_that_keeps_the_size_and_puts_the_time_back_is_seen(garden, notes, ids):
    file = notes.root / "apples.md"
    before = file.stat()
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        notes.write("apples.md", essay("grapes"))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert counts(garden.sync()) == {"changed": 1}


def test_a_sync_without_changes_opens_no_note(garden, ids, monkeypatch):
    monkeypatch.setattr("memory_garden.vault.Vault.read", lambda *_: pytest.fail("a note was opened"))
    assert garden.sync().unchanged == len(ids)


@pytest.mark.parametrize("fault", ["cut", "evicted", "emptied"])
def test_a_note_that_cannot_be_read_now_keeps_its_last_revision(garden, notes, ids, fault, monkeypatch):
    monkeypatch.setattr(update, "SETTLING_NS", 60 * 10**9)
    if fault == "evicted":
        notes.move("apples.md", ".apples.md.icloud")
    else:
        (notes.root / "apples.md").write_bytes("写到一半".encode()[:-1] if fault == "cut" else b"")
    report = garden.sync()
    assert (counts(report), [skipped.path for skipped in report.skipped]) == ({}, ["apples.md"])
    assert len(garden.inspect("apples.md").passages) == 6
    notes.write("apples.md", "Whole again.")
    assert counts(garden.sync()) == {"changed": 1}


def test_a_private_folder_also_hides_a_note_that_cannot_be_read_now(garden, notes):
    notes.write("Diary/a.md", essay("apples"))
    garden.sync()
    notes.move("Diary/a.md", "Diary/.a.md.icloud")
    garden.configure({"private_folders": "Diary"})
    garden.sync()
    assert garden.inspect("Diary/a.md").private


def test_losing_most_notes_is_refused_until_confirmed(garden, notes, ids):
    for name in ("apples", "bridges", "clouds"):
        notes.delete(f"{name}.md")
    notes.write("drums.md", "An edit that must wait.")
    with pytest.raises(VaultError, match=r"3 of .* 5 notes.*--confirm"):
        garden.sync()
    assert (garden.status().notes, garden.inspect("drums.md").revisions) == (5, 1)
    assert counts(garden.sync(accept_loss=True)) == {"removed": 3, "changed": 1}


def test_moving_every_note_or_the_whole_vault_is_no_loss(garden, notes, ids, tmp_path):
    for name in ids:
        notes.move(f"{name}.md", f"archive/{name}.md")
    assert counts(garden.sync()) == {"moved": 5}
    elsewhere = notes.root.rename(tmp_path / "elsewhere")
    with pytest.raises(VaultError, match="Cannot open the vault"):
        garden.sync(accept_loss=True)
    assert counts(garden.init(elsewhere)) == {}
    assert garden.inspect("archive/apples.md").id == ids["apples"]


def test_odd_text_and_odd_times_do_not_stop_a_sync(garden, notes):
    notes.write("a.md", '---\ntitle: "\\ud800 lone"\ntags: ["\\udfff"]\n---\nA NUL \0 in a long and ordinary sentence.')
    os.utime(notes.write("future.md", "From the year 2300."), (0, 10_500_000_000))
    assert counts(garden.sync()) == {"added": 2}
    notes.write("a.md", "Plain again.")
    assert counts(garden.sync()) == {"changed": 1}
    assert not garden.search("ordinary", mode="keyword")
