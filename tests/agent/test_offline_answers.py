import pytest

from memory_garden import GardenError


def test_a_traced_change_has_all_its_parts(demo):
    answer = demo.ask("Has my view of running changed?")
    assert (answer.answer_type, answer.engine, answer.stop_reason) == ("traced_change", "rules", "answered")
    assert answer.earlier.date < answer.later.date
    assert answer.later.role == "latest_memory_candidate"
    assert {event.relation for event in answer.interval_events} == {"within_interval"}
    assert "2025-03-16" in [quote.date for quote in answer.support]
    assert "still hold" in answer.question_to_user
    assert answer.offers_verdict
    for quote in answer.citations:
        assert quote.quote in (demo.vault / quote.path).read_text(encoding="utf-8").split("\n")[quote.line - 1]


def test_the_answer_follows_the_language_of_the_question(demo):
    answer = demo.ask("我对独处的看法变过吗？")
    assert "还认同吗" in answer.question_to_user
    assert [quote.date for quote in answer.counter_evidence] == ["2024-02-09"]


@pytest.mark.parametrize(
    ("question", "answer_type", "offers_verdict"),
    [
        ("Do I still like handwritten letters?", "no_change", True),
        ("Have I changed my mind about opera?", "insufficient_evidence", False),
        ("When did I plant potatoes?", "lookup", False),
        ("When did I visit Lisbon?", "insufficient_evidence", False),
        ("What changed?", "discovery", False),
        ("hello", "conversation", False),
        ("I had an awful day.", "conversation", False),
    ],
)
def test_verdicts_are_offered_only_after_a_conclusion(demo, question, answer_type, offers_verdict):
    answer = demo.ask(question)
    assert (answer.answer_type, answer.offers_verdict) == (answer_type, offers_verdict)
    if not offers_verdict:
        with pytest.raises(GardenError, match="no conclusion"):
            demo.add_verdict(answer.id, "accurate")


def test_a_denied_answer_is_not_given_again_nor_discovered(demo):
    demo.add_verdict(demo.ask("Has my view of running changed?").id, "not_a_change")
    assert demo.ask("Do I feel differently about running?").answer_type == "no_change"
    assert "running" not in [candidate.topic for candidate in demo.discover(everything=True).candidates]


def test_a_conversation_is_kept_and_followed(demo):
    first = demo.ask("Has my view of running changed?")
    why = demo.ask("Why?", conversation=first.conversation)
    other = demo.ask("What about working from home?", conversation=first.conversation)
    assert (why.later, "not why" in why.reply) == (first.later, True)
    assert other.later.date == "2024-05-05"
    assert demo.turns(first.conversation) == [first, why, other]
    assert [(each.title, each.turns) for each in demo.conversations()] == [(first.question, 3)]


def test_asking_extracts_only_what_the_question_needs(demo):
    demo.ask("Has my view of running changed?")
    assert 0 < demo.status().snapshots < demo.extract_snapshots().snapshots


def test_the_assistant_can_be_renamed(demo):
    assert "知微" in demo.ask("你好").reply
    demo.configure({"assistant_name": "Fern"})
    assert "Fern" in demo.ask("hi").reply


def test_the_oldest_view_counts_however_many_follow(garden, notes):
    notes.write("2019-01-01.md", "I hate jazz.")
    for day in range(10, 28):
        notes.write(f"2022-01-{day}.md", "I love jazz.")
    assert garden.ask("Has my view of jazz changed?").earlier.date == "2019-01-01"


def test_a_verdicts_quotes_are_cited_only_as_they_stand_today(garden, notes):
    notes.write("2019-01-01.md", "I hate jazz.")
    notes.write("2022-01-01.md", "I love jazz.\n\nOiled the gate.")
    garden.add_verdict(garden.ask("Has my view of jazz changed?").id, "accurate")
    notes.write("2022-01-01.md", "Oiled the gate.")
    notes.write("Secret.md", "#private\n\nI love jazz.")
    garden.sync()
    assert garden.tools("test").call("get_user_verdicts", {"topic": "ja\0 jazz"}).verdicts == []
    assert garden.memory.recall("jazz").cards
    assert "love" not in str(garden.memory.for_agent("test", sync=garden.sync).recall("jazz"))


@pytest.mark.parametrize(
    ("question", "months"),
    [
        ("What did I write in March 2022?", {"2022-03"}),
        ("What did I think about running in 2019?", {"2019-04"}),
        ("2020年4月我都写了些什么？", {"2020-04"}),
    ],
)
def test_a_lookup_keeps_to_the_period_that_it_names(demo, question, months):
    assert {quote.date[:7] for quote in demo.ask(question).citations} == months


def test_an_objection_is_not_searched_for(demo):
    first = demo.ask("Has my view of running changed?")
    assert (
        demo.ask("What happened in between?", conversation=first.conversation).interval_events == first.interval_events
    )
    assert "verdict" in demo.ask("No, that's wrong", conversation=first.conversation).reply


@pytest.mark.parametrize("reply", ["yes", "Yes, it still holds.", "Not any more", "是的", "对，还认同", "不了"])
def test_a_reply_to_our_own_question_is_not_searched_for_and_keeps_the_subject(demo, reply):
    first = demo.ask("Has my view of running changed?")
    assert demo.ask(reply, conversation=first.conversation).answer_type == "conversation"
    assert demo.ask("Why?", conversation=first.conversation).later == first.later


@pytest.mark.parametrize(
    ("question", "choice", "topic"),
    [
        ("What changed?", "the first one", "detailed plan"),
        ("What changed?", "第三个", "running"),
        ("What changed?", "running", "running"),
        ("Has my view of telework changed?", "Yes, working from home", "working from home"),
    ],
)
def test_a_subject_that_we_asked_for_is_traced(demo, question, choice, topic):
    answer = demo.ask(choice, conversation=demo.ask(question).conversation)
    assert (answer.answer_type, answer.topic) == ("traced_change", topic)


def test_a_chat_outlives_a_bad_line_and_takes_a_verdict(cli):
    cli.json("init", "--demo")
    done = cli.run("chat", input=f"{'x' * 20_001}\nHas my view of running changed?\nyes\nNot a change\n")
    assert (done.returncode, "20,000" in done.stderr) == (0, True)
    assert [verdict["kind"] for verdict in cli.json("verdict", "list")["verdicts"]] == ["not_a_change"]
