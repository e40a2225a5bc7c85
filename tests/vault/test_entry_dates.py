"""Dates in a note's text, and notes that are for a period."""

import random

import pytest

from memory_garden.support import periods

CREATED = "---\ncreated: 2019-01-01\n---\n"
OLD, A, B = "2019-01-01", "2021-03-04", "2022-05-06"


def dated(note):
    """Each passage's last word, with its date as it is shown."""
    return {passage.text.split()[-1].strip(".)*"): periods.when(passage) for passage in note.passages}


@pytest.mark.parametrize(
    "line",
    [
        *("2021-03-04", "**2021-03-04**", "__March 4, 2021__", "*Thursday, 4 March 2021*", "[[2021-03-04]]"),
        *(
            "[[Days/2021-03-04|Thursday]]",
            "📅 2021/3/4 21:05",
            "【2021年3月4日】周四 多云转晴",
            "2021.03.04 Thu #daily",
        ),
        *("Date: March 4, 2021 at 9:05:00 PM PST", "**Date:** 2021-03-04", "date:: [[2021-03-04]]", "日期：2021-03-04"),
        *("- Date: 2021-03-04", "- 2021-03-04", "created:: 1614859200000", "二〇二一年三月四日", "--- 2021-03-04 ---"),
        *("2021-03-04:", "<p>2021-03-04</p>", "２０２１-03-04", "2021-03-04T21:05:00+08:00"),
    ],
)
def test_a_date_line_dates_all_below_it_up_to_the_next(parse, line):
    note = parse(f"{CREATED}Intro.\n\n{line}\n\nOne.\n\n### Evening\n\nTwo.\n\n---\n\n{B}\nThree.")
    assert dated(note) == {"Intro": OLD, "One": A, "Two": A, "Three": B}


@pytest.mark.parametrize(
    "opening",
    ["2021-03-04: ", "2021-03-04 ", "**2021-03-04** ", "[[2021-03-04]] - ", "(2021-03-04) ", "March 4, 2021 — "],
)
@pytest.mark.parametrize(("bullet", "gap"), [("", "\n"), ("", "\n\n"), ("- ", "\n"), ("1. ", "\n\n")])
def test_a_date_that_opens_a_line_dates_it(parse, opening, bullet, gap):
    assert dated(parse(f"{CREATED}{bullet}{opening}One.{gap}{bullet}{B} Two.")) == {"One": A, "Two": B}


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2021-03-04 was the day I quit.",
            "March 4, 2021, we left.",
            "2021年3月4日，我们出发。",
            "2021年3月4日是我的生日。",
        ),
        *("2021-03-04 - 2021-03-09 away.", "Deadline: 2021-03-04\n\nText.", "Last updated: 2021-03-04\n\nText."),
        *("Updated: 2021-03-04\n\nText.", "- [ ] 2021-03-04 pay rent", "It broke on\n2021-03-04.\n\nText."),
        *(
            "[[2021-03-03]] | [[2021-03-05]]\n\nText.",
            "2021-03-04.md is lost.",
            "Update 2021 taxes.",
            "2021年更新了很多。",
        ),
        *("Update: it works.", "10-12 people came.", "Note 1: rest.", "Added 20 grams, then 30."),
    ],
)
def test_a_date_that_labels_nothing_dates_nothing(parse, text):
    assert set(dated(parse(CREATED + text)).values()) == {OLD}


@pytest.mark.parametrize(
    "text",
    [
        f"- {A}\n  - One.\n- {B}\n  - Two.",
        f"- One.\n  - {A} 10:00\n- Two.\n  - ⏱ {B}",
        f"- One.\n  date:: {A}\n- Two.\n  date:: {B}",
        f"One.\n{A}\n\nTwo.\n{B}",
        f"One.\n\n— {A}\n\n---\n\nTwo.\n\n写于 {B}\n\n---\n",
        f"## First\n\nOne.\n\n{A} 于北京\n\n## Second\n\nTwo.\n\n{B} 于上海",
        f"One.\n{A}\n\nTwo.\n{B}\n\nExported today.",
        f"| Day | Thought |\n|---|---|\n| {A} | Say One.\n| {B} | Say Two.",
        f"{A} 09:00 Went running\nOne.\n\n{B} 09:00 今天很累\nTwo.",
        f"[date:: {A}] One.\n\nSo (created:: {B}) Two.",
        "\tDate:\t4 March 2021 at 18:41:07 GMT\n\n# Title\n\n- One.\n\n\tDate:\t6 May 2022\n\n# Title\n\nTwo.",
        f"> [!note] {A}\n> One.\n\n> [!note] {B}\n> Two.",
        "[3/4/21, 10:00] Me: One.\n[5/6/22, 10:00] Me: Two.\n[5/26/22, 10:00] Me: One more.",
    ],
)
def test_each_entry_has_its_own_date_wherever_that_stands(parse, text):
    note = parse(CREATED + text)
    assert dated(note).items() >= {"One": A, "Two": B}.items()
    assert {passage.authorship for passage in note.passages} == {"own"}


