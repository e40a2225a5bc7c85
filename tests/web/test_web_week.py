import pytest
from clicking import button, go
from gardening import AGAINST_RUNNING, FOR_RUNNING, OLD_VIEWS, set_day
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


@pytest.fixture
def diary(notes, monkeypatch):
    set_day(monkeypatch, "2026-01-05")
    notes.write("2019-04-08.md", AGAINST_RUNNING)
    notes.write("2023-04-02.md", FOR_RUNNING)
    for month, view in enumerate(OLD_VIEWS, 1):
        notes.write(f"2018-{month:02}-06.md", view)
    return notes


def test_a_week_is_answered_and_the_next_brings_other_questions(serve, diary, visit, monkeypatch):
    site = serve(vault_path=diary.root)
    page = visit(site)
    change, city = (page.get_by_role("article").filter(has_text=text) for text in (FOR_RUNNING, OLD_VIEWS[0]))
    button(change, "No").click()
    button(city, "No, not any more").click()
    city.get_by_label("What I think now").press_sequentially("Any sunny village.")  # Its letters are no answer keys.
    page.keyboard.press("Enter")
    expect(city.locator(".now")).to_contain_text("Any sunny village.")
    expect(page.locator(".said")).to_have_count(2)
    first_week = set(page.locator(".words").all_inner_texts())
    city.get_by_role("link", name="Timeline").click()
    expect(page.locator(".said-here")).to_contain_text("Any sunny village.")

    set_day(monkeypatch, "2026-01-12")
    page = visit(serve(vault_path=diary.root))  # As after a restart.
    expect(page.get_by_role("article")).to_have_count(2)
    assert not first_week & set(page.locator(".words").all_inner_texts())

    go(page, "My answers")
    denied = page.get_by_role("article").filter(has_text=FOR_RUNNING)
    expect(denied).to_contain_text("Not a change")
    expect(page.locator(".now")).to_contain_text("Any sunny village.")
    button(denied, "Take back").click()
    button(denied, "Undo").click()
    expect(button(denied, "Take back")).to_be_visible()
    assert [each.reaction for each in site.garden.reactions()] == ["false"]


def test_a_yes_takes_a_line_and_a_retracted_verdict_comes_back(serve, diary, visit):
    site = serve(vault_path=diary.root)
    page = visit(site)
    change = page.get_by_role("article").first
    button(change, "Yes").click()
    change.get_by_label("What I think now").fill("Slow runs suit me.")
    button(change, "Keep this").click()
    expect(change.locator(".now")).to_contain_text("Slow runs suit me.")
    change.get_by_role("link", name="Timeline").click()
    button(page, "Take back").click()
    expect(page.locator(".verdict")).to_contain_text("Taken back.")
    assert site.garden.verdicts() == []
    button(page, "Undo").click()
    expect(page.locator(".verdict .now")).to_contain_text("Slow runs suit me.")


def test_the_digest_the_reminder_and_the_year_are_taken_from_the_page(serve, diary, visit):
    page = visit(serve(vault_path=diary.root))
    button(page, "This week as Markdown").click()
    assert "[[2019-04-08|2019-04-08]]" in page.get_by_role("textbox", name="This week as Markdown").input_value()
    page.keyboard.press("Escape")
    for opener, saver, name, words in (
        ("Remind me each week", "Save the calendar file", "memory-garden.ics", "DTSTART:20260111T180000"),
        ("A year on one page", "Save the page", "2023.html", FOR_RUNNING),
    ):
        button(page, opener).click()
        with page.expect_download() as saved:
            button(page, saver).click()
        assert saved.value.suggested_filename == name and words in saved.value.path().read_text(encoding="utf-8")


def test_two_quotes_from_two_searches_are_paired_and_take_a_verdict(serve, notes, visit):
    notes.write("2020-01-02.md", "Rain all day. Another evening lost to that framework.")
    notes.write("2024-03-04.md", "Shipped in an hour, and the magic did the work.")
    site = serve(vault_path=notes.root)
    page = visit(site, "search?query=magic")
    button(page.locator(".results li", has_text="Shipped"), "Pair with another quote").click()
    page.get_by_label("Words or a question").fill("framework")
    page.keyboard.press("Enter")
    page.locator(".quote", has_text="evening").click()
    button(page.get_by_role("dialog"), "Pair with this one").click()
    button(page, "Another evening lost to that framework.").click()
    page.get_by_label("What is it about?").fill("frameworks")
    button(page, "This changed").click()

    expect(page.locator(".found-by")).to_contain_text("Paired by you")
    expect(page.locator("#tray")).to_be_empty()
    button(page.locator(".verdict"), "Yes").click()
    expect(button(page, "Take back")).to_be_visible()
    (verdict,) = site.garden.verdicts()
    assert (verdict.topic, verdict.earlier.quote) == ("frameworks", "Another evening lost to that framework.")
