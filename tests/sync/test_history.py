import shutil
import threading

import pytest
from vault.repository import Repository

from memory_garden import Garden
from memory_garden.support import clock
from memory_garden.sync import watch
from memory_garden.vault.fingerprint import fingerprint

AGAINST_RUNNING, FOR_RUNNING = "I hate running in the morning.", "I love running in the morning."


@pytest.fixture
def repo(notes):
    if not shutil.which("git"):
        pytest.skip("needs git")
    return Repository(notes.root)


@pytest.fixture
def write_on(garden, notes, monkeypatch):
    def write(day, text, path="Running.md"):
        monkeypatch.setattr(clock, "now", lambda: f"{day}T12:00:00+00:00")
        notes.write(path, text)
        garden.sync()

    return write


def dates(garden, path):
    garden.sync()
    return [(passage.date, passage.date_source) for passage in garden.inspect(path).passages]


def rewrites(garden):
    found = [c for c in garden.discover(everything=True).candidates if c.signal == "revision"]
    return [(c.earlier.date, c.earlier.quote, c.later.date, c.later.quote) for c in found]


def test_git_dates_each_undated_passage_by_when_it_first_appeared(garden, repo):
    repo.commit("2020-01-05", {"a.md": "Libraries are the best part of a twon.\n"})
    repo.commit("2021-02-06", {"a.md": "Libraries are the best part of a town.\n\nAdded later.\n"})
    repo.commit("2022-03-07", {"2019-01-01.md": "Has a date of its own.\n"})
    assert dates(garden, "a.md") == [("2020-01-05", "git"), ("2021-02-06", "git")]
    assert (garden.inspect("a.md").recorded_at, garden.inspect("a.md").date_source) == ("2020-01-05", "git")
    assert dates(garden, "2019-01-01.md") == [("2019-01-01", "path")]


def test_a_bulk_import_dates_nothing_but_later_additions_are_dated(garden, repo):
    repo.commit("2020-01-05", {f"{n}.md": f"Old note {n}.\n" for n in range(12)})
    repo.commit("2021-02-06", {"3.md": "Old note 3.\n\nA fresh thought.\n"})
    assert dates(garden, "3.md") == [(None, None), ("2021-02-06", "git")]
    assert garden.status().undated_notes == 11


def test_text_that_a_sync_saw_before_its_commit_is_dated_once_committed(garden, repo, write_on):
    write_on("2020-01-04", "A draft paragraph.", "a.md")
    assert dates(garden, "a.md") == [(None, None)]
    repo.commit("2020-01-05", {"a.md": "A draft paragraph.\n\nAnd its sequel.\n"})
    assert dates(garden, "a.md") == [("2020-01-05", "git")] * 2


def test_a_move_keeps_its_git_dates_before_and_after_it_is_committed(garden, notes, repo):
    repo.commit("2020-01-05", {"a.md": "Libraries are the best part of a town.\n"})
    garden.sync()
    notes.move("a.md", "b.md")
    assert dates(garden, "b.md") == [("2020-01-05", "git")]
    notes.write("b.md", "Libraries are the best part of a town.\n\nMore.")
    assert dates(garden, "b.md") == [("2020-01-05", "git"), (None, None)]
    repo.commit("2021-01-01", {})
    assert dates(garden, "b.md") == [("2020-01-05", "git"), ("2021-01-01", "git")]


def test_a_view_overwritten_in_git_is_a_candidate_that_is_exact_in_its_revision(garden, repo):
    repo.commit("2020-01-05", {"Running.md": f"# Running\n\n{AGAINST_RUNNING}\n"})
    repo.commit("2023-06-07", {"Running.md": f"{FOR_RUNNING}\n"})
    assert rewrites(garden) == [("2020-01-05", AGAINST_RUNNING, "2023-06-07", FOR_RUNNING)]
    earlier = garden.discover(everything=True).candidates[0].earlier
    assert garden.source(earlier.id).text.split("\n")[earlier.line - 1] == AGAINST_RUNNING


def test_a_view_overwritten_between_syncs_is_a_candidate_whose_id_outlives_other_edits(garden, write_on):
    write_on("2020-01-05", AGAINST_RUNNING)
    write_on("2023-06-07", FOR_RUNNING)
    assert rewrites(garden) == [("2020-01-05", AGAINST_RUNNING, "2023-06-07", FOR_RUNNING)]
    earlier = garden.discover(everything=True).candidates[0].earlier
    write_on("2024-01-01", f"{FOR_RUNNING}\n\nBought bread.")
    assert (earlier.revision, garden.source(earlier.id).text) == (1, f"{AGAINST_RUNNING}\n")


