import math

import pytest
from gardening import AGAINST_RUNNING, CONTRAST, FOR_RUNNING

from memory_garden import GardenError
from memory_garden.support import clock

SUBJECTS = ["camping", "jazz", "chess", "olives", "opera", "skiing", "poetry"]


@pytest.fixture
def running(garden, notes):
    notes.write("2020-03-01.md", f"Rain all day.\n\n{AGAINST_RUNNING}")
    notes.write("2023-05-01.md", FOR_RUNNING)
    return everything(garden)[0]


@pytest.fixture
def many(notes):
    notes.write("2020-01-01.md", "\n\n".join(f"I hate {subject}." for subject in SUBJECTS))
    for day, subject in enumerate(SUBJECTS, 1):
        notes.write(f"2023-01-0{day}.md", f"I love {subject}.")


@pytest.fixture
def on(monkeypatch):
    return lambda day: monkeypatch.setattr(clock, "now", lambda: f"{day}T12:00:00+00:00")


def everything(garden):
    return garden.discover(everything=True).candidates


def topics(discovery):
    return [candidate.topic for candidate in discovery.candidates]


def test_a_candidate_is_two_exact_dated_quotes(running):
    assert (running.kind, running.signal) == ("true_change", "snapshot_pair")
    ends = [(end.path, end.line, end.date, end.quote) for end in (running.earlier, running.later)]
    assert ends == [
        ("2020-03-01.md", 3, "2020-03-01", AGAINST_RUNNING),
        ("2023-05-01.md", 1, "2023-05-01", FOR_RUNNING),
    ]
    assert list(running.score_parts) == ["confidence", "importance", "novelty", "reaction"]
    assert running.score == pytest.approx(math.prod(running.score_parts.values()), abs=1e-3)


def test_a_self_declared_change_stands_alone(garden, notes):
    notes.write("2023-05-04.md", CONTRAST)
    (candidate,) = everything(garden)
    assert (candidate.signal, candidate.earlier.id) == ("explicit_contrast", candidate.later.id)


@pytest.mark.parametrize(
    ("path", "text"),
    [("2023-05-01.md", f"> {FOR_RUNNING}"), ("2023-05-01.md", f"**AI:** {FOR_RUNNING}"), ("Undated.md", FOR_RUNNING)],
)
def test_only_own_dated_words_can_be_an_end(garden, notes, path, text):
    notes.write("2020-03-01.md", AGAINST_RUNNING)
    notes.write(path, text)
    assert everything(garden) == ()


def test_one_candidate_a_topic(garden, notes, running):
    notes.write("2024-05-01.md", "I love running, morning after morning.")
    assert len(everything(garden)) == 1


def test_a_deleted_note_is_never_quoted_even_before_the_next_analysis(garden, notes, running):
    notes.delete("2023-05-01.md")
    garden.sync()
    stale = garden.discover(everything=True, wait=False)
    assert (stale.pending, stale.candidates, everything(garden)) == (True, (), ())


def test_extraction_is_incremental_until_rebuilt(garden, notes, running):
    notes.write("2024-01-01.md", "I love marmalade.")
    assert [garden.extract_snapshots().extracted for _ in range(2)] == [1, 0]
    rebuilt = garden.extract_snapshots(rebuild=True)
    assert (rebuilt.extracted, rebuilt.snapshots) == (3, 3)


def test_an_empty_result_says_why(garden, notes):
    notes.write("Loose.md", FOR_RUNNING)
    assert "1 of them have no date" in garden.discover().why_empty


def test_a_week_offers_five_and_repeats_them(garden, many, on):
    on("2030-01-07")
    assert len(everything(garden)) == 7
    first = topics(garden.discover())
    assert len(first) == 5
    on("2030-01-13")
    assert topics(garden.discover()) == first
    on("2030-01-14")
    assert sorted(first + topics(garden.discover())[:2]) == sorted(SUBJECTS)


def test_denying_does_not_refill_the_week(garden, many):
    garden.configure({"weekly_limit": 3})
    shown = garden.discover().candidates
    garden.react(shown[0].id, "false")
    assert topics(garden.discover()) == [candidate.topic for candidate in shown[1:]]
    assert garden.discover(answered=True).candidates[0].reaction == "false"


def test_showing_lowers_novelty_but_listing_all_does_not(garden, running):
    assert everything(garden)[0].score_parts["novelty"] == 1
    garden.discover()
    assert everything(garden)[0].score_parts["novelty"] < 1


def test_reactions_move_the_rank_and_can_be_undone(garden, many):
    before = everything(garden)
    garden.react(before[0].id, "boring")
    garden.react(before[-1].id, "true")
    after = everything(garden)
    assert (after[0].id, after[-1].id) == (before[-1].id, before[0].id)
    garden.react(before[0].id, None)
    garden.react(before[-1].id, None)
    assert everything(garden) == before


