"""Revisits, what the user thinks now, and taking answers back."""

import pytest
from gardening import AGAINST_RUNNING, FOR_RUNNING, OLD_VIEWS, set_day

from memory_garden import Garden
from memory_garden.errors import BadInput, NotFound

CITY = OLD_VIEWS[0]


@pytest.fixture
def diary(notes, monkeypatch):
    set_day(monkeypatch, "2026-01-05")
    notes.write("2019-04-08.md", AGAINST_RUNNING)
    notes.write("2023-04-02.md", FOR_RUNNING)
    for month, view in enumerate(OLD_VIEWS, 1):
        notes.write(f"2018-{month:02}-06.md", view)
    return notes


def asked(garden):
    return [revisit.view.quote for revisit in garden.discover().revisits]


def city(garden):
    return next(revisit for revisit in garden.revisits() if revisit.view.quote == CITY)


def test_old_views_fill_the_free_places_and_each_is_asked_in_one_week(garden, diary, monkeypatch):
    assert garden.discover(everything=True).revisits == ()
    first = asked(garden)
    assert (len(garden.discover().candidates), len(first)) == (1, 4)
    set_day(monkeypatch, "2026-01-11")
    assert asked(garden) == first

    set_day(monkeypatch, "2026-01-12")
    assert sorted(first + asked(garden)) == sorted(OLD_VIEWS)
    set_day(monkeypatch, "2026-01-19")
    assert asked(garden) == []
    assert len(garden.discover(everything=True).revisits) == len(OLD_VIEWS)


def test_only_an_old_own_view_that_was_never_returned_to_is_asked(garden, notes, monkeypatch):
    set_day(monkeypatch, "2026-01-05")
    notes.write("2018-01-01.md", CITY)
    notes.write("2025-09-01.md", OLD_VIEWS[1])
    notes.write("2018-02-01.md", f"> {OLD_VIEWS[2]}")
    notes.write("undated.md", OLD_VIEWS[3])
    notes.write("2018-03-01.md", OLD_VIEWS[4])
    notes.write("2025-10-01.md", OLD_VIEWS[4])
    assert asked(garden) == [CITY]
    notes.delete("2018-01-01.md")
    assert asked(garden) == []


def test_a_candidate_found_later_in_the_week_takes_an_open_place(garden, diary):
    answered = garden.discover().revisits[-1]
    garden.revisit(answered.id, "still")
    diary.write("2020-02-02.md", "I hate cooking for guests.")
    diary.write("2024-02-02.md", "I love cooking for guests.")
    week = garden.discover()
    assert (len(week.candidates), len(week.revisits), week.revisits[-1].id) == (2, 3, answered.id)


def test_an_answer_is_said_in_the_garden_and_outlasts_moves_rebuilds_and_exports(garden, diary, tmp_path):
    garden.discover()
    garden.revisit(city(garden).id, "unsure", "A village suits children better.")
    garden.revisit(city(garden).id, "changed")
    diary.move("2018-01-06.md", "Old/2018-01-06.md")
    garden.extract_snapshots(rebuild=True)
    with Garden(tmp_path / "other") as other:
        other.init(diary.root)
        other.discover()  # It asks the same question later, which must not replace the answer.
        other.import_(garden.export().path)
        for each in (garden, other):
            timeline = each.timeline("raise a child")
            assert [entry.quote for entry in timeline.entries] == [CITY]
            assert [(s.date, s.answer, s.now) for s in timeline.said] == [
                ("2026-01-05", "changed", "A village suits children better.")
            ]
            assert each.source(city(each).view.id).note.path == "Old/2018-01-06.md"
            assert each.search("village suits", mode="keyword") == []

    garden.purge("Old/2018-01-06.md", erase=True)
    assert b"village suits" not in (garden.settings.home / "garden.db").read_bytes()


def test_an_answer_is_taken_back(garden, diary):
    garden.discover()
    garden.revisit(city(garden).id, "changed", "Villages.")
    assert (garden.revisit(city(garden).id, None).now, garden.timeline("raise a child").said) == (None, ())
    with pytest.raises(NotFound, match="Q0"):
        garden.revisit("Q0", "still")


