"""Old notes that people add to, and long journals that grow by a line."""

import random
import shutil

import pytest
from vault.repository import Repository

from memory_garden import Garden
from memory_garden.support import clock
from memory_garden.text.deltas import delta, restored
from memory_garden.vault import Vault

DAY = "2019-04-08"
OLD, NEW = "I think running is pure punishment. It hurts.", "I love running these days."


@pytest.fixture
def repo(notes):
    if not shutil.which("git"):
        pytest.skip("needs git")
    return Repository(notes.root)


@pytest.fixture(params=["git", "revision"])
def save(request, garden, notes, monkeypatch):
    """Save a note on a day, with or without git."""
    repo = request.getfixturevalue("repo") if request.param == "git" else None

    def save(day, text, path=f"{DAY}.md"):
        monkeypatch.setattr(clock, "now", lambda: f"{day}T12:00:00+00:00")
        repo.commit(day, {path: text}) if repo else notes.write(path, text)
        garden.sync(vectors=False)
        return [passage.date for passage in garden.inspect(path).passages]

    return save


def test_a_paragraph_added_years_later_has_that_day_and_can_end_a_change(garden, save):
    save(DAY, OLD)
    assert save("2019-04-09", f"{OLD}\n\nSlept well.") == [DAY, DAY]
    assert save("2023-04-02", f"{OLD}\n\nSlept well.\n\n{NEW}") == [DAY, DAY, "2023-04-02"]
    [change] = garden.discover(everything=True).candidates
    assert (change.earlier.date, change.later.date) == (DAY, "2023-04-02")
    corrected = garden.correct(f"{DAY}.md", date="2018-01-01")
    assert [passage.date for passage in corrected.passages] == ["2018-01-01", "2018-01-01", "2023-04-02"]


@pytest.mark.parametrize(
    "tended",
    [
        f"{OLD} #sport",
        OLD.replace("running", "[[running]]"),
        OLD.replace(". ", ".\n\n"),
        OLD.replace("pure", "sheer"),
        OLD.removesuffix(" It hurts."),
        f"---\ntags: [sport]\n---\n## Sport\n\n- {OLD}",
    ],
)
def test_tending_a_note_leaves_its_date(save, tended):
    save(DAY, OLD)
    assert set(save("2023-04-02", tended)) == {DAY}


@pytest.mark.parametrize("word", ["not", "wonderful", "my chosen kind of"])
def test_a_passage_whose_sense_may_have_changed_has_the_day_of_the_edit(save, word):
    save(DAY, OLD)
    assert save("2023-04-02", OLD.replace("pure", word)) == ["2023-04-02"]


def test_an_entry_that_brings_its_date_keeps_it_and_one_put_under_an_old_heading_does_not(save):
    first = f"## {DAY}\n\n{OLD}\n\n"
    save(DAY, first, "Journal.md")
    dates = save("2023-04-02", f"{first}{NEW}\n\n## 2020-01-01\n\nTyped up from paper.", "Journal.md")
    assert dates == [DAY, "2023-04-02", "2020-01-01"]


def test_a_monthly_note_is_written_all_month(save):
    save("2019-04-01", OLD, "2019-04.md")
    assert save("2019-04-29", f"{OLD}\n\nRain.", "2019-04.md") == ["2019-04-01"] * 2


def test_what_a_bulk_commit_added_to_an_old_note_has_no_date(garden, repo):
    repo.commit(DAY, {f"{DAY}.md": OLD})
    repo.commit("2023-04-02", {f"{DAY}.md": f"{OLD}\n\n{NEW}"} | {f"{n}.md": f"Note {n}." for n in range(12)})
    garden.sync(vectors=False)
    assert [passage.date for passage in garden.inspect(f"{DAY}.md").passages] == [DAY, None]


