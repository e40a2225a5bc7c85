import pytest
from gardening import CONTRAST
from hypothesis import given
from hypothesis import strategies as st

from memory_garden.engines.protocol import Topic, View
from memory_garden.engines.rules import RulesEngine
from memory_garden.engines.rules.marks import find_marks
from memory_garden.records import LONGEST_QUOTE, Passage
from memory_garden.text.sentences import clause_spans, sentence_spans


def view(text, date):
    return View(Passage(1, date, "n.md", 1, text, text, date, "path", "own"), find_marks(text)[0])


@pytest.mark.parametrize(
    ("text", "former", "present"),
    [
        (CONTRAST, "I used to believe that long plans make good work", "but now I think small drafts teach me more."),
        (
            "I used to hate olives. These days I eat them daily.",
            "I used to hate olives.",
            "These days I eat them daily.",
        ),
        ("下雨了。我以前以为计划越细越好，现在觉得先动手更好。", "我以前以为计划越细越好", "现在觉得先动手更好。"),
    ],
)
def test_a_self_declared_change_is_split(text, former, present):
    (mark,) = find_marks(text)
    assert (text[slice(*mark.former)], text[slice(*mark.span)]) == (former, present)


@pytest.mark.parametrize(
    "text",
    [
        "The bus used to leave at 8, but now it leaves at 9.",
        "My brother used to love opera, but now he prefers jazz.",
        "I used to take the bus, but now I walk to work.",
        "I used to think tea beats coffee, and today I still do think so.",
        "公交以前八点发车，现在改到九点了。",
        "他以前觉得跑步没用，现在天天跑。",
    ],
)
def test_changed_facts_and_other_peoples_changes_are_not_declared(text):
    assert not any(mark.declared for mark in find_marks(text))


def test_an_event_has_no_stance_and_reported_speech_is_not_own():
    assert find_marks("Bought bread and posted the parcel.") == []
    assert [mark.own for mark in find_marks("Mira says camping is a waste of money.")] == [False]


@pytest.mark.parametrize(
    ("earlier", "later", "relation"),
    [
        ("I love camping.", "I think camping is miserable.", "true_change"),
        ("I love camping.", "I don't enjoy camping.", "true_change"),
        ("I love camping.", "Camping is wonderful.", "wording_drift"),
        ("I love camping.", "I love camping because it empties my head.", "deepening"),
        ("I love camping.", "I still love camping, and I enjoy hotels too.", "parallel_stance"),
        ("In summer camping is wonderful.", "In winter camping is awful.", "contextual_stance"),
        ("I love camping.", "I hate spreadsheets.", "unrelated"),
        ("我很喜欢露营。", "我觉得露营很无聊。", "true_change"),
    ],
)
def test_pairs_are_classified(earlier, later, relation):
    ((judgement,),) = RulesEngine().judge([Topic("t", (view(earlier, "2020-01-01"), view(later, "2022-01-01")))])
    assert judgement.relation == relation


def test_first_is_compared_with_last_so_that_slow_drift_is_found():
    views = "I love camping.", "I think camping takes some planning.", "I hate camping."
    (judgements,) = RulesEngine().judge([Topic("t", tuple(view(v, f"202{i}-01-01") for i, v in enumerate(views)))])
    assert [(j.earlier.quote, j.later.quote) for j in judgements if j.relation == "true_change"] == [
        (views[0], views[2])
    ]


PIECES = [
    "I used to think ",
    "but now ",
    "I love ",
    "tea ",
    "我以前以为",
    "现在",
    "猫",
    "，",
    "。",
    ". ",
    "\n",
    "“",
    "Dr. ",
    "x" * 390,
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join))
def test_spans_lie_in_the_text_and_lose_none_of_it(text):
    for spans in (sentence_spans(text), clause_spans(text)):
        assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())
    for mark in find_marks(text):
        assert all(0 <= a < b <= min(len(text), a + LONGEST_QUOTE) for a, b in filter(None, (mark.span, mark.former)))


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Dr. Ash came. A sentence may\ncross a line end.", ["Dr. Ash came.", "A sentence may\ncross a line end."]),
        ("今天下雨\n我没出门", ["今天下雨", "我没出门"]),
        ("他说：“走吧。”我没动。", ["他说：“走吧。”", "我没动。"]),
        ("很" * 30 + "\n长。", ["很" * 30 + "\n长。"]),
    ],
)
def test_sentences(text, sentences):
    assert [text[a:b] for a, b in sentence_spans(text)] == sentences
