from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from memory_garden.engines.local.stances import clauses_of, find
from memory_garden.records import LONGEST_QUOTE

NOTHING, VIEW, FORMER, INSTEAD = (0, 0, 0), (0.9, 0, 0), (0, 0.9, 0.9), (0.9, 0, 0.9)


def found_in(text, tags):
    clauses = zip(clauses_of(text), tags, strict=False)
    return find(text, [replace(clause, view=v, former=f, declared=d) for clause, (v, f, d) in clauses])


def quotes(text, *tags):
    return [(each.former and text[slice(*each.former)], text[slice(*each.span)]) for each in found_in(text, tags)]


def test_a_chinese_view_is_cut_out_of_its_comma_chain():
    assert quotes("今天下雨，旧伞比新伞好用，晚上吃面。", NOTHING, VIEW, NOTHING) == [(None, "旧伞比新伞好用")]


def test_a_chinese_predicate_keeps_its_subject():
    assert quotes("下雨了，听雨打铁皮，是最好的休息。", NOTHING, NOTHING, VIEW) == [
        (None, "听雨打铁皮，是最好的休息。")
    ]


def test_an_english_view_is_quoted_once_as_a_whole_sentence():
    text = "Rain again. Hats are silly, said nobody today, and umbrellas are worse."
    assert quotes(text, NOTHING, VIEW, NOTHING, VIEW) == [(None, text.removeprefix("Rain again. "))]


def test_a_pronoun_brings_the_sentence_that_it_points_at():
    text = "Cold out. Bought wool socks. They are worth any price."
    assert quotes(text, NOTHING, NOTHING, VIEW) == [(None, "Bought wool socks. They are worth any price.")]


def test_a_told_change_is_split_into_its_two_views():
    text = "I used to hate fog. Then we moved. Fog is the best weather."
    assert quotes(text, FORMER, NOTHING, INSTEAD) == [("I used to hate fog.", "Fog is the best weather.")]


def test_a_former_view_or_a_question_is_no_present_view():
    assert quotes("I used to hate fog. Is fog the best weather?", FORMER, VIEW) == []


@given(
    st.lists(
        st.sampled_from(["It is so", "雾很好看", "是", ", ", "，", ". ", "。", "\n", "?", "**", "long " * 60])
    ).map("".join),
    st.lists(st.tuples(*[st.floats(0, 1)] * 3), min_size=12),
)
def test_quotes_lie_inside_the_text_within_the_limit_and_apart(text, tags):
    found = found_in(text, tags)
    for start, end in (span for each in found for span in (each.span, each.former) if span):
        assert 0 <= start < end <= min(len(text), start + LONGEST_QUOTE)
    assert all(one.span[1] <= other.span[0] for one in found for other in found if one.span < other.span)
