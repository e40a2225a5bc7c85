import pytest

from memory_garden import Garden
from memory_garden.errors import BadInput, GardenError, VaultError

OPENING, CLOSING = "The morning was spent on errands in town.", "In the evening it rained on the roof."
SECRET = "I think my brother should never have sold the farm. Nobody has told him so."


@pytest.fixture
def write(garden, notes):
    def write(*middle, path="day.md"):
        notes.write(path, "\n\n".join([OPENING, *middle, CLOSING]))
        garden.sync()
        return garden.inspect(path)

    return write


def hidden(garden, path="day.md"):
    """The passages that the outbound gate would hold back."""
    may_leave = garden._services.gate.shareable()
    return [passage.quote for passage in garden.inspect(path).passages if not may_leave(passage)]


def test_a_notes_corrections_survive_an_edit_and_a_move(garden, notes, write):
    write(SECRET)
    garden.correct("day.md", date="2019-06-01", authorship="quoted", private=True)
    notes.delete("day.md")
    note = write(SECRET, "A new paragraph.", path="old/moved.md")
    assert (note.recorded_at, note.date_source, note.private) == ("2019-06-01", "correction", True)
    assert {(p.date, p.authorship) for p in note.passages} == {("2019-06-01", "quoted")}


def test_a_passages_correction_follows_it_through_many_small_edits(garden, write):
    words = SECRET.split()
    garden.correct(write(SECRET).passages[1].id, date="2019-06-01")
    for position in range(0, len(words), 3):
        words[position : position + 3] = [f"new{position}{letter}" for letter in "abc"]
        note = write(" ".join(words))
    assert [passage.date for passage in note.passages] == [None, "2019-06-01", None]
    assert not note.warnings


def test_a_correction_whose_passage_is_gone_is_reported_and_applies_again_if_it_returns(garden, write):
    garden.correct(write(SECRET).passages[1].id, authorship="quoted")
    assert "I think my brother" in write().warnings[0]
    assert write(SECRET).passages[1].authorship == "quoted"


def test_correcting_a_short_passage_leaves_those_that_contain_its_words(garden, write):
    note = garden.correct(write("The morning").passages[1].id, authorship="ai")
    assert [passage.authorship for passage in note.passages] == ["own", "ai", "own"]


@pytest.mark.parametrize(
    "successors",
    [
        [SECRET.replace("brother", "elder brother")],
        ["Selling that land was a dreadful mistake, and we all keep quiet about it."],
        ["I think my brother should never have sold the farm.", "Nobody has told him so."],
    ],
)
def test_a_private_passage_stays_private_when_edited_rewritten_or_split(garden, write, successors):
    garden.correct(write(SECRET).passages[1].id, private=True)
    write(*successors)
    assert hidden(garden) == successors
    write("Yet another wording, like none before.")
    assert hidden(garden) == ["Yet another wording, like none before."]


def test_a_private_passage_stays_private_when_pasted_into_another_note(garden, write):
    garden.correct(write(SECRET).passages[1].id, private=True)
    write(SECRET, path="other.md")
    assert hidden(garden, "other.md") == [SECRET]


def test_a_private_note_that_returns_edited_under_another_name_is_still_private(garden, notes, write):
    notes.write("stays.md", "Keeps the vault from being empty.")
    write(SECRET)
    garden.correct("day.md", private=True)
    notes.delete("day.md")
    garden.sync()
    assert write(SECRET, "And more.", path="found.md").private


def test_privacy_holds_at_once_even_if_the_vault_is_away(garden, notes, write, tmp_path):
    write(SECRET)
    notes.root.rename(tmp_path / "away")
    with pytest.raises(VaultError):
        garden.correct("day.md", private=True)
    assert hidden(garden) == [OPENING, SECRET, CLOSING]


def test_taking_privacy_back_does_not_defeat_a_later_private_tag(garden, write):
    write(SECRET)
    garden.correct("day.md", private=True)
    assert not garden.correct("day.md", private=False).private
    assert write(SECRET, "#private").private
    assert not garden.correct("day.md", private=False).private
    write(SECRET)
    assert write(SECRET, "#private").private


def test_one_passage_of_a_private_note_cannot_be_shared(garden, write):
    with pytest.raises(BadInput, match="Correct the note instead"):
        garden.correct(write(SECRET, "#private").passages[0].id, private=False)


@pytest.mark.parametrize("undo", [{"clear": True}, {"private": False}])
def test_an_edited_private_passage_can_be_shared_again(garden, write, undo):
    garden.correct(write(SECRET).passages[1].id, private=True)
    garden.correct(write(SECRET.replace("farm", "house")).passages[1].id, **undo)
    assert hidden(garden) == []


def test_warnings_and_reasons_follow_the_language(garden, notes, monkeypatch):
    notes.write("a.md", "---\ndate: 03/04/2021\n---\nA thought.")
    notes.write("b.md", "%PDF-1.4")
    garden.sync()
    monkeypatch.setenv("MG_LANGUAGE", "zh")
    with Garden(garden.settings.home) as chinese:
        assert "二进制" in chinese.sync().skipped[0].reason
        assert "有歧义" in chinese.inspect("a.md").warnings[0]


def test_a_loosely_named_note_is_suggested_and_not_corrected(garden, notes):
    notes.write("Ideas/Cities.md", "A thought.")
    garden.sync()
    with pytest.raises(GardenError, match="Did you mean Ideas/Cities"):
        garden.correct("cities", private=True)


@pytest.mark.parametrize("day", ["0202-03-04", "1899-12-31", "2999-01-01"])
def test_a_date_on_which_nothing_can_have_been_written_is_refused(garden, notes, day):
    notes.write("2020-01-05.md", "I like rain.")
    garden.sync()
    with pytest.raises(BadInput, match="between 1900-01-01 and today"):
        garden.correct("2020-01-05.md", date=day)
    assert garden.inspect("2020-01-05.md").recorded_at == "2020-01-05"


def test_a_source_lists_its_corrections_and_each_is_removed_alone(garden, notes):
    notes.write("2020-01-05.md", "I like rain, and always have.\n\nI like snow.")
    garden.sync()
    rain, snow = garden.inspect("2020-01-05.md").passages
    garden.correct(rain.id, private=True, date="2019-01-01")
    assert (garden.source(rain.id).private, garden.source(snow.id).private) == (True, False)

    garden.remove_correction("2020-01-05.md", rain.quote, "date")
    source = garden.source(rain.id)
    assert (source.passage.date, source.private) == ("2020-01-05", True)
    assert [(each.quote, each.field) for each in source.corrections] == [(rain.quote, "private")]
