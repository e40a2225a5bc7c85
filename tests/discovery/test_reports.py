"""The digest, the reminder and the page of a year."""

import re

import pytest
from gardening import AGAINST_RUNNING, FOR_RUNNING, OLD_VIEWS, set_day
from hypothesis import given
from hypothesis import strategies as st

from memory_garden.discovery.reports.digest import _text
from memory_garden.errors import BadInput, NotFound


@pytest.fixture
def diary(notes, monkeypatch):
    set_day(monkeypatch, "2026-01-07")
    notes.write("Daily/2019-04-08.md", AGAINST_RUNNING)
    notes.write("Daily/2023-04-02 [draft].md", FOR_RUNNING)
    notes.write("2018-05-06.md", OLD_VIEWS[0])
    notes.write("2019-02-03.md", "#private\n\nI love quokkas more than people.")
    notes.write("2023-02-03.md", "#private\n\nI hate quokkas now.")
    return notes


def test_a_digest_links_its_notes_and_holds_the_answers_and_nothing_private(garden, diary):
    week = garden.discover()
    garden.revisit(week.revisits[0].id, "changed", "I believe that villages are the best.")
    text = garden.digest()
    assert f"[[Daily/2019-04-08|2019-04-08]] · {AGAINST_RUNNING}" in text
    assert f"[2023-04-02]({garden.link('Daily/2023-04-02 [draft].md')})" in text
    assert "villages are the best" in text and "the week of 2026-01-05" in text
    assert "quokka" not in text.lower() and "Left out as private: 1." in text


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_digest_pasted_into_a_note_adds_no_view_and_leaves_the_rest_alone(garden, diary, language, monkeypatch):
    monkeypatch.setenv("MG_LANGUAGE", language)
    garden.revisit(
        garden.discover().revisits[0].id, "changed", "I believe that villages are the best.\n\nI love #private"
    )
    diary.write("2025-12-01.md", f"Before it.\n\n{garden.digest()}\nAfter it.")
    garden.sync()
    note = garden.inspect("2025-12-01.md")
    own = [(each.quote, each.date) for each in note.passages if each.authorship == "own"]
    assert own == [("Before it.", "2025-12-01"), ("After it.", "2025-12-01")] and not note.private


@given(st.text(alphabet="ab #[]!%<>`\\\n\r|$"))
def test_any_words_become_one_line_with_no_live_syntax(words):
    assert re.fullmatch(r"(?:\\.|&num;|[ab !])*", _text(words))


def test_a_report_is_never_written_into_the_vault_or_over_the_garden(garden, diary, tmp_path):
    for place in (diary.root / "new/digest.md", garden.settings.home / "garden.db", tmp_path):
        with pytest.raises(BadInput):
            garden.save_report("text", place)
    assert not (diary.root / "new").exists()
    assert garden.save_report("周", tmp_path / "out/week.md").read_text(encoding="utf-8") == "周"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_reminder_is_a_weekly_appointment_from_the_next_such_day(garden, diary, language, monkeypatch):
    monkeypatch.setenv("MG_LANGUAGE", language)
    lines = garden.reminder("monday", "7:30").split("\r\n")
    assert {"DTSTART:20260112T073000", "RRULE:FREQ=WEEKLY", "BEGIN:VALARM"} <= set(lines)
    assert max(len(line.encode()) for line in lines) <= 75
    with pytest.raises(BadInput, match="18:30"):
        garden.reminder("monday", "25:00")


def sections(page):
    return dict(re.findall(r'<section class="(\w+)">(.*?)</section>', page, re.DOTALL))


def test_a_year_tells_what_changed_held_and_fell_silent(garden, diary):
    diary.write("2020-03-01.md", "I love green tea in the evening.")
    diary.write("2023-03-01.md", "I still love green tea in the evening.")
    for month in (2, 3, 4, 5):
        diary.write(f"2022-0{month}-01.md", f"I love chess problems, as on day {month}.")
    diary.write("2025-01-01.md", "Rain.")
    page = garden.year(2023)
    found = sections(page)
    assert AGAINST_RUNNING in found["changed"] and "Not answered yet" in found["changed"]
    assert "green tea" in found["held"] and "as on day 5" in found["silent"]
    assert "quokka" not in page.lower() and str(diary.root) not in page and "Daily/" not in page
    assert sections(garden.year(2022)) == {}


def test_a_year_follows_the_user_s_answers_and_keeps_their_words_as_text(garden, diary):
    week = garden.discover()
    (change,) = (each for each in week.candidates if each.earlier.quote == AGAINST_RUNNING)
    garden.rename_topic(change.topic, "<b>runs</b>")
    garden.add_verdict(change.id, "accurate", now="<script>slow</script> runs")
    changed = sections(garden.year(2023))["changed"]
    assert "&lt;script&gt;slow" in changed and "&lt;b&gt;runs" in changed and "Not answered" not in changed
    garden.add_verdict(change.id, "accurate", now="I love quokkas more than people.")
    assert "quokka" not in garden.year(2023)
    garden.add_verdict(change.id, "not_a_change")
    assert sections(garden.year(2023)) == {}

    garden.revisit(week.revisits[0].id, "still")
    assert OLD_VIEWS[0] in sections(garden.year(2026))["held"]
    with pytest.raises(NotFound, match="latest year is 2026"):
        garden.year(1999)


def test_the_commands_write_their_files(garden, diary, cli, tmp_path):
    (asked,) = cli.json("discover")["revisits"]
    assert cli.json("revisit", asked["id"], "changed", "--now", "Villages.")["saved"]
    assert "said in the garden: I changed my mind" in cli.run("timeline", "raise a child").stdout
    for words, opening in ((["digest"], "> [!quote]"), (["reminder"], "BEGIN:"), (["year", "2023"], "<!doctype")):
        cli.json(*words, "--out", tmp_path / "report")
        assert (tmp_path / "report").read_text(encoding="utf-8").startswith(opening)
