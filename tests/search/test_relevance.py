import pytest

from memory_garden.search.months import named_in


def test_the_list_stops_before_passages_that_share_one_common_word(garden, notes):
    notes.write("2020-01-01.md", "The heron stood in the garden pond.")
    for day in range(10, 30):
        notes.write(f"2020-02-{day}.md", f"Weeded row {day} of the garden.")
    garden.sync()
    found = garden.search("heron garden")
    assert [hit.path for hit in found] == ["2020-01-01.md"] and found.close


def test_a_word_that_every_note_holds_finds_them_all(garden, notes):
    notes.write("2019-07-06.md", "Back from the lake. I think camping is a miserable way to spend a weekend.")
    notes.write("2023-08-12.md", "Pitched by the river. I love camping, it is the best rest there is.")
    garden.sync()
    assert len(garden.search("Has my view of camping changed?")) == 2


def test_a_stray_word_is_not_a_close_match(demo):
    found = demo.search("xylophone lessons potatoes")
    assert found and not found.close


def test_a_long_passage_with_every_word_is_a_close_match(garden, notes):
    notes.write("2020-01-01.md", "A heron came. " + "Then it rained on and on. " * 15 + "The pond rose.")
    notes.write("2020-01-02.md", "Tea.\n\nToast.\n\nJam.\n\nEggs.")
    garden.sync()
    assert garden.search("pond heron").close


@pytest.mark.parametrize(("query", "path"), [("swim in June", "2021-06-05.md"), ("swim, August", "2022-08-05.md")])
def test_a_named_month_or_year_comes_first(garden, notes, query, path):
    for day in ("2020-03-05", "2021-06-05", "2022-08-05"):
        notes.write(f"{day}.md", "Went for a swim.")
    garden.sync()
    found = garden.search(query)
    assert found[0].path == path and len(found) == 3


@pytest.mark.parametrize(
    ("query", "months"),
    [
        ("dinner on May 3, 2023", ["2023-05"]),
        ("what happened in march", ["????-03"]),
        ("I may join the march", []),
        ("２０２１年11月去了哪里", ["2021-11"]),
        ("十二月的雪", ["????-12"]),
        ("2019 or 2020", ["2019-??", "2020-??"]),
        ("3个月 order 120199, mayor, 2048px", []),
    ],
)
def test_months_that_a_query_names(query, months):
    assert named_in(query) == months
