import pytest

from memory_garden import GardenError


def names(garden):
    return [candidate.topic for candidate in garden.discover(everything=True).candidates]


def test_a_timeline_marks_sides_the_turn_events_and_counter_evidence(demo):
    demo.topics()
    timeline = demo.timeline("独处")
    assert [entry.date for entry in timeline.entries] == ["2019-09-07", "2023-06-17", "2024-02-09"]
    assert (timeline.sides, timeline.turning_point) == ((-1, 1, -1), 1)
    assert [quote.date for quote in timeline.counter_evidence] == ["2024-02-09"]
    assert "2021-05-12" in [event.date for event in demo.timeline("running").interval_events]


def test_sides_spread_from_the_two_ends_and_a_relapse_is_counter_evidence(garden, notes):
    for year, view in enumerate(
        ["I hate jazz.", "Jazz is awful.", "I love jazz.", "Jazz is wonderful.", "Jazz is boring."], 2019
    ):
        notes.write(f"{year}-01-01.md", view)
    timeline = garden.timeline("jazz")
    assert (timeline.sides, timeline.turning_point) == ((-1, -1, 1, 1, -1), 2)
    assert [quote.quote for quote in timeline.counter_evidence] == ["Jazz is boring."]


def test_a_timeline_needs_no_full_analysis(demo):
    assert demo.timeline("working from home").change.later.date == "2024-05-05"
    assert demo.timeline("opera").entries == ()


def test_silence_is_shown_as_silence_and_never_as_a_change(garden, notes):
    for month in range(1, 6):
        notes.write(f"2019-0{month}-01.md", f"I love pottery, week {month}.")
    notes.write("2023-01-01.md", "Fixed the gate.")
    assert names(garden) == []
    timeline = garden.timeline("pottery")
    assert (timeline.silent_since, timeline.turning_point) == ("2019-05-01", None)


def test_names_and_mutes_survive_a_rebuild(demo):
    demo.topics()
    demo.rename_topic("running", "Morning miles")
    demo.mute_topic("独处")
    demo.extract_snapshots(rebuild=True)
    assert "Morning miles" in names(demo)
    assert "独处" not in names(demo)
    demo.mute_topic("独处", muted=False)
    assert "独处" in names(demo)


def test_merged_topics_share_one_timeline_after_a_rebuild(demo):
    demo.topics()
    demo.merge_topics(["独处", "做饭"], "在家")
    demo.extract_snapshots(rebuild=True)
    assert names(demo).count("在家") == 1
    assert len(demo.timeline("在家").entries) == 4
    demo.unmerge_topic("在家")
    assert {"独处", "做饭"} <= set(names(demo))


def test_an_unknown_topic_is_named(demo):
    with pytest.raises(GardenError, match="'opera'"):
        demo.mute_topic("opera")


def test_a_self_declared_change_is_quoted_whole_beside_an_older_note_and_halved_alone(demo):
    demo.topics()
    assert demo.timeline("detailed plan").change.later.quote.startswith("I used to believe")
    alone = demo.timeline("网课")
    assert [entry.quote[:4] for entry in alone.entries] == ["我以前以", "现在觉得"]
    assert (alone.sides, alone.turning_point) == ((-1, 1), 1)


def test_a_name_in_use_and_a_merge_with_itself_are_refused(demo):
    demo.topics()
    with pytest.raises(GardenError, match="Another topic"):
        demo.rename_topic("独处", "Running")
    with pytest.raises(GardenError, match="two topics"):
        demo.merge_topics(["running", "Running"])
    demo.rename_topic("running", "Running")


def test_the_timeline_command_shows_what_was_written_and_merged_since_the_last_analysis(cli, garden, notes):
    notes.write("2020-01-01.md", "I hate jazz.\n\nI hate chess.")
    notes.write("2023-01-01.md", "I love jazz.\n\nI love chess.")
    garden.topics()
    garden.merge_topics(["jazz", "chess"], "Evenings")
    notes.write("2024-01-01.md", "Jazz is wonderful.")
    assert len(cli.json("timeline", "Evenings")["entries"]) == 5


def test_a_merge_keeps_the_changes_that_its_parts_showed(garden, notes):
    for year, text in enumerate(["I hate jazz.", "I hate chess.", "I love jazz.", "I love chess."], 2020):
        notes.write(f"{year}-01-01.md", text)
    garden.topics()
    garden.merge_topics(["jazz", "chess"], "Evenings")
    [candidate] = garden.discover(everything=True).candidates
    assert candidate.earlier.quote.split()[-1] == candidate.later.quote.split()[-1]
