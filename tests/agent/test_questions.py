import random

import pytest

from memory_garden.agent.periods import split_period
from memory_garden.agent.question import understand
from memory_garden.support import clock


@pytest.mark.parametrize(
    ("text", "intent", "subject"),
    [
        ("Has my view of remote work changed?", "subject", "remote work"),
        ("What do I think of remote work?", "subject", "remote work"),
        ("Do I feel differently about C++ than I did?", "subject", "C++"),
        ("What have I thought about how often to water ferns?", "subject", "how often to water ferns"),
        ("How big a flat do I want to rent?", "subject", "How big a flat do I want to rent"),
        ("我对养花的看法变过吗？", "subject", "养花"),
        ("我怎么看养花？", "subject", "养花"),
        ("要不要搬家，我改过主意吗", "subject", "要不要搬家"),
        ("How do I feel about free time?", "subject", "free time"),
        ("Has my view of jazz changed over time?", "subject", "jazz"),
        ("我怎么评价双链笔记？", "subject", "双链笔记"),
        ("What do my jazz notes say?", "subject", "jazz"),
        ("我的跑步笔记里怎么说？", "subject", "跑步"),
        ("写日记给了我什么？", "subject", "写日记"),
        ("What have I changed my mind about?", "discovery", ""),
        ("这几年我有哪些想法变了？", "discovery", ""),
        ("When did I change the boiler?", "subject", "boiler"),
        ("我什么时候去的大理？", "subject", "去的大理"),
        ("Has my view of life changed?", "subject", "life"),
        ("When did I start to like running?", "subject", "running"),
        ("How do I feel about tea these days compared to 2019?", "subject", "tea"),
        ("我以前是怎么看熬夜的，现在呢？", "subject", "熬夜"),
        ("Is there anything I used to hate but love now?", "discovery", ""),
        ("What did I write last year?", "period", ""),
        ("thanks, that was helpful", "small_talk", ""),
        ("你好呀，今天天气不错", "small_talk", ""),
        ("Hi, has my view of tea changed?", "subject", "tea"),
        ("Thanks!", "small_talk", ""),
        ("今天好累", "hard_day", ""),
    ],
)
def test_questions_are_told_apart(text, intent, subject):
    question = understand(text)
    assert (question.intent, question.subject) == (intent, subject)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("What did I think of tea in 2019?", "2019-01-01", "2019-12-31"),
        ("What did I think of tea in Feb 2020?", "2020-02-01", "2020-02-29"),
        ("What did I think of tea on 2020-02-03?", "2020-02-03", "2020-02-03"),
        ("What have I thought of tea since 2021?", "2021-01-01", None),
        ("What have I thought of tea from 2021 on?", "2021-01-01", None),
        ("What have I thought of tea since October?", "2024-10-01", None),
        ("What did I think of tea after 2021?", "2022-01-01", None),
        ("What did I think of tea before 2021?", None, "2020-12-31"),
        ("Until 2021, what did I think of tea?", None, "2021-12-31"),
        ("What did I think of tea last year?", "2024-01-01", "2024-12-31"),
        ("What did I think of tea before last year?", None, "2023-12-31"),
        ("What did I think of tea last month?", "2025-05-01", "2025-05-31"),
        ("What did I think of tea last week?", "2025-06-02", "2025-06-08"),
        ("What did I think of tea three years ago?", "2022-01-01", "2022-12-31"),
        ("What have I thought of tea in the last two years?", "2023-06-01", None),
        ("What have I thought of tea over the last year?", "2024-06-01", None),
        ("What did I think of tea between 2018 and 2020?", "2018-01-01", "2020-12-31"),
        ("What did I think of tea from 2018 to 2020?", "2018-01-01", "2020-12-31"),
        ("Do I feel differently about tea than in 2019?", None, None),
        ("What did I think of tea in 2019, and in 2023?", None, None),
        ("2019年我怎么看喝茶？", "2019-01-01", "2019-12-31"),
        ("我在 2019 年 3 月的时候怎么看喝茶？", "2019-03-01", "2019-03-31"),
        ("2021年以来我怎么看喝茶？", "2021-01-01", None),
        ("从去年开始我怎么看喝茶？", "2024-01-01", None),
        ("2021年之前我怎么看喝茶？", None, "2020-12-31"),
        ("去年我怎么看喝茶？", "2024-01-01", "2024-12-31"),
        ("去年十一月我怎么看喝茶？", "2024-11-01", "2024-11-30"),
        ("三年前我怎么看喝茶？", "2022-01-01", "2022-12-31"),
        ("最近两年我怎么看喝茶？", "2023-06-01", None),
        ("2018到2020年我怎么看喝茶？", "2018-01-01", "2020-12-31"),
        ("和2019年比，我对喝茶的看法变了吗？", None, None),
    ],
)
def test_a_period_is_read_and_is_no_part_of_the_subject(monkeypatch, text, first, last):
    monkeypatch.setattr(clock, "today", lambda: "2025-06-11")
    question = understand(text)
    assert (question.subject, question.period) == ("tea" if text.isascii() else "喝茶", (first, last))


@pytest.mark.parametrize("subject", ["Windows 2000", "April", "the book 1984", "marching bands", "my opinion on May"])
def test_a_name_is_not_taken_for_a_period(subject):
    text = f"What do I think of {subject}?"
    assert split_period(text) == (text, (None, None))


def test_any_mix_of_words_about_time_gives_a_period_in_order():
    words = "in since before between and to last year month ago 2019 2024-02-31 2020-00 99 0 May 年 月 13 日 前 到 去年 最近"
    chance = random.Random(3)
    for _ in range(500):
        text = chance.choice(" ,")[:1].strip(",").join(chance.choices(words.split(), k=chance.randint(1, 6)))
        first, last = understand(text).period
        assert (first or "") <= (last or "9999"), text