def test_a_fixed_typo_is_no_candidate(garden, repo, write_on):
    repo.commit("2020-01-05", {"Running.md": "I love runing in the mornnig.\n"})
    repo.commit("2021-01-05", {"Running.md": "I love running in the mornnig.\n"})
    garden.sync()
    write_on("2023-06-07", FOR_RUNNING)
    assert rewrites(garden) == garden._services.store.passages.replacements() == []


def test_what_was_cut_from_a_private_note_is_not_quoted_once_the_note_is_public(garden, write_on):
    write_on("2020-01-05", f"#private\n\n{AGAINST_RUNNING}")
    write_on("2023-06-07", FOR_RUNNING)
    assert rewrites(garden) == []


def test_turning_history_off_drops_git_dates_and_rewrites_until_it_is_on_again(garden, repo):
    repo.commit("2020-01-05", {"Running.md": f"{AGAINST_RUNNING}\n"})
    repo.commit("2023-06-07", {"Running.md": f"{FOR_RUNNING}\n"})
    assert rewrites(garden)
    garden.configure({"history": "false"})
    assert (rewrites(garden), dates(garden, "Running.md")) == ([], [(None, None)])
    garden.configure({"history": "true"})
    assert rewrites(garden)


def test_the_remembered_log_gives_the_same_dates_as_a_fresh_one_whatever_git_did(garden, notes, repo, tmp_path):
    def check(step):
        notes.write("a.md", (notes.root / "a.md").read_text(encoding="utf-8") + f"\nUncommitted {step}.")
        with Garden(tmp_path / step) as fresh:
            fresh.init(notes.root, vectors=False)
            assert dates(garden, "a.md") == dates(fresh, "a.md")
        repo.git("checkout", "a.md")
        return [date for date, _ in dates(garden, "a.md")]

    repo.commit("2020-01-05", {"a.md": "Apples.\n"})
    check("first")
    repo.commit("2020-06-01", {"picture.png": b"no note"})
    repo.commit("2021-01-05", {"a.md": "Apples.\n\nBridges.\n"})
    assert check("more commits") == ["2020-01-05", "2021-01-05"]
    repo.git("reset", "--hard", "HEAD~1")
    repo.commit("2022-01-05", {"a.md": "Apples.\n\nBridges.\n"})
    assert check("rewritten") == ["2020-01-05", "2022-01-05"]
    repo.git("switch", "--create", "side")
    repo.commit("2023-01-05", {"a.md": "Apples.\n\nBridges.\n\nClouds.\n"})
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "side", "-m", "Merge")
    assert check("merged") == ["2020-01-05", "2022-01-05", "2023-01-05"]


@pytest.mark.parametrize("lost", ["HEAD", "HEAD^{tree}"])
def test_with_a_damaged_repository_sync_goes_on_aloud_and_recovers(garden, notes, repo, heard, lost, tmp_path):
    repo.commit("2020-01-05", {"a.md": "First.\n"})
    garden.sync()
    repo.commit("2021-01-05", {"a.md": "First.\n\nSecond.\n"})
    name = repo.git("rev-parse", lost)
    stored = notes.root / ".git/objects" / name[:2] / name[2:]
    stored.rename(tmp_path / "object")
    notes.write("b.md", "Written since.")
    assert garden.sync().added == 1
    assert "git fsck" in heard.notices[-1]
    (tmp_path / "object").rename(stored)
    assert dates(garden, "a.md") == [("2020-01-05", "git"), ("2021-01-05", "git")]


def test_the_vault_and_its_repository_are_left_byte_and_time_identical(garden, notes, repo):
    repo.commit("2020-01-05", {"Running.md": f"{AGAINST_RUNNING}\n"})
    repo.commit("2023-06-07", {"Running.md": f"{FOR_RUNNING}\n"})
    (notes.root / "Running.md").touch()  # `git status` would now rewrite the index.
    before = fingerprint(notes.root)
    garden.source(garden.discover().candidates[0].earlier.id)
    verified = garden.verify_vault()
    assert verified.vault_unchanged and verified.sync_idempotent and verified.quotes_exact
    assert fingerprint(notes.root) == before


