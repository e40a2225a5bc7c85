"""What programs rely on, and what users stored, keeps working."""

import shutil
from pathlib import Path

import pytest
from compatibility.surface import pinned, surface

from memory_garden import Garden

EVIDENCE = {"id", "path", "line", "line_end", "date", "authorship", "quote"}
ANSWER = {
    "id",
    "answer_type",
    "reply",
    "earlier",
    "later",
    "interval_events",
    "support",
    "counter_evidence",
    "citations",
}


def test_nothing_public_was_dropped_and_all_that_is_public_is_pinned():
    now = surface()
    assert sorted(pinned() - now) == []
    assert sorted(now - pinned()) == [], "pin these with `python tests/compatibility/surface.py`"


@pytest.mark.parametrize(
    ("command", "keys", "listed", "keys_of_each"),
    [
        ("sync", {"added", "changed", "moved", "removed", "unchanged", "skipped"}, None, None),
        ("status", {"notes", "passages", "snapshots", "undated_notes", "engine"}, None, None),
        (
            "inspect Daily/2019-04-08.md",
            {"id", "recorded_at", "date_source", "event_time", "revisions"},
            "passages",
            EVIDENCE,
        ),
        ("search running", set(), "results", EVIDENCE),
        ("extract-snapshots", {"snapshots", "extracted", "engine"}, None, None),
        ("discover", set(), "candidates", {"id", "topic", "kind", "signal", "confidence", "score", "earlier", "later"}),
        ("timeline running", set(), "entries", EVIDENCE),
        ("ask running", ANSWER | {"unknowns", "question_to_user", "engine", "stop_reason"}, "citations", EVIDENCE),
        ("verify-vault", {"vault_unchanged", "sync_idempotent"}, None, None),
        ("consent withdraw", {"consents"}, None, None),
        ("sent", {"sent"}, None, None),
        (
            "memory remember 钥匙在花店。",
            {"committed", "links", "reasons"},
            "cards",
            {"id", "layer", "text", "status", "importance", "protected", "file"},
        ),
        ("memory recall tea", {"cards", "blindspot"}, None, None),
        ("memory gate deploy", {"decision", "rules"}, None, None),
    ],
)
def test_the_json_keeps_its_keys(cli, command, keys, listed, keys_of_each):
    printed = cli.json(*command.split(), MG_PUBLIC_DEMO_MODE="true")
    assert keys <= set(printed)
    assert not listed or keys_of_each <= set(printed[listed][0])


def test_a_home_of_format_1_opens_whole(tmp_path):
    saved = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "saved")
    with Garden(saved / "home") as garden:
        report = garden.init(saved / "vault")
        assert (report.added, report.changed, report.removed, garden.settings.weekly_limit) == (0, 0, 0, 4)
        assert [(each.kind, each.note) for each in garden.verdicts()] == [
            ("not_a_change", "只是一时的"),
            ("accurate", None),
        ]
        assert [(each.topic, each.reaction) for each in garden.discover(everything=True).candidates] == [
            ("Music", "true")
        ]
        assert [(week.shown, week.true) for week in garden.weeks()] == [(3, 2)]
        source = garden.source(garden.search("gate")[0].id)
        assert [revision.text for revision in source.revisions] == ["Oiled the gate.\n", "Oiled the gate twice.\n"]
        assert (source.note.recorded_at, source.note.private) == ("2018-06-01", True)
        (conversation,) = garden.conversations()
        assert garden.turns(conversation.id)[0].later.quote == "I love running."
        assert sorted(card.layer for card in garden.memory.cards()) == ["memory", "memory", "rule"]
        assert "I love running." in garden.memory.recall("running").context
        assert [entry.purpose for entry in garden.sent()] == ["search_sources"]
