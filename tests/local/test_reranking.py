import pytest

from memory_garden import Garden

pytestmark = pytest.mark.models


@pytest.fixture
def garden(models, tmp_path, notes):
    notes.write("2021-03-01.md", "The ferry cost was on my mind, and so was the ticket I lost.")
    notes.write("2021-03-02.md", "Paid 14 euros for the ferry ticket at the harbour.")
    for day in range(10, 29):
        notes.write(f"2021-04-{day}.md", f"Walked {day} minutes along the canal and watched the herons.")
    with Garden(tmp_path / "home", engine="local") as opened:
        opened.init(notes.root)
        yield opened


def test_an_answer_outranks_an_echo_of_the_question(garden):
    def best(mode):
        return garden.search("How much did the ferry ticket cost?", mode=mode)[0].date

    assert (best("blend"), best("hybrid")) == ("2021-03-01", "2021-03-02")


def test_a_shorter_limit_gives_the_start_of_the_same_list(garden):
    query = "birds seen on a long walk"
    assert garden.search(query, limit=3) == garden.search(query, limit=50)[:3]


def test_a_word_or_two_are_not_reranked(garden):
    assert garden.search("ferry cost") == garden.search("ferry cost", mode="blend")
