from dataclasses import replace

import pytest

from memory_garden import Garden
from memory_garden.engines.local import LocalEngine
from memory_garden.engines.protocol import Topic, View
from memory_garden.evaluation import agent
from memory_garden.records import CHANGES, Passage
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import digest

pytestmark = pytest.mark.models

VAULT = {
    "2020-01-05": "Fixed the gate. Sailing is a miserable hobby, all cold and waiting.",
    "2020-03-09": "Every kitchen needs a good pair of scales. Bought flour.",
    "2020-06-14": "下午去了趟邮局，我觉得养金鱼又麻烦又没意思。",
    "2021-02-02": "The bus was late, so I walked to the dentist.",
    "2021-08-21": "Marta says that opera is a waste of money.",
    "2022-04-11": "I used to think crosswords were a waste of time, but now I think they are the best way to start a day.",
    "2023-05-30": "Sailing is the most wonderful hobby there is. Home by six.",
    "2023-09-17": "Kitchen scales are essential, and no cook should be without them.",
    "2024-01-08": "今天降温了。养金鱼其实特别有意思，一点也不麻烦，晚上吃了饺子。",
}


class Memo(dict):
    pairs = 0

    def get(self, keys):
        return {key: self[key] for key in keys if key in self}

    def put(self, entries):
        entries = list(entries)
        self.update({key: value for key, value, _ in entries})
        self.pairs += sum(len(sources) == 2 for _, _, sources in entries)


@pytest.fixture
def memo():
    return Memo()


@pytest.fixture
def engine(models, memo):
    return LocalEngine(models, memo, Reporter(), 200)


@pytest.fixture(scope="module")
def views(models):
    passages = [
        Passage(n, day, f"{day}.md", 1, text, digest(text), day, "path", "own")
        for n, (day, text) in enumerate(VAULT.items())
    ]
    extracted = LocalEngine(models, Memo(), Reporter(), 200).extract([[passage] for passage in passages])
    return [View(passage, mark) for passage, marks in zip(passages, extracted, strict=True) for mark in marks]


def changes(engine, topics):
    judgements = (judgement for topic in engine.judge(topics) for judgement in topic)
    return {
        (j.earlier.date, j.later.date) for j in judgements if j.relation in CHANGES and j.confidence >= engine.threshold
    }


def test_views_are_quoted_without_the_events_around_them(views):
    quotes = {view.date: view.quote for view in views}
    assert quotes["2020-01-05"] == "Sailing is a miserable hobby, all cold and waiting."
    assert quotes["2024-01-08"].startswith("养金鱼其实特别有意思") and "饺子" not in quotes["2024-01-08"]
    assert not {"2021-02-02", "2021-08-21"} & quotes.keys()


def test_changes_are_found_in_both_languages_and_a_steady_view_is_not_one(engine, views):
    topics = engine.group(views)
    assert changes(engine, topics) == {
        ("2020-01-05", "2023-05-30"),
        ("2020-06-14", "2024-01-08"),
        ("2022-04-11", "2022-04-11"),
    }
    assert all(word in " ".join(topic.name.lower() for topic in topics) for word in ("sailing", "金鱼", "crosswords"))


def test_a_question_matches_only_its_subject(engine, views):
    def matched(question):
        return [s.date for s, chance in zip(views, engine.match(question, views), strict=True) if chance >= 0.5]

    assert matched("Have I changed my mind about sailing?") == ["2020-01-05", "2023-05-30"]
    assert matched("金鱼") == ["2020-06-14", "2024-01-08"]
    assert matched("Has my view of nuclear power changed?") == []


def test_a_change_answers_only_a_question_on_its_own_subject(engine, views):
    sailing = tuple(s for s in views if "Sailing" in s.quote)

    def answers(subject):
        return changes(engine, [Topic(subject, sailing, matches=engine.match(subject, sailing))])

    assert answers("sailing") == {("2020-01-05", "2023-05-30")}
    assert answers("kitchen scales") == set()


def test_another_engines_views_are_judged_too(engine, views):
    bare = [replace(s, mark=replace(s.mark, features=b"")) for s in views if "scales" in s.quote]
    [[judgement]] = engine.judge([Topic("scales", tuple(bare))])
    assert judgement.relation in ("wording_drift", "deepening")


def test_agreement_has_a_sign(engine):
    texts = ["Fog is lovely weather.", "I can't stand fog.", "The invoice is due on Monday."]
    agrees, opposes, unrelated = engine.agreement("I love foggy days.", texts)
    assert agrees > 0.4
    assert opposes < -0.4
    assert abs(unrelated) < 0.1


def test_the_budget_bounds_the_pairs_that_are_judged(models, memo, views):
    LocalEngine(models, memo, Reporter(), 1).group(views)
    assert memo.pairs == 1


def test_a_second_run_needs_no_model(models, engine, memo, views):
    first = changes(engine, engine.group(views))

    class OnlyVersions:
        cache = models.cache

    again = LocalEngine(OnlyVersions(), memo, Reporter(), 200)
    assert changes(again, again.group(views)) == first


def test_an_empty_vault_has_no_topics(engine):
    assert (engine.extract([]), engine.group([]), engine.judge([])) == ([], [], [])


def test_a_later_run_in_the_same_process_judges_no_further_pairs(models, memo, views):
    engine = LocalEngine(models, memo, Reporter(), 1)
    engine.group(views)
    engine.group(views)
    assert memo.pairs == 1


