import json
import os
import stat
from pathlib import Path

import pytest
from gardening import Listener
from upkeep.lived import CHINESE, DIARY, NEW_VIEW, OLD_VIEW, files_holding

from memory_garden import Garden
from memory_garden.errors import BadInput, StoreError
from memory_garden.store.user_data import read_user_data
from memory_garden.upkeep.archive import FORMAT
from memory_garden.vault.fingerprint import fingerprint


@pytest.fixture
def exported(lived, tmp_path):
    return Path(lived.export(tmp_path / "export").path)


@pytest.fixture
def new(tmp_path):
    with Garden(tmp_path / "new home", reporter=Listener()) as garden:
        yield garden


def story(garden):
    """What the user would see, without the ids that differ between homes."""
    shown = garden.discover(answered=True).candidates
    return (
        sorted((c.topic, c.earlier.quote, c.earlier.date, c.later.date, c.reaction, c.verdict) for c in shown),
        [(v.id, v.kind, v.note, v.later.quote) for v in garden.verdicts()],
        [(c.id, c.turns) for c in garden.conversations()],
        sorted((card.id, card.text, card.status) for card in garden.memory.cards()),
        (garden.weeks(), garden.sent(), garden.inspect("Errands.md").recorded_at),
    )


def test_an_export_is_readable_private_and_without_secrets(lived, tmp_path):
    lived.configure({"llm_base_url": "http://127.0.0.1:9/v1", "llm_api_key": "not-a-real-key"})
    token = lived.memory.tokens.create("host", "write").secret
    done = lived.export(tmp_path / "export")
    folder = Path(done.path)
    assert dict(done.counts) == {
        "verdicts": 4,
        "reactions": 2,
        "showings": 2,
        "corrections": 2,
        "topic_edits": 2,
        "opinions": 0,
        "readings": 0,
        "revisits": 0,
        "revisit_answers": 0,
        "conversations": 4,
        "purged": 0,
        "sent": 2,
        "notes": 4,
        "revisions": 5,
        "cards": 3,
    }
    diary = next(note for note in json.loads((folder / "notes.json").read_bytes()) if note["path"] == "Diary.md")
    assert (folder / f"revisions/{diary['id']}-2.md").read_text(encoding="utf-8") == DIARY + "\n"
    assert "corrections.json" in files_holding(folder, CHINESE)
    assert not files_holding(folder, "not-a-real-key", token)
    assert os.name == "nt" or not any(stat.S_IMODE(p.stat().st_mode) & 0o077 for p in [folder, *folder.rglob("*")])


def test_an_export_never_enters_the_vault_or_overwrites_anything(lived, notes, exported):
    before = fingerprint(notes.root), fingerprint(exported)
    for folder, words in ((notes.root / "backup", "inside the vault"), (exported, "overwrites nothing")):
        with pytest.raises(BadInput, match=words):
            lived.export(folder)
    assert (fingerprint(notes.root), fingerprint(exported)) == before


@pytest.mark.parametrize("order", ["before init", "after init"])
def test_an_import_restores_everything_and_a_second_adds_nothing(lived, notes, exported, new, order):
    expected = story(lived)
    notes.write("0 first.md", "\n\n".join(f"Filler {n} takes the low passage ids." for n in range(20)))
    notes.delete("Diary.md")
    notes.write("moved/Journal.md", f"{DIARY}\n\nAdded since the export.")
    if order == "after init":
        new.init(notes.root)
    new.import_(exported)
    new.init(notes.root)
    assert story(new) == expected

    journal = new.inspect("moved/Journal.md")
    assert journal.revisions == 3
    assert not new._services.gate.shareable()(journal.passages[1])
    turn = new.turns("K1")[1]
    assert f"[{turn.citations[0].id}]" in turn.reply and turn.consulted == (journal.id,)
    for quote in [*turn.citations, *(end for verdict in new.verdicts() for end in (verdict.earlier, verdict.later))]:
        source = new.source(quote.id)
        assert quote.quote in source.passage.quote and source.note.id == quote.note_id
    (card,) = new.memory.cards_from_note(journal.id)
    assert new.source(card.evidence[1].id).passage.quote == NEW_VIEW

    before = read_user_data(new._services.store.db)
    assert not any(new.import_(exported).counts.values())
    assert read_user_data(new._services.store.db) == before
    candidate = new.discover(answered=True).candidates[0]
    new.react(candidate.id, None)
    assert len(new._services.store.feedback.reactions()) == 1


def test_importing_a_gardens_own_export_changes_nothing(lived, exported):
    before = read_user_data(lived._services.store.db)
    assert not any(lived.import_(exported).counts.values())
    assert read_user_data(lived._services.store.db) == before


def test_an_old_export_does_not_undo_what_was_said_since(lived, exported):
    for verdict in lived.verdicts():
        lived.retract_verdict(verdict.id)
    lived.import_(exported)
    assert lived.verdicts() == []


def test_a_verdict_given_here_still_names_its_revision_after_earlier_ones_arrive(lived, notes, exported, new):
    new.init(notes.root)
    notes.write("Diary.md", DIARY.replace(NEW_VIEW, OLD_VIEW))
    candidate = next(c for c in new.discover(everything=True).candidates if c.signal == "revision")
    verdict = new.add_verdict(candidate.id, "not_a_change")
    new.import_(exported)
    earlier = next(v for v in new.verdicts() if v.id == verdict.id).earlier
    revisions = new.source(new.inspect("Diary.md").passages[0].id).revisions
    assert (earlier.revision, len(revisions)) == (2, 3)
    assert earlier.quote in revisions[1].text


