import shutil

import pytest
from vault.repository import Repository

from memory_garden.errors import VaultError
from memory_garden.settings import Settings
from memory_garden.vault import Vault
from memory_garden.vault.git import history
from memory_garden.vault.git.history import GitHistory

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

ESSAY = "".join(f"Paragraph {number} stays just as it is.\n\n" for number in range(12))


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")


def story(root, path):
    git = GitHistory.open(root)
    versions = dict(git.versions({path: None}, git.log())).get(path, [])
    return [(version.date, version.text.removeprefix(ESSAY), version.bulk) for version in versions]


def test_there_is_no_history_without_a_repository_a_commit_or_git(repo, tmp_path, monkeypatch):
    assert GitHistory.open(tmp_path) is None
    assert GitHistory.open(repo.root) is None
    repo.commit("2020-01-01", {"a.md": "One."})
    assert len(GitHistory.open(repo.root).head) == 40
    monkeypatch.setenv("PATH", str(tmp_path))
    assert GitHistory.open(repo.root) is None


def test_versions_come_oldest_first_decoded_and_on_the_authors_own_day(repo):
    repo.commit("2020-12-31", {"想法 a.md": "Tea.\r\n".encode("utf-16")}, time="23:40:00-08:00")
    repo.commit("2021-06-01", {"想法 a.md": "Cofee.\n"})
    repo.commit("2021-06-01", {"想法 a.md": "Coffee.\n"}, time="13:00:00+00:00")
    assert story(repo.root, "想法 a.md") == [("2020-12-31", "Tea.\n", False), ("2021-06-01", "Coffee.\n", False)]
    assert story(repo.root, "never committed.md") == []


def test_a_note_is_followed_through_renames_and_a_move_of_the_whole_vault(repo):
    repo.commit("2020-01-01", {"old.md": ESSAY + "Tea."})
    repo.commit("2021-01-01", {"old.md": None, "new.md": ESSAY + "Coffee."})
    repo.commit("2022-01-01", {"new.md": None, "笔记/new.md": ESSAY + "Coffee."})
    repo.git("config", "diff.relative", "true")
    assert story(repo.root / "笔记", "new.md") == [("2020-01-01", "Tea.", False), ("2021-01-01", "Coffee.", False)]


def test_a_note_that_takes_over_a_name_does_not_inherit_its_past(repo):
    repo.commit("2020-01-01", {"a.md": ESSAY + "Moved."})
    repo.commit("2020-02-01", {"a.md": None, "kept.md": ESSAY + "Moved.", "b.md": "Deleted."})
    assert story(repo.root, "a.md") == []
    repo.commit("2020-03-01", {"b.md": None})
    repo.commit("2020-04-01", {"a.md": "Fresh.", "b.md": "Also fresh."})
    assert story(repo.root, "a.md") == [("2020-04-01", "Fresh.", False)]
    assert story(repo.root, "b.md") == [("2020-04-01", "Also fresh.", False)]


def test_a_note_that_was_deleted_and_restored_keeps_its_first_day(repo):
    repo.commit("2020-01-01", {"a.md": "Tea."})
    repo.commit("2021-01-01", {"a.md": None})
    repo.commit("2022-01-01", {"a.md": "Tea."})
    assert story(repo.root, "a.md") == [("2020-01-01", "Tea.", False)]


def test_imports_and_mass_edits_are_bulk_but_mass_moves_add_nothing(repo):
    others = {f"{number}.md": f"Note number {number}." for number in range(20)}
    repo.commit("2020-01-01", {"a.md": "One.", "b.md": "Other."})
    repo.commit("2020-02-01", {"a.md": "Two.", **others})
    repo.commit("2020-03-01", {"a.md": "Three.", **dict.fromkeys(others), **{f"x/{p}": t for p, t in others.items()}})
    repo.commit("2020-04-01", {"a.md": "Four.", **{f"x/{path}": f"{text}\n" for path, text in others.items()}})
    repo.commit("2020-05-01", {"a.md": "Five."}, message="Import the old diary")
    assert [bulk for _, _, bulk in story(repo.root, "a.md")] == [True, True, False, True, True]


