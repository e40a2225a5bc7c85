"""An answer leads with what was written on the subject, and claims no more than that supports."""

import pytest

from memory_garden.discovery.subject.quoting import run_on
from memory_garden.engines.protocol import Mark, View
from memory_garden.records import Passage


@pytest.fixture
def jazz(garden, notes):
    for day, text in {
        "2018-02-01": "I hate jazz.",
        "2019-03-01": "Jazz is awful.",
        "2020-06-01": "Heard a jazz trio in the station.\n\nOiled the gate.",
        "2020-08-01": "I love gardening.",
        "2021-04-01": "I love jazz.",
        "2023-05-01": "Jazz is wonderful.",
    }.items():
        notes.write(f"{day}.md", text)
    return garden


def years(answer):
    return [int(quote.date[:4]) for quote in answer.citations]


@pytest.mark.parametrize(
    "question", ["What do I think of jazz?", "Is jazz for me?", "jazz", "Has my view of jazz changed?"]
)
def test_any_wording_gets_the_record_and_the_change_that_discover_has(jazz, question):
    (discovered,) = jazz.discover(everything=True).candidates
    answer = jazz.ask(question)
    assert (answer.earlier.quote, answer.later.quote) == (discovered.earlier.quote, discovered.later.quote)
    assert years(answer) == [2018, 2019, 2020, 2021, 2023]
    assert all("jazz" in quote.quote.lower() for quote in answer.quoted())


def test_the_record_is_a_dozen_from_all_years_and_the_timeline_has_the_rest(garden, notes):
    for day in range(10, 28):
        notes.write(f"2022-01-{day}.md", f"I love jazz on day {day}.")
    for year in (2016, 2019, 2024):
        notes.write(f"{year}-01-01.md", f"I love jazz in the car, all of {year}.")
    answer = garden.ask("What do I think of jazz?")
    assert (len(answer.citations), set(years(answer))) == (12, {2016, 2019, 2022, 2024})
    assert len(garden.timeline(answer.topic).entries) == 21


@pytest.mark.parametrize(
    ("second_day", "second_view", "answer_type"),
    [
        ("2023-01-01", "Jazz is wonderful.", "no_change"),
        ("2019-06-01", "Jazz is wonderful.", "insufficient_evidence"),
        ("2023-01-01", "I think jazz needs a small room.", "insufficient_evidence"),
    ],
)
def test_no_change_needs_views_that_agree_years_apart(garden, notes, second_day, second_view, answer_type):
    notes.write("2019-01-01.md", "I love jazz.")
    notes.write(f"{second_day}.md", second_view)
    answer = garden.ask("Has my view of jazz changed?")
    assert (answer.answer_type, len(answer.citations)) == (answer_type, 2)
    assert ("pair" in (answer.question_to_user or "")) == (answer_type != "no_change")


def test_agreement_in_the_past_says_nothing_of_a_later_view(garden, notes):
    notes.write("2016-01-01.md", "I love jazz.")
    notes.write("2019-01-01.md", "Jazz is wonderful.")
    notes.write("2024-01-01.md", "I think jazz belongs to my youth.")
    assert garden.ask("Has my view of jazz changed?").answer_type == "insufficient_evidence"


@pytest.mark.parametrize("question", ["What is my blood type?", "我的血型是什么？"])
def test_a_fact_that_the_notes_lack_gets_no_quotes(jazz, notes, question):
    notes.write("2022-02-02.md", "I hate this type of weather.\n\n这种类型的天气很讨厌。")
    answer = jazz.ask(question)
    assert (answer.answer_type, answer.citations) == ("insufficient_evidence", ())


@pytest.mark.parametrize(
    ("period", "kept"),
    [("in 2019", [2019]), ("since 2021", [2021, 2023]), ("before 2020", [2018, 2019]), ("in 2022", [])],
)
def test_an_answer_keeps_to_its_period_and_names_the_other_years(jazz, period, kept):
    jazz.discover()
    answer = jazz.ask(f"What did I think of jazz {period}?")
    assert (years(answer), answer.answer_type != "traced_change") == (kept, True)
    assert all(str(year) in answer.reply for year in (2018, 2019, 2021, 2023))


@pytest.mark.parametrize(
    "turns",
    [
        [
            ("What did I think of jazz in 2021?", [2021]),
            ("And before that?", [2018, 2019, 2020]),
            ("And after that?", [2021, 2023]),
            ("And in 2019?", [2019]),
            ("thanks", []),
            ("What about gardening?", []),
            ("And now?", [2020]),
        ],
        [("2019年我怎么看 jazz？", [2019]), ("那后来呢", [2020, 2021, 2023]), ("那之前呢？", [2018, 2019])],
        [("What do I think of jazz?", [2018, 2019, 2020, 2021, 2023]), ("Did I like it in 2018?", [2018])],
    ],
)
def test_a_follow_up_keeps_the_subject_and_moves_the_period(jazz, turns):
    conversation = None
    for question, kept in turns:
        answer = jazz.ask(question, conversation=conversation)
        conversation = answer.conversation
        assert years(answer) == kept, question


def test_the_command_shows_the_record_by_year_and_the_way_to_all_of_it(cli):
    cli.json("init", "--demo")
    shown = cli.run("ask", "What do I think of running?").stdout
    assert shown.index("── 2021 ──") < shown.index("in between, which is not a cause") < shown.index("── 2025 ──")
    assert 'timeline "running"' in shown