def test_a_date_in_a_list_or_a_quote_holds_only_there(parse):
    note = parse(f"{CREATED}- {A}: One.\n  - Two.\n- Three.\n\n> {B}\n> Four.\n\nFive.")
    assert dated(note) == {"One": A, "Two": A, "Three": OLD, "Four": B, "Five": OLD}


def test_a_note_that_has_its_day_keeps_it_beside_a_timeline_links_and_stamps(parse):
    text = f"Created: 2024-01-01\n\n[[2023-01-31]]\n\nOne.\n\n- {A}: Two.\n- {B}: Three.\n\nFour.\n\nFive."
    assert set(dated(parse(text, "2023-02-01.md")).values()) == {"2023-02-01"}


@pytest.mark.parametrize(
    ("update", "when"),
    [
        *((label, A) for label in ("Update (2021-03-04):", "**Edit, March 4, 2021:**", "*UPDATE 2021-03-04.*")),
        *(
            (label, A)
            for label in ("2021.03.04 更新：", "【补记 2021年3月4日】", "> **Update 2021-03-04:**", "- PS (2021-03-04)")
        ),
        *(
            ("2021 年补记：", "2021"),
            ("Update (2021):", "2021"),
            ("Later note (2021):", "2021"),
            ("Added in March 2021:", "2021-03"),
            ("2021 update:", "2021"),
        ),
        *(("Update (March 4):", "2019-03-04"), ("Update, three years later:", ""), ("多年后补记：", "")),
    ],
)
def test_an_update_has_its_own_date_and_the_old_text_keeps_the_notes(parse, update, when):
    note = parse(f"One.\n\n{update} Two.\n\nThree.", f"{OLD}.md")
    assert dated(note) == {"One": OLD, "Two": when, "Three": OLD}
    assert {passage.authorship for passage in note.passages} == {"own"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"One. Update ({A}): Two.", [OLD, A]),
        (f"One.\nUpdate ({A}): Two.", [OLD, A]),
        (f"One.\n\n**Update ({A})**\n\nTwo.\n\nThree.\n\n## More\n\nFour.", [OLD, A, A, OLD]),
        (f"**Update ({A}):**\n\nOne.\n\nTwo.", [A, OLD]),
        (f"One.\n\n---\n\nUpdate ({A}): Two.\n\nThree.", [OLD, A, A]),
        ("One.\n\n## 2018 update\n\nTwo.\n\n## Looking back on 2018\n\nThree.", [OLD] * 3),
        ("One.\n\n## 2021 年补记\n\nTwo.\n\nThree.", [OLD, "2021", "2021"]),
        (f"One.\n\n> [!note] Update {A}\n> Two.\n\nThree.", [OLD, A, OLD]),
    ],
)
def test_how_far_an_update_reaches(parse, text, expected):
    assert list(dated(parse(text, f"{OLD}.md")).values()) == expected


@pytest.mark.parametrize(
    "line",
    [
        "createdAt: 2021-03-04",
        "CREATION_TIME: 1614859200",
        "dateCreated: 2021-03-04",
        "Journal.Date: 2021-03-04",
        "title: March 4, 2021",
    ],
)
def test_a_date_key_counts_in_any_case_and_separator(parse, line):
    assert parse(f"---\n{line}\n---\n").recorded_at == A