def test_a_topic_is_named_after_what_its_views_only_point_at(engine):
    texts = {
        "2020-05-01": "同事拉我去学书法，成天磨墨写大字纯属浪费时间。",
        "2024-05-01": "晚上上了书法课，拿毛笔临帖是最值得花时间的事。",
    }
    passages = [Passage(n, d, f"{d}.md", 1, t, digest(t), d, "path", "own") for n, (d, t) in enumerate(texts.items())]
    found = [
        View(p, s)
        for p, marks in zip(passages, engine.extract([[passage] for passage in passages]), strict=True)
        for s in marks
    ]
    [topic] = engine.group(found)
    assert "书法" in topic.name


@pytest.mark.parametrize(
    ("before", "view", "after"),
    [
        ("Bus was late again. ", "I hate tea.", " Bought bread and two lemons."),
        ("Fixed the bike and called the bank. ", "Never lend a book you want back.", " Pasta, then bed."),
        ("早上去交了电费，", "借出去的书就别指望还", "，下午修了自行车。"),
    ],
)
def test_a_view_is_found_among_the_days_events(engine, before, view, after):
    text = before + view + after
    [marks] = engine.extract([[Passage(1, "N", "a.md", 1, text, digest(text), "2020-01-01", "path", "own")]])
    assert [view in text[slice(*mark.span)] for mark in marks] == [True]


def test_a_second_look_tells_an_answer_from_its_neighbour(engine, views):
    sailing, scales = (next(view for view in views if word in view.quote) for word in ("Sailing", "scales"))
    read = engine.reconsider("How have I felt about boats?", {sailing: 0.3, scales: 0.3}, (), 2)
    assert read[sailing] > 0.3 > read[scales]
    assert {view.quote for view in read} == {sailing.quote, scales.quote, "Fixed the gate.", "Bought flour."}


def test_a_second_look_is_bounded_and_is_not_repeated(engine, memo, views):
    for _ in range(2):
        read = engine.reconsider("cooking", dict.fromkeys(views, 0.3), (), 3)
        assert len({view.passage.id for view in read}) == len(memo) == 3


def test_a_change_is_declared_only_for_the_subject_that_was_asked_about(engine, views):
    told = {view: 0.3 for view in views if "crosswords" in view.passage.text}
    on, off = (
        max(v.mark.declared for v in engine.reconsider(q, told, (), 1)) for q in ("crosswords", "life insurance")
    )
    assert on > 0.5 > 0.1 > off


@pytest.mark.parametrize(
    "other", ["According to Bev, remote work is terrible.", "Many people think remote work is terrible."]
)
def test_someone_elses_view_is_no_end_of_a_told_change(engine, other):
    text = f"{other} Now I have come to love remote work."
    passage = Passage(1, "N", "a.md", 1, text, digest(text), "2020-01-01", "path", "own")
    found = [View(passage, mark) for mark in engine.extract([[passage]])[0]]
    views = [*found, *engine.reconsider("remote work", dict.fromkeys(found, 0.5), (), 1)]
    assert found and not any("terrible" in view.evidence.quote for view in views if view.mark.strength)


@pytest.fixture
def local_garden(models, model_cache, notes, tmp_path):
    def plant(texts):
        for day, text in texts.items():
            notes.write(f"{day}.md", text)
        garden.init(notes.root)
        return garden

    with Garden(tmp_path / "local", engine="local", models_dir=model_cache) as garden:
        yield plant


def test_an_answer_quotes_a_view_with_its_context_but_not_the_days_events(local_garden):
    context = "We moved the whole team to open-plan desks last spring. That layout is a disaster for concentration."
    garden = local_garden({**VAULT, "2021-05-05": f"{context} Later I bought two lemons."})
    answer = garden.ask("What do I think of open-plan offices?")
    assert [quote.quote for quote in answer.citations if not quote.relation] == [context]


@pytest.mark.parametrize("question", ["What do I think of nuclear power?", "我怎么看商业保险？"])
def test_a_subject_that_was_never_written_about_gets_no_quotes(local_garden, question):
    answer = local_garden(VAULT).ask(question)
    assert (answer.answer_type, answer.citations) == ("insufficient_evidence", ())


def test_a_period_has_its_own_places_read(local_garden):
    days = {f"2022-03-{day:02}": f"Sailing is wonderful, and day {day} on the water proved it." for day in range(1, 29)}
    oblique = "Came back green from the boat trip and swore off sailing for good."
    garden = local_garden({**days, "2019-06-01": f"Paid the gas bill and rang the bank about the card.\n\n{oblique}"})
    answer = garden.ask("What did I think of sailing in 2019?")
    assert [quote.quote for quote in answer.citations] == [oblique]


def test_the_offline_agent_passes_every_adversarial_case(models, model_cache):
    figures = agent.evaluate(Garden(engine="local", models_dir=model_cache))
    assert (figures["engine"], figures["full_agent_misses"]) == ("local", [])


def test_grouping_stops_when_the_time_is_up_and_the_next_run_goes_on(engine, memo, views, monkeypatch):
    monkeypatch.setattr("memory_garden.engines.local.readings._SAVED_TOGETHER", 1)
    for judged in (1, 2):
        with pytest.raises(TimeoutError):
            engine.group(views, until=0)
        assert memo.pairs == judged
    assert len(changes(engine, engine.group(views))) == 3


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "For years I dismissed audiobooks as cheating. How wrong I was. They are the best part of my week.",
            "audiobooks",
        ),
        ("以前总觉得露营是花钱找罪受，去过两回才发现，真是再好不过的休息。", "露营"),
    ],
)
def test_a_told_change_is_named_after_the_thing_that_it_judges(engine, text, name):
    passage = Passage(1, "N", "a.md", 1, text, digest(text), "2020-01-01", "path", "own")
    [marks] = engine.extract([[passage]])
    assert [topic.name for topic in engine.group([View(passage, mark) for mark in marks])] == [name]