def test_weeks_count_what_was_marked_true(garden, many):
    garden.react(garden.discover().candidates[0].id, "true")
    assert [(week.shown, week.true) for week in garden.weeks()] == [(5, 1)]


@pytest.mark.parametrize("kind", ["not_a_change", "not_my_view", "insufficient_evidence"])
def test_a_denial_outlives_moves_edits_and_rebuilds_until_retracted(garden, notes, running, kind):
    verdict = garden.add_verdict(running.id, kind, "only a mood")
    notes.move("2023-05-01.md", "old/2023-05-01.md")
    garden.sync()
    notes.write("old/2023-05-01.md", "Bought bread.\n\nI really love running in the morning.")
    notes.write("2024-05-01.md", "I love running, morning after morning.")
    garden.extract_snapshots(rebuild=True)
    assert everything(garden) == ()
    assert [(each.note, each.later.quote) for each in garden.verdicts()] == [("only a mood", FOR_RUNNING)]
    garden.retract_verdict(verdict.id)
    assert (len(everything(garden)), garden.verdicts()) == (1, [])


def test_new_writing_can_reopen_a_denied_topic(garden, notes, running, on):
    on("2030-01-01")
    garden.add_verdict(running.id, "not_a_change")
    notes.write("2030-06-01.md", "I love running, morning after morning.")
    assert everything(garden)[0].later.date == "2030-06-01"


def test_a_confirmed_change_is_closed_and_a_later_verdict_replaces_it(garden, running):
    garden.add_verdict(running.id, "accurate")
    assert everything(garden) == ()
    garden.add_verdict(running.id, "undecided")
    assert ([each.kind for each in garden.verdicts()], everything(garden)[0].verdict) == (["undecided"], "undecided")


def test_unknown_ids_and_kinds_are_refused(garden, running):
    with pytest.raises(GardenError, match="no candidate"):
        garden.react("C00000000", "true")
    with pytest.raises(GardenError, match="not_a_change"):
        garden.add_verdict(running.id, "wrong")
    with pytest.raises(GardenError, match="no verdict"):
        garden.retract_verdict("V1")


def test_a_denial_holds_when_one_of_its_ends_is_deleted(garden, notes, running):
    notes.write("2021-03-01.md", AGAINST_RUNNING.replace("good", "fine"))
    garden.add_verdict(running.id, "not_a_change")
    notes.delete("2020-03-01.md")
    assert everything(garden) == ()


def test_a_verdict_that_a_view_held_confirms_no_change(garden, notes):
    notes.write("2017-01-01.md", "I love jazz.")
    notes.write("2019-06-01.md", "I enjoy jazz.")
    verdict = garden.add_verdict(garden.ask("Has my view of jazz changed?").id, "accurate")
    notes.write("2021-01-01.md", "I hate jazz.")
    assert (verdict.claim, everything(garden)[0].verdict, garden.memory.cards()) == ("no_change", None, [])


def reworded(garden, notes):
    notes.write("2023-05-01.md", "I really love running in the morning.")
    return garden.discover(answered=True).candidates[0]


@pytest.mark.parametrize("reaction", [None, "true"])
def test_a_reaction_can_be_undone_or_changed_after_an_edit(garden, notes, running, reaction):
    garden.react(garden.discover().candidates[0].id, "false")
    edited = reworded(garden, notes)
    assert edited.id != running.id
    garden.react(edited.id, reaction)
    assert [candidate.reaction for candidate in everything(garden)] == [reaction]


def test_a_reaction_can_be_undone_through_another_pair_of_its_topic(garden, notes):
    notes.write("2020-03-01.md", "I hate jazz.")
    notes.write("2023-05-01.md", "I love jazz.")
    garden.react(everything(garden)[0].id, "boring")
    notes.write("2021-01-01.md", "I love jazz!")
    (other,) = everything(garden)
    assert (other.later.date, other.reaction) == ("2021-01-01", "boring")
    garden.react(other.id, None)
    assert everything(garden)[0].reaction is None


def test_a_verdict_replaces_the_one_given_before_an_edit(garden, notes, running):
    garden.add_verdict(garden.discover().candidates[0].id, "not_a_change")
    garden.add_verdict(reworded(garden, notes).id, "undecided")
    assert ([each.kind for each in garden.verdicts()], len(everything(garden))) == (["undecided"], 1)


def test_a_verdict_leaves_those_on_neighbouring_sentences(garden, many):
    for candidate in everything(garden):
        garden.add_verdict(candidate.id, "undecided")
    assert len(garden.verdicts()) == len(SUBJECTS)


def test_a_verdict_overrules_the_reaction_that_it_contradicts(garden, running):
    garden.react(garden.discover().candidates[0].id, "false")
    garden.add_verdict(running.id, "accurate")
    assert garden.timeline(running.topic).change.verdict == "accurate"
    garden.react(running.id, "true")
    garden.add_verdict(running.id, "not_a_change")
    assert [week.true for week in garden.weeks()] == [0]