@pytest.mark.parametrize(
    ("path", "created", "date"),
    [(f"{A}.md", B, A), (f"{A} Thu.md", OLD, A), (f"Call {A}.md", B, A), (f"Deadline {A}.md", OLD, OLD)],
)
def test_a_note_named_for_its_day_keeps_it(parse, path, created, date):
    assert parse(f"---\ncreated: {created}\n---\n", path).recorded_at == date


@pytest.mark.parametrize(
    ("path", "heading"),
    [
        *(
            ("2021.md", "March 4"),
            ("Journal 2021.md", "Thu, 4th March"),
            ("2021/日记.md", "3月4日 周四"),
            ("2021.md", "03-04"),
        ),
        *(("2021-03.md", "4"), ("2021/March.md", "Thursday 4th"), ("2021年3月.md", "4日"), ("2021-W09.md", "Thursday")),
        *(("Diary.md", "2021\n### March\n#### 4th"), ("2021/March 4.md", "Rest"), ("2021/3月4日.md", "Rest")),
        *(("2021/03/04 - Rest.md", "Rest"), ("2021/March/4th.md", "Rest"), ("2021/Q1/03-04.md", "Rest")),
    ],
)
def test_the_year_or_month_comes_from_the_name_the_folder_or_a_heading(parse, path, heading):
    assert dated(parse(f"## {heading}\n\nOne.", path)) == {"One": A}


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        *((path, "2019-W15") for path in ("2019-W15", "Weekly/2019W15", "2019/W15", "Week 15, 2019", "2019年第15周")),
        *((path, "2019-W15") for path in ("Week of 2019-04-08", "2019-04-W15", "2019-W15 Lisbon", "2019/04/Week 15")),
        *(
            (path, "2023-04")
            for path in ("2023-04", "April 2023", "2023年4月总结", "2023/04", "2023/04-April", "2023-M04")
        ),
        *((path, "2023-04") for path in ("2023-04 Monthly review", "2023/四月", "2023-04-April")),
        *((path, "2023-Q2") for path in ("2023-Q2", "Q2 2023", "2023/Q2", "2023年第二季度")),
    ],
)
def test_a_note_named_for_a_period_is_dated_to_it_whatever_was_stamped_on_it(parse, path, shown):
    assert dated(parse("---\ncreated: 2024-06-01\n---\nOne.", f"{path}.md")) == {"One": shown}


def test_calendar_sets_give_the_formats_of_days_and_periods(make_vault):
    formats = {"day": "DD-MM-YY", "week": "[Wo] ww gggg", "month": "MM.YY", "year": "YYYY"}
    calendar = {period: {"folder": "J", "format": layout} for period, layout in formats.items()}
    vault = make_vault({".obsidian/plugins/periodic-notes/data.json": {"calendarSets": [calendar]}})
    notes = [vault.parse(f"J/{name}.md", "One.") for name in ("04-03-21", "Wo 09 2021", "03.21", "2021")]
    assert [dated(note)["One"] for note in notes] == [A, "2021-W09", "2021-03", "2021"]


def test_any_mixture_of_labels_gives_exact_passages_and_real_dates(make_vault):
    pieces = (
        *(
            A,
            "2021-02-30",
            "**03/04/2021**",
            "Date: ",
            "Update (",
            "): ",
            "2021 年补记",
            "March 4",
            "31",
            "9999-12",
            "0000",
        ),
        *(
            "\n",
            "\n\n",
            "\n- ",
            "\n  - ",
            "\n> ",
            "\n## ",
            "\n---\n",
            "AI: ",
            "Me: ",
            "role::",
            "📌 ",
            "💭 ",
            " 10:00 ",
        ),
        *(
            "Words. ",
            "“Some words” — Ann",
            "#+BEGIN_QUOTE",
            "#+END_QUOTE",
            "id:: 1",
            "Highlights",
            "[!ai]",
            "[ ]",
            "\t",
        ),
    )
    vault, chance = make_vault(), random.Random(14)
    for _ in range(1500):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 25)))
        for passage in vault.parse(chance.choice(["a.md", "2021-03.md", "2020-W53.md", f"{B}.md"]), text).passages:
            assert passage.text in "\n".join(text.split("\n")[passage.line - 1 :]), text
            assert not passage.date or passage.date <= periods.last_day(passage.date, passage.precision), text