def test_a_pair_of_the_user_s_own_is_told(garden, notes):
    notes.write("2019-01-01.md", "Another evening of jazz, eyes on the clock.")
    notes.write("2023-01-01.md", "Stayed for the second jazz set.")
    earlier, later = garden.ask("What do I think of jazz?").citations
    garden.pair(earlier.id, later.id, topic="late concerts")
    for question in ("What do I think of jazz?", "What do I think of late concerts?"):
        answer = garden.ask(question)
        assert (answer.answer_type, answer.earlier.id, answer.later.id) == ("traced_change", earlier.id, later.id)


def test_a_change_may_be_told_over_two_paragraphs(garden, notes):
    notes.write("2023-01-01.md", "Jazz meant eyes on the clock for me.\n\nThese evenings jazz keeps me to the end.")
    garden.sync()
    earlier, later = sorted(garden.search("jazz"), key=lambda quote: quote.line)
    garden.pair(earlier.id, later.id)
    assert garden.ask("What do I think of jazz?").answer_type == "traced_change"


def test_a_view_that_is_less_surely_on_the_subject_is_set_apart(garden, notes, cli):
    notes.write("2019-01-01.md", "I love modern jazz piano.")
    notes.write("2020-01-01.md", "I think modern jazz records cost too much.")
    notes.write("2021-01-01.md", "Modern jazz piano is wonderful.")
    question = "What do I think of modern jazz piano?"
    answer = garden.ask(question)
    assert [quote.relation for quote in answer.citations] == [None, "nearby", None]
    assert [quote.relation for quote in garden.turns(answer.conversation)[0].citations] == [None, "nearby", None]
    asked = {"hypothesis": "I hate modern jazz piano.", "topic": "modern jazz piano", "stance": "challenge"}
    weighed = garden.tools("host").call("search_hypothesis_evidence", asked)
    assert [quote.date for quote in weighed.undecided] == ["2020-01-01"]
    cli.run("init", notes.root)
    clear, nearby = cli.run("ask", question).stdout.split("Less surely on the subject")
    assert ("cost too much" in clear, "cost too much" in nearby) == (False, True)


def test_a_fact_is_cited_however_many_views_stand_beside_it(garden, notes):
    for day in range(10, 26):
        notes.write(f"2022-01-{day}.md", f"I love the bike on day {day}.")
    notes.write("2021-01-01.md", "Bought the bike today.")
    assert "Bought the bike today." in [quote.quote for quote in garden.ask("When was the bike bought?").citations]


def test_a_mention_does_not_push_out_the_view_that_it_is_quoted_with(garden, notes):
    for day in range(10, 14):
        notes.write(f"2022-12-{day}.md", f"I love the bike on day {day}.")
    notes.write("2023-01-01.md", "The bike is wonderful. Oiled the bike at noon.")
    assert garden.ask("Is the bike for me?").citations[-1].quote == "The bike is wonderful. Oiled the bike at noon."


def test_a_timeline_holds_the_views_that_search_has_no_room_for(garden, notes, monkeypatch):
    monkeypatch.setattr("memory_garden.discovery.pipeline._PASSAGES_SEARCHED", 2)
    for day in range(10, 16):
        notes.write(f"2022-01-{day}.md", f"I love Modern jazz on day {day}.")
    notes.write("2022-02-01.md", "I love modern kitchens.")
    garden.extract_snapshots()
    assert len(garden.ask("What do I think of modern jazz?").citations) == 6


@pytest.mark.parametrize(
    ("text", "words", "quoted"),
    [
        ("到家很晚。纸质地图最可靠，只是太占地方。明天还要早起。", "纸质地图最可靠", "纸质地图最可靠，只是太占地方。"),
        ("Home late. Got a paper map. I love it. Bed.", "I love it.", "Got a paper map. I love it."),
        ("Home late. I think that maps are best.", "I think that maps are best.", "I think that maps are best."),
        ("到家很晚。买了纸质地图。它最可靠。", "它最可靠。", "买了纸质地图。它最可靠。"),
        ("Home late. Maps are just ... better. Bed.", "Maps are just ...", "Maps are just ... better."),
    ],
)
def test_a_view_is_quoted_in_whole_sentences_with_what_it_points_to(text, words, quoted):
    span = text.index(words), text.index(words) + len(words)
    view = View(Passage(1, "N", "a.md", 1, text, "", "2020-01-01", None, "own"), Mark(span, "", "", 1))
    assert [quote.quote for quote in run_on([view], [view])] == [quoted]


def test_a_long_passage_is_found_in_whole_sentences(garden, notes):
    notes.write("2020-01-01.md", "The jazz trio began. " + "Then somebody else played for rather a long while. " * 20)
    garden.sync()
    [found] = garden.tools("host").call("search_sources", {"query": "jazz"}).results
    assert found.quote.startswith("The jazz trio") and found.quote.endswith("while.") and len(found.quote) <= 600


def test_the_terminal_rewraps_a_quote_and_shortens_its_links_while_json_keeps_it_exact(notes, cli):
    words = "I love\n[jazz](https://example.com/a/rather/long/address) at\nnight."
    notes.write("2020-01-01.md", words)
    cli.run("init", notes.root)
    assert "I love [jazz](…) at night." in cli.run("ask", "What do I think of jazz?").stdout
    assert [quote["quote"] for quote in cli.json("ask", "What do I think of jazz?")["citations"]] == [words]