def test_an_edit_is_dated_by_its_file_and_not_by_a_late_sync(garden, notes, monkeypatch):
    today = clock.today()
    notes.write(f"{today}.md", OLD)
    garden.sync(vectors=False)
    notes.write(f"{today}.md", f"{OLD}\n\n{NEW}")
    monkeypatch.setattr(clock, "now", lambda: "2099-01-01T12:00:00+00:00")
    garden.sync(vectors=False)
    assert {passage.date for passage in garden.inspect(f"{today}.md").passages} == {today}


def test_a_long_history_is_read_once_and_gives_what_a_new_home_reads(garden, notes, repo, tmp_path, monkeypatch):
    def reading(garden):
        garden.sync(vectors=False)
        replaced = [(was.text, was.date, now.date) for was, now in garden._services.store.passages.replacements()]
        return [(passage.quote, passage.date) for passage in garden.inspect("J.md").passages], replaced

    def as_in_a_new_home(name):
        with Garden(tmp_path / name) as fresh:
            fresh.init(notes.root, vectors=False)
            return reading(garden) == reading(fresh)

    text = f"{OLD}\n\n" + "".join(f"{'Filler words. ' * 200}{n}\n\n" for n in range(12))
    for day in range(1, 9):
        text = (text.replace(OLD, NEW) if day == 3 else text) + f"Entry {day}.\n\n"
        repo.commit(f"2020-01-0{day}", {"J.md": text})
    assert reading(garden)[1] == [(OLD, "2020-01-01", "2020-01-03")]

    parsed, parse = [], Vault.parse
    with monkeypatch.context() as patch:
        patch.setattr(Vault, "parse", lambda *args: parsed.append(args) or parse(*args))
        repo.commit("2020-02-01", {"J.md": text + "One more."})
        garden.sync(vectors=False)
    assert len(parsed) == 2
    assert as_in_a_new_home("after a commit")
    repo.commit("2020-02-02", {"J.md": text + "One more.\n\nAnd another."})
    assert as_in_a_new_home("after two")
    [(was, _)] = garden._services.store.passages.replacements()
    assert garden.source(was.evidence().id).text.startswith(f"{OLD}\n\nFiller")


def test_saves_of_a_long_note_store_what_changed_and_every_revision_comes_back(garden, notes):
    body = "".join(f"Errand {n} took all of the morning.\n\n" for n in range(500))
    texts = [f"---\nupdated: {n}\n---\n{body}" + "One more line.\n" * n for n in range(1, 6)]
    for text in texts:
        notes.write("J.md", text)
        garden.sync(vectors=False)
    source = garden.source(garden.inspect("J.md").passages[0].id)
    assert [revision.text for revision in source.revisions] == [f"{text}\n" for text in texts]
    stored = garden._services.store.db.value("SELECT total(length(text)) + total(length(recipe)) FROM revisions")
    assert stored < 1.1 * len(body)


def test_any_text_is_restored_from_its_difference():
    chance, lines = random.Random(12), ["", "---", "a", *(f"A longer line, number {n}" for n in range(5))]
    for _ in range(2000):
        text, base = ("\n".join(chance.choices(lines, k=chance.randint(0, 9))) for _ in range(2))
        assert "\n".join(restored(delta(text, base), base.split("\n"))) == text


@pytest.mark.parametrize("broken", ['{"userIgnoreFilters": ["Medi', ""])
def test_half_written_settings_lift_no_exclusion_and_lose_no_note(garden, notes, broken):
    whole = '{"userIgnoreFilters": ["Medical/"]}'
    for path, text in {".obsidian/app.json": whole, "Medical/a.md": "Quokkas.", "a.md": OLD}.items():
        notes.write(path, text)
    garden.sync(vectors=False)
    (notes.root / ".obsidian/app.json").write_text(broken, encoding="utf-8")
    notes.write("b.md", NEW)
    report = garden.sync(vectors=False)
    assert (report.added, report.removed, garden.search("quokkas", mode="keyword")) == (0, 0, [])
    assert garden.source(garden.inspect("a.md").passages[0].id).private
    notes.write(".obsidian/app.json", whole)
    assert garden.sync(vectors=False).added == 1
    assert not garden.source(garden.inspect("a.md").passages[0].id).private
