"""From tags to quotes. The tags are given, so these need no model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_garden.engines.local.calibration import Calibration, Logistic
from memory_garden.engines.local.marking import views_in
from memory_garden.engines.local.statements import statements_of, wording
from memory_garden.engines.local.tagging import TaggedStatement
from memory_garden.models.local.catalogue import TAGS
from memory_garden.models.local.heads import Tagged, likeliest_name
from memory_garden.records import LONGEST_QUOTE, Passage

BY_THE_NEW_TAG = Calibration(*[Logistic(0, {"new": 1})] * 7)


def marks(paragraphs, *tags, past=()):
    """Each of `tags` names the tags of one statement. Gives (old, new) for a told change and the quote for a view."""
    section = [Passage(n, "N", "a.md", 1, text, "", "2020-01-01", None, "own") for n, text in enumerate(paragraphs)]
    cut = [(n, each) for n, text in enumerate(paragraphs) for each in statements_of(text)]
    statements = [
        TaggedStatement(
            n, *each, wording(paragraphs[n], each.span),
            Tagged({tag: 3 if tag in on.split() else -5 for tag in TAGS}, past or [0] * len(each.clauses)),
        )
        for (n, each), on in zip(cut, tags, strict=True)
    ]  # fmt: skip

    def shown(index, mark):
        new = paragraphs[index][slice(*mark.span)]
        return (
            (mark.former and paragraphs[index + mark.former_passage][slice(*mark.former)], new)
            if mark.declared
            else new
        )

    return [shown(found.passage, found.mark) for found in views_in(section, statements, BY_THE_NEW_TAG)]


def test_a_told_change_may_run_over_two_paragraphs():
    paragraphs = ["Maps were for tourists, I said. We set off.", "Boy was I wrong. A paper map is worth its weight."]
    assert marks(paragraphs, "old told", "", "told", "new told view") == [
        ("Maps were for tourists, I said.", "Boy was I wrong. A paper map is worth its weight.")
    ]


def test_one_sentence_is_cut_into_its_old_and_its_new_part():
    text = "以前嫌地图累赘，出门从来不带，现在离了它不敢上山。"
    assert marks([text], "old new told", past=[3, 2, -3]) == [("以前嫌地图累赘，出门从来不带", "现在离了它不敢上山。")]
    assert marks(["I love maps now, having scorned them for years."], "old new told", past=[-3, 3]) == [
        ("having scorned them for years.", "I love maps now")
    ]


def test_a_change_told_at_length_is_one_change():
    found = marks(
        ["I came round to maps.", "They never run out of battery on a hill far from any road."],
        "new told",
        "new told view",
    )
    assert [isinstance(each, tuple) for each in found] == [True, False]


def test_a_view_that_points_back_is_quoted_with_what_it_points_at():
    assert marks(["Rain all day. Tried the paper map. It is the better tool."], "", "", "view") == [
        "Tried the paper map. It is the better tool."
    ]


def test_tables_link_targets_and_template_tags_are_not_read():
    assert not any(map(statements_of, ["| a view | of mine |", "[1]: https://example.com", '{{<img src="a.png">}}']))
    text = "I like [maps, old ones. Really](https://example.com/a.b) best."
    assert [wording(text, each.span) for each in statements_of(text)] == ["I like maps, old ones. Really best."]


@given(
    st.lists(
        st.sampled_from(["word ", "字", "，", ", ", "。", ". ", "\n", "[a](b)", "x" * 150, "长" * 60]), max_size=40
    )
)
def test_statements_are_in_order_and_short_enough_to_quote(pieces):
    text = "".join(pieces)
    spans = [statement.span for statement in statements_of(text)]
    assert all(0 <= start < end <= min(len(text), start + LONGEST_QUOTE) for start, end in spans)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("According to Ines, a paper map is the only honest guide.", False),
        ("He insists that a paper map is the only honest guide.", False),
        ("照老周的说法，纸质地图才是最可靠的向导。", False),
        ("Many people think that a paper map is the only honest guide.", False),
        ("很多人都认为纸质地图才是最可靠的向导。", False),
        ("She says that maps are clutter, and I think they are a joy.", True),
        ("According to my own experience, a paper map is the only honest guide.", True),
        ("用我的话说，纸质地图才是最可靠的向导。", True),
    ],
)
def test_a_view_that_is_put_in_anothers_mouth_is_not_marked(text, own):
    assert bool(marks([text], "view")) == own


def test_a_new_view_that_breaks_off_is_quoted_to_its_end():
    first, second = "后来我才明白" + "地图比手机可靠得多" * 5 + "，", "它不用充电也不怕没有信号" * 4 + "。"
    assert marks([first + second], "new told", "") == [(None, first + second)]


def test_a_plain_liking_is_a_view_even_where_the_tagger_sees_only_events():
    found = marks(["I hate tea. Bought bread.", "我讨厌喝茶。买了面包。"], "", "", "", "")
    assert found == ["I hate tea.", "我讨厌喝茶。"]


def test_a_quote_does_not_end_in_the_mark_that_opens_the_next_sentences_bold():
    assert marks(["纸质地图才是最可靠的向导。**出门一定要带**，别嫌重。"], "view", "") == ["纸质地图才是最可靠的向导。"]


@pytest.mark.parametrize(
    ("pieces", "first", "last", "name"),
    [
        (["\n", " I", " like", " paper", " map", "s", ".", "\n"], 3, 5, "paper maps"),
        (["\n", " I", " like", " paper", " map", "s", ".", "\n"], 3, 4, "paper"),  # Never half a word.
        (["\n", " 纸质", "地图", ",", "很", "好", "\n"], 1, 2, "纸质地图"),
        (["\n", " 用", "Node", ".", "js", "写", "\n"], 2, 4, "Node.js"),
        (["\n", "!", "\n"], 1, 1, ""),
    ],
)
def test_a_name_is_a_stretch_of_whole_words(pieces, first, last, name):
    places = np.arange(len(pieces), dtype=np.float32)
    begins, ends = -5 * np.abs(places - first), -5 * np.abs(places - last + 0.1)
    assert likeliest_name(pieces, begins, ends) == name
