"""Pairs that a reader proposed: how they rank, and what they survive."""

import pytest
from gardening import AGAINST_RUNNING, FOR_RUNNING

from memory_garden import Garden
from memory_garden.discovery.feedback.pairs import propose, withdraw
from memory_garden.discovery.opinions import USER, Reader, opinion_of
from memory_garden.errors import BadInput

CITY, ORCHARD = "Nothing would get me out of the city.", "We signed for the orchard today."
HOST = Reader("claude", "host")


def pair(garden, earlier, later, reader=USER, topic="where to live"):
    ends = (garden.inspect(path).passages[0] for path in (earlier, later))
    return propose(garden._services.store, garden._services.pipeline, opinion_of(reader, *ends, topic))


def shown(garden):
    return [(c.topic, c.reader, c.earlier.quote, c.later.quote) for c in garden.discover(everything=True).candidates]


@pytest.fixture
def paired(notes, garden):
    notes.write("2019-01-05.md", CITY)
    notes.write("2023-06-01.md", ORCHARD)
    garden.sync()
    assert pair(garden, "2019-01-05.md", "2023-06-01.md", HOST).signal == "proposed"
    return garden


def test_an_opinion_survives_a_rebuild_a_move_and_an_export(notes, paired, tmp_path):
    expected = [("where to live", "claude", CITY, ORCHARD)]
    notes.move("2019-01-05.md", "old/2019-01-05.md")
    paired.extract_snapshots(rebuild=True)
    assert shown(paired) == expected
    assert [entry.path for entry in paired.timeline("where to live").entries] == ["old/2019-01-05.md", "2023-06-01.md"]
    with Garden(tmp_path / "other", engine="rules") as other:
        other.init(notes.root)
        other.import_(paired.export(tmp_path / "export").path)
        assert shown(other) == expected


def test_an_opinion_goes_with_a_purged_note(paired):
    assert paired.purge("2019-01-05.md", erase=True).counts["opinions"] == 1
    assert not shown(paired)
    assert not any(CITY.encode() in file.read_bytes() for file in paired.settings.home.rglob("*") if file.is_file())


def test_a_models_opinion_lapses_with_an_edit_and_the_users_follows_it(notes, paired):
    notes.write("2019-01-05.md", edited := "Nothing would ever get me out of the city.")
    assert not shown(paired)
    notes.write("2019-01-05.md", CITY)
    paired.sync()
    pair(paired, "2019-01-05.md", "2023-06-01.md")
    notes.write("2019-01-05.md", edited)
    assert [(reader, earlier) for _, reader, earlier, _ in shown(paired)] == [("user", edited)]


def test_the_user_outranks_a_host_until_the_pair_is_withdrawn(paired):
    own = pair(paired, "2019-01-05.md", "2023-06-01.md", topic="home")
    assert shown(paired) == [("home", "user", CITY, ORCHARD)]
    withdraw(paired._services.store, own.id)
    assert shown(paired) == [("where to live", "claude", CITY, ORCHARD)]


def test_a_proposal_takes_the_place_of_the_engines_own(notes, garden):
    notes.write("2020-01-05.md", AGAINST_RUNNING)
    notes.write("2022-01-05.md", FOR_RUNNING)
    assert [reader for _, reader, *_ in shown(garden)] == ["rules"]
    pair(garden, "2020-01-05.md", "2022-01-05.md", HOST, "exercise")
    assert shown(garden) == [("exercise", "claude", AGAINST_RUNNING, FOR_RUNNING)]


def test_proposed_topics_can_be_merged_and_muted(notes, paired):
    notes.write("2020-01-05.md", AGAINST_RUNNING)
    notes.write("2022-01-05.md", FOR_RUNNING)
    paired.merge_topics([topic.name for topic in paired.topics()], "life")
    assert [(topic.name, len(topic.dates)) for topic in paired.topics()] == [("life", 4)]
    paired.mute_topic("life")
    assert not shown(paired)


def test_ends_must_be_in_order_and_the_authors_own(notes, paired):
    notes.write("2018-01-01.md", "> Cities are over, said the radio.")
    paired.sync()
    with pytest.raises(BadInput, match="not written before"):
        pair(paired, "2023-06-01.md", "2019-01-05.md")
    with pytest.raises(BadInput, match="own words"):
        pair(paired, "2018-01-01.md", "2023-06-01.md")