def test_a_purge_holds_in_both_directions(lived, notes, exported, new, tmp_path):
    lived.purge("Diary.md", erase=True)
    lived.import_(exported)
    assert not files_holding(lived.settings.home, "quokka", "鹦鹉螺")

    new.init(notes.root)
    new.import_(lived.export(tmp_path / "later").path)
    assert [skipped.path for skipped in new.sync().skipped] == ["Diary.md"]
    assert not files_holding(new.settings.home, "quokka", "鹦鹉螺")


def test_a_setting_that_kept_notes_private_is_taken_over(lived, new, tmp_path):
    lived.configure({"private_folders": "Diary"})
    new.import_(lived.export(tmp_path / "export").path)
    assert 'private_folders is now "Diary"' in new._services.reporter.notices[-1]


@pytest.mark.parametrize("names", [("Smith, John", "Drafts"), ("病历，处方",), ("Ann's, old",)])
def test_a_name_with_a_comma_is_taken_over_whole(lived, new, tmp_path, names):
    lived.configure({"excluded_folders": names})
    new.import_(lived.export(tmp_path / "export").path)
    assert new.settings.excluded_folders == names


@pytest.mark.parametrize(
    ("name", "old", "spoilt", "words"),
    [
        ("memory-garden-export.json", f'"format": {FORMAT}', f'"format": {FORMAT + 1}', "newer release"),
        ("verdicts.json", '"accurate"', '"maybe"', r"verdicts.json: 1.kind"),
        ("corrections.json", "2019-06-01", "last June", "corrections.json"),
        ("sent.json", "]", "", "sent.json"),
        ("notes.json", '"id": "N', '"id": "../N', "notes.json"),
        ("revisions/*-2.md", "love", "like", "not as it was exported"),
    ],
)
def test_a_spoilt_export_is_refused_before_anything_is_written(exported, new, name, old, spoilt, words):
    (file,) = exported.glob(name)
    file.write_text(file.read_text(encoding="utf-8").replace(old, spoilt), encoding="utf-8")
    with pytest.raises(BadInput, match=words):
        new.import_(exported)
    assert not new.settings.home.exists()


def test_an_import_that_fails_at_its_last_step_leaves_nothing(exported, new):
    (new.settings.home / "memory").mkdir(parents=True)
    (new.settings.home / "memory/memory").write_text("A file where the cards' folder should be.", encoding="utf-8")
    with pytest.raises(StoreError):
        new.import_(exported)
    assert (new.verdicts(), new._services.store.notes.states()) == ([], [])
    assert [file.name for file in (new.settings.home / "memory").iterdir()] == ["memory"]


def test_the_commands_export_to_a_dated_folder_and_import_from_it(lived, cli, tmp_path):
    first, second = (Path(cli.json("export")["path"]) for _ in range(2))
    assert first.parent == second.parent == cli.home / "exports" and first != second
    cli.home = tmp_path / "new home"
    assert "4  verdicts" in cli.run("import", first).stdout
    done = cli.run("import", tmp_path)
    assert done.returncode == 1 and "not a finished export" in done.stderr


def test_a_home_with_no_garden_gives_no_empty_export(cli):
    done = cli.run("export")
    assert (done.returncode, "holds no garden" in done.stderr, cli.home.exists()) == (1, True, False)


def test_a_folder_that_finder_has_shown_is_still_empty(lived, tmp_path):
    (tmp_path / "new").mkdir()
    (tmp_path / "new/.DS_Store").touch()
    assert lived.export(tmp_path / "new").counts["verdicts"]


def test_a_failed_export_leaves_the_users_folder_there_and_empty(lived, tmp_path, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("memory_garden.upkeep.archive.Archive.save_notes", full)
    (tmp_path / "mine").mkdir()
    with pytest.raises(OSError, match="No space"):
        lived.export(tmp_path / "mine")
    assert list((tmp_path / "mine").iterdir()) == []


def test_history_that_was_turned_off_is_taken_over(lived, new, tmp_path):
    lived.configure({"history": "false"})
    new.import_(lived.export(tmp_path / "export").path)
    assert 'history is now "false"' in new._services.reporter.notices[-1]


def test_unknown_fields_survive_an_import_and_the_next_export(lived, notes, tmp_path):
    lived.export(tmp_path / "first")
    rows = json.loads((tmp_path / "first/verdicts.json").read_bytes())
    rows[0]["mood"], rows[0]["earlier"]["colour"] = ["calm"], "green"
    (tmp_path / "first/verdicts.json").write_text(json.dumps(rows), encoding="utf-8")
    with Garden(tmp_path / "other") as other:
        other.init(notes.root)
        other.import_(tmp_path / "first")
        assert len(other.verdicts()) == len(lived.verdicts())
        other.export(tmp_path / "second")
    again = {row["id"]: row for row in json.loads((tmp_path / "second/verdicts.json").read_bytes())}[rows[0]["id"]]
    assert (again["mood"], again["earlier"]["colour"]) == (["calm"], "green")


def test_the_manual_names_every_file_of_an_export(exported):
    manual = (Path(__file__).parents[2] / "docs/your-data.md").read_text(encoding="utf-8")
    assert [file.name for file in exported.iterdir() if f"`{file.name}" not in manual] == []