def test_branches_are_not_interleaved_and_keep_their_own_days(repo):
    repo.commit("2020-01-01", {"a.md": f"Top.\n\n{ESSAY}Tea."})
    repo.git("branch", "phone")
    repo.commit("2020-02-01", {"a.md": f"Top.\n\n{ESSAY}Coffee."})
    repo.git("switch", "phone")
    repo.commit("2020-03-01", {"a.md": f"New top.\n\n{ESSAY}Tea.", "b.md": "From the phone."})
    repo.git("switch", "main")
    repo.git("merge", "phone", "-m", "Merge", when="2020-04-01T12:00:00+00:00")
    endings = [(day, text.split()[-1], bulk) for day, text, bulk in story(repo.root, "a.md")]
    assert endings == [("2020-01-01", "Tea.", False), ("2020-02-01", "Coffee.", False), ("2020-04-01", "Coffee.", True)]
    assert story(repo.root, "b.md") == [("2020-03-01", "From the phone.", False)]


@pytest.mark.parametrize("cut", ["--depth=2", "--filter=blob:none"])
def test_an_incomplete_clone_dates_nothing_that_it_cannot_see_and_fetches_nothing(repo, tmp_path, cut):
    for year, text in ((2020, "One."), (2021, "Two."), (2022, "Three.")):
        repo.commit(f"{year}-01-01", {"a.md": text})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", cut, repo.root.as_uri(), str(tmp_path / "clone"))
    vault = Vault(tmp_path / "clone", Settings(tmp_path / "home"))
    before = vault.fingerprint()
    shallow = [("2021-01-01", "Two.", True), ("2022-01-01", "Three.", False)]
    assert story(vault.root, "a.md") == (shallow if "depth" in cut else [("2022-01-01", "Three.", True)])
    assert vault.fingerprint() == before


def test_versions_are_bounded_and_what_follows_a_gap_dates_nothing(repo, monkeypatch):
    monkeypatch.setattr(history, "MOST_VERSIONS", 3)
    for month in range(1, 6):
        repo.commit(f"2020-0{month}-01", {"a.md": str(month), "b.md": b"\0\1\2\3\4" if month < 5 else "Text."})
    assert [version[1:] for version in story(repo.root, "a.md")] == [("1", True), ("4", True), ("5", False)]
    assert story(repo.root, "b.md") == [("2020-05-01", "Text.", True)]


def test_reading_writes_nothing_and_runs_no_program_from_the_repositorys_settings(repo, tmp_path):
    repo.commit("2020-01-01", {"a.md": "One.", ".gitattributes": "*.md diff=spy"})
    repo.commit("2021-01-01", {"a.md": "Two."})
    for setting in ("core.fsmonitor", "diff.spy.textconv", "diff.external", "core.pager"):
        repo.git("config", setting, f"touch '{(tmp_path / 'ran').as_posix()}'; cat")
    (repo.root / "a.md").write_text("Not committed.", encoding="utf-8")
    vault = Vault(repo.root, Settings(tmp_path / "home"))
    before = vault.fingerprint()
    assert [text for _, text, _ in story(repo.root, "a.md")] == ["One.", "Two."]
    assert vault.fingerprint() == before
    assert not (tmp_path / "ran").exists()


def test_a_damaged_repository_gets_an_error_that_names_the_setting(repo):
    repo.commit("2020-01-01", {"a.md": "One."})
    first = GitHistory.open(repo.root).head
    repo.commit("2021-01-01", {"a.md": "Two."})
    (repo.root / ".git/objects" / first[:2] / first[2:]).rename(repo.root / "lost")
    with pytest.raises(VaultError, match="MG_HISTORY"):
        story(repo.root, "a.md")
