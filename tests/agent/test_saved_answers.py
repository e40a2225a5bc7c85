import pytest
from gardening import AGAINST_RUNNING, FOR_RUNNING

EARLIER = "2019-04-08.md"
AROUND = "The bus was late again, and so I had to walk all the way to the office. {} Nothing else happened all day."


@pytest.fixture
def answer(garden, notes):
    notes.write(EARLIER, AROUND.format(AGAINST_RUNNING))
    notes.write("2023-04-02.md", FOR_RUNNING)
    return garden.ask("Has my view of running changed?")


def cited(answer):
    return next(quote for quote in answer.citations if quote.path.endswith(EARLIER))


def test_an_answer_is_as_it_was_while_nothing_changes(garden, answer):
    assert garden.turns(answer.conversation) == [answer]


@pytest.mark.parametrize(
    ("correction", "words"),
    [
        ({"date": "2018-01-02"}, "2018-01-02, not 2019-04-08"),
        ({"authorship": "ai"}, "AI's"),
        ({"private": True}, "private"),
    ],
)
def test_a_later_correction_shows(garden, answer, correction, words):
    passage = garden.correct(EARLIER, **correction).passages[0]
    (saved,) = garden.turns(answer.conversation)
    assert (cited(saved).date, cited(saved).authorship) == (passage.date, passage.authorship)
    assert words in saved.reply.removeprefix(answer.reply)


@pytest.mark.parametrize("view", [AGAINST_RUNNING, AGAINST_RUNNING.replace("good", "fine")])
def test_a_citation_opens_after_a_small_edit_and_a_move_and_stays_exact(garden, notes, answer, view):
    notes.delete(EARLIER)
    notes.write(f"Old/{EARLIER}", "Tea.\n\n" + AROUND.format(view).replace("late", "early"))
    garden.sync()
    (saved,) = garden.turns(answer.conversation)
    quote, source = cited(saved), garden.source(cited(saved).id)
    assert view in source.passage.quote and garden.source(cited(answer).id) == source
    assert quote.quote in source.revisions[(quote.revision or 0) - 1].text.split("\n")[quote.line - 1]
    assert cited(answer).id not in saved.reply