@pytest.mark.parametrize("events", [True, False])
def test_watch_follows_an_edit_and_a_move_even_without_the_systems_events(garden, notes, events, monkeypatch):
    def out_of_watches(*_, **__):
        raise OSError("OS file watch limit reached")

    if not events:
        monkeypatch.setattr("watchfiles.watch", out_of_watches)
        monkeypatch.setattr("memory_garden.sync.watch._POLL_SECONDS", 0.01)
    stop = threading.Event()
    give_up = threading.Timer(30, stop.set)
    give_up.start()
    reports = garden.watch(vectors=False, stop=stop)
    try:
        assert next(reports).added == 0
        notes.write("a.md", "Quokkas.")
        assert next(reports).added == 1
        notes.move("a.md", "workspace.md")
        assert next(reports).moved == 1
    finally:
        give_up.cancel()
        reports.close()
    assert garden.search("quokkas", mode="keyword")[0].path == "workspace.md"


@pytest.mark.parametrize("folder", ["", "Vault/"])
@pytest.mark.parametrize("edit", ["", "\nA line added since the move.\n"])
def test_a_new_home_follows_a_move_that_is_not_committed(notes, repo, tmp_path, folder, edit):
    repo.commit("2020-01-05", {f"{folder}Running.md": f"{AGAINST_RUNNING}\n"})
    repo.commit("2023-06-07", {f"{folder}Running.md": f"{FOR_RUNNING}\n", f"{folder}Gone.md": "Bread is cheap.\n"})
    notes.delete(f"{folder}Running.md")
    notes.delete(f"{folder}Gone.md")
    notes.write(f"{folder}Sport/跑步.md", f"{FOR_RUNNING}\n{edit}".removesuffix("\n"))
    notes.write(f"{folder}New.md", "Nothing like the others.")
    with Garden(tmp_path / "new home") as new:
        new.init(notes.root / folder, vectors=False)
        assert dates(new, "Sport/跑步.md")[0] == ("2023-06-07", "git")
        assert rewrites(new) == [("2020-01-05", AGAINST_RUNNING, "2023-06-07", FOR_RUNNING)]
        assert new.inspect("New.md").recorded_at is None


def test_a_second_move_keeps_its_git_dates_before_it_is_committed(garden, notes, repo):
    repo.commit("2020-01-05", {"a.md": "Libraries are the best part of a town.\n"})
    garden.sync()
    notes.move("a.md", "b.md")
    repo.commit("2021-01-01", {})
    garden.sync()
    notes.move("b.md", "c.md")
    assert dates(garden, "c.md") == [("2020-01-05", "git")]


def test_a_purged_note_lends_its_history_to_no_other(garden, notes, repo):
    repo.commit("2020-01-05", {"a.md": f"{AGAINST_RUNNING}\n"})
    repo.commit("2023-06-07", {"a.md": f"{FOR_RUNNING}\n"})
    garden.purge("a.md", erase=True)
    notes.delete("a.md")
    notes.write("b.md", f"{FOR_RUNNING}\n\nMore.")
    assert rewrites(garden) == []


def test_the_first_sync_says_when_git_is_missing(notes, repo, heard, tmp_path, monkeypatch):
    repo.commit("2020-01-05", {"a.md": "First.\n"})
    monkeypatch.setenv("PATH", str(tmp_path))
    with Garden(tmp_path / "new home", reporter=heard) as new:
        new.init(notes.root, vectors=False)
        new.sync(vectors=False)
    assert ["not on PATH" in notice for notice in heard.notices] == [True]


def test_watch_looks_again_after_a_burst_and_outlives_the_folder(notes, monkeypatch):
    monkeypatch.setattr(watch, "_SECOND_LOOK_SECONDS", 0)
    monkeypatch.setattr(watch, "_POLL_SECONDS", 0.01)
    stop = threading.Event()
    give_up = threading.Timer(30, stop.set)
    give_up.start()
    looks = watch.edits(notes.root, stop)

    def looks_again():
        """Left alone it would wait a minute, and so give up first."""
        return next(looks, "gave up") is None

    try:
        assert looks_again(), "no look once the watch was in place"
        notes.write("a.md", "")
        assert looks_again(), "no look after an edit"
        assert looks_again(), "no second look after the burst"
        shutil.copytree(notes.root.rename(notes.root.with_name("old")), notes.root)
        for text in ("One.", "Two.", "Three.", "Four."):
            notes.write("a.md", text)
            assert looks_again(), "an edit in the replaced folder went unseen"
    finally:
        give_up.cancel()
        looks.close()
