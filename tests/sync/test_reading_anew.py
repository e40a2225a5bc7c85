"""What the rules of reading mean for candidates, also in a home that was made under older ones."""

import pytest

from memory_garden.support import periods
from memory_garden.vault import reader
from memory_garden.vault.markdown import note

AGAINST, FOR = "I think running is pure punishment.", "I love running these days."


def changes(garden):
    return [(periods.when(c.earlier), periods.when(c.later)) for c in garden.discover(everything=True).candidates]


@pytest.mark.parametrize(
    ("earlier", "later", "is_certain"),
    [("2019-W15", "2023-04", True), ("2023-Q1", "2023-04-01", True), ("2023-04", "2023-04-12", False)],
)
def test_periods_are_ends_of_a_change_where_their_order_is_certain(garden, notes, earlier, later, is_certain):
    notes.write(f"{earlier}.md", AGAINST)
    notes.write(f"{later}.md", FOR)
    assert changes(garden) == [(earlier, later)] * is_certain


def test_an_event_lies_between_two_ends_only_where_that_is_certain(garden, notes):
    notes.write("2019-04.md", AGAINST)
    notes.write("2023-05-20.md", FOR)
    for name in ("2019-04-12", "2021-06", "2023-05"):
        notes.write(f"{name}.md", f"Bought running shoes, as noted in {name}.")
    garden.sync(vectors=False)
    assert [periods.when(event) for event in garden.timeline("running").interval_events] == ["2021-06"]
    quotes = {periods.when(quote): quote for quote in garden.search("running", mode="keyword")}
    ends = quotes["2019-04"], quotes["2023-05-20"]
    assert {name for name, quote in quotes.items() if periods.is_between(quote, *ends)} == {"2021-06", "2023-05-20"}
    assert not periods.may_be_reworded_as(quotes["2019-04"], quotes["2019-04-12"])


def test_new_rules_take_away_a_candidate_that_quotes_a_book_and_keep_corrections(garden, notes, monkeypatch):
    notes.write("2019-04-08.md", f"{AGAINST} (Location 12)")
    notes.write("2023-04-02.md", FOR)
    with monkeypatch.context() as older:
        older.setattr(reader, "PARSER_VERSION", 3)
        older.setattr(note.highlights, "mark_highlights", lambda *_: None)
        garden.sync(vectors=False)
        garden.correct("2023-04-02.md", date="2023-05-05")
        assert changes(garden) == [("2019-04-08", "2023-05-05")]
    assert changes(garden) == []
    assert garden.inspect("2023-04-02.md").recorded_at == "2023-05-05"