def test_what_i_think_now_stays_with_a_change_its_card_and_its_timeline(garden, diary):
    (change,) = garden.discover().candidates
    garden.add_verdict(change.id, "accurate", now="Three slow runs a week are right for me.")
    verdict = garden.add_verdict(change.id, "partly_accurate")
    garden.retract_verdict(verdict.id)
    assert garden.timeline(change.topic).said == ()

    restored = garden.restore_verdict(verdict.id)
    assert (restored.kind, restored.created_at) == (verdict.kind, verdict.created_at)
    assert [said.now for said in garden.timeline(change.topic).said] == ["Three slow runs a week are right for me."]
    garden.add_verdict(change.id, "accurate")
    assert any("Three slow runs" in card.text for card in garden.memory.cards("memory"))


def test_a_no_is_listed_and_undone_after_its_note_is_gone(garden, diary):
    (change,) = garden.discover(everything=True).candidates
    garden.react(change.id, "false")
    assert [(each.topic, each.reaction) for each in garden.reactions()] == [(change.topic, "false")]
    diary.delete("2023-04-02.md")
    garden.discover(everything=True)
    garden.react(change.id, None)
    assert garden.reactions() == []


def test_a_merge_s_preview_says_what_then_happens(garden, diary):
    diary.write("2020-02-02.md", "I hate cooking for guests.")
    diary.write("2024-02-02.md", "I love cooking for guests.")
    first, second = (each.topic for each in garden.discover().candidates)
    garden.mute_topic(second)
    effects = " ".join(garden.preview_merge([first, second]))
    assert f"called “{first}” and hold 4 views" in effects and "All of it will be muted" in effects
    assert {first, second} <= {topic.name for topic in garden.topics()}

    garden.merge_topics([first, second])
    assert [(len(t.dates), t.muted) for t in garden.topics() if t.name in (first, second)] == [(4, True)]


def test_a_pair_made_by_hand_is_narrowed_checked_and_taken_back(garden, notes, cli):
    notes.write("2020-01-02.md", "Rain. " * 80 + "Another evening lost\nto that magic.")
    notes.write("2024-03-04.md", "The magic did all the work.")
    notes.write("2025-03-04.md", "> All magic is debt.")
    garden.sync()
    old, new, quoted = sorted(garden.search("magic", mode="keyword"), key=lambda found: found.date)
    for ends, words, reason in [
        ((old, new), None, "longer than 400"),
        ((old, new), "Never written", "does not hold those words"),
        ((new, quoted), None, "not the author's own"),
    ]:
        with pytest.raises(BadInput, match=reason):
            garden.pair(*(end.id for end in ends), earlier_quote=words)

    made = cli.json("pair", old.id, new.id, "--topic", "magic", "--earlier-quote", "evening lost to that")["candidate"]
    assert (made["earlier"]["quote"], made["signal"]) == ("evening lost\nto that", "proposed")
    assert [each.id for each in garden.discover().candidates] == [made["id"]]
    garden.unpair(made["id"])
    assert garden.discover().candidates == ()


def test_a_pair_made_by_hand_outranks_an_earlier_no(garden, diary):
    (found,) = garden.discover(everything=True).candidates
    garden.react(found.id, "false")
    diary.write("2022-01-01.md", "Out at six again, and glad of every mile.")
    garden.sync()
    better = garden.pair(found.earlier.id, garden.inspect("2022-01-01.md").passages[0].id)
    assert [(each.id, each.reaction) for each in garden.discover().candidates] == [(better.id, None)]
    assert garden.pair(found.earlier.id, found.later.id).reaction is None and garden.reactions() == []


def test_one_entry_fills_one_place_a_week(garden, notes, monkeypatch):
    set_day(monkeypatch, "2026-01-05")
    notes.write("2025-02-02.md", f"{AGAINST_RUNNING}\n\nI hate cooking for guests.")
    notes.write("2025-09-02.md", f"{FOR_RUNNING}\n\nI love cooking for guests.")
    (first,) = garden.discover().candidates
    garden.react(first.id, "true")
    set_day(monkeypatch, "2026-01-12")
    (second,) = garden.discover().candidates
    assert second.topic != first.topic
