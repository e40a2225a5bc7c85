import pytest


def dates(note):
    return [passage.date for passage in note.passages]


@pytest.mark.parametrize(
    "written",
    [
        *("2021-3-4", "2021/03/04 23:59", "2021.03.04", "20210304", "202103042359", "[[2021-03-04]]", "２０２１-03-04"),
        *("4 March 2021", "Mar. 4, 2021", "Thu, 04 Mar 2021 23:59:00 -0800", "04-Mar-2021", "4th of March, 2021"),
        *("2021 年 3 月 4 号", "二〇二一年三月四日", "2021-03-04T23:59:00Z", "Thu Mar 04 2021 23:59:00"),
    ],
)
def test_each_spelling_gives_the_written_day(parse, written):
    note = parse(f"---\nDATE: {written}\n---\n")
    assert (note.recorded_at, note.date_source, note.warnings) == ("2021-03-04", "frontmatter", ())


def test_date_outranks_created_unless_it_names_no_day(parse):
    assert parse("---\ncreated: 2020-01-01\ndate: 2021-01-01\n---\n").recorded_at == "2021-01-01"
    vague = parse("---\ndate: spring 2021\ncreated: 2020-01-01\n---\n")
    assert (vague.recorded_at, len(vague.warnings)) == ("2020-01-01", 1)


def test_an_ambiguous_date_names_the_setting_that_settles_it(parse, make_vault):
    text = "---\ndate: 03/04/2021\n---\n"
    assert "MG_DATE_ORDER" in parse(text).warnings[0]
    assert [parse(text, date_order=order).recorded_at for order in ("dmy", "mdy")] == ["2021-04-03", "2021-03-04"]
    day_first = make_vault({".obsidian/daily-notes.json": {"format": "YYYY/[Day] DD-MM-YYYY"}})
    assert day_first.parse("a.md", text).recorded_at == "2021-04-03"


@pytest.mark.parametrize(
    "path",
    [
        *(
            "2021-03-04-7_Title.md",
            "Call 2021_03_04.md",
            "2021年3月4日晴.md",
            "March 4, 2021.md",
            "2021-03-04/index.md",
        ),
        *("2021/03-March/04 Thu.md", "2021/03-04.md", "2021-03/04.md", "2021年/3月/4日.md", "2021/March/4.md"),
        *("2021/0304.md", "2021/03/03-04.md", "2021/2021-03/04.md", "2020-01-01/2021-03-04.md"),
    ],
)
def test_a_path_that_spells_a_day_dates_the_note(parse, path):
    note = parse("", path)
    assert (note.recorded_at, note.date_source) == ("2021-03-04", "path")


@pytest.mark.parametrize(
    "path",
    [
        *("2021.md", "Japan in April 2023.md", "2021/03/10 rules.md", "2021/112.md", "21.03.04.md", "a20210304f.md"),
        *("Export 2021-03-04/Essay.md", "2019年11月12个想法.md", "2020-2021.md"),
    ],
)
def test_a_path_that_only_hints_at_a_day_dates_nothing(parse, path):
    assert parse("", path).recorded_at is None


@pytest.mark.parametrize(
    ("layout", "path"),
    [
        ("DD-MM-YY", "Days/04-03-21.md"),
        ("YY/MMM/Do [of] ddd", "Days/21/Mar/4th of Thu.md"),
        ("YYMMDD", "Days/210304 x.md"),
    ],
)
def test_the_periodic_notes_format_dates_its_own_folder(make_vault, layout, path):
    vault = make_vault({".obsidian/plugins/periodic-notes/data.json": {"daily": {"folder": "Days", "format": layout}}})
    assert vault.parse(path, "").recorded_at == "2021-03-04"
    assert vault.parse(path.replace("Days", "Other"), "").recorded_at is None


def test_a_plain_heading_of_the_same_or_a_higher_level_ends_a_date_heading(parse):
    note = parse("## 2021-03-04\nA\n### Later\nB\n\n---\nC\n## Ideas\nD\n## 2022-01-01\n# End\nE", "2020-01-01.md")
    assert dates(note) == ["2021-03-04"] * 3 + ["2020-01-01"] * 2
    assert [passage.heading for passage in note.passages] == ["2021-03-04", "Later", "Later", "Ideas", "End"]


@pytest.mark.parametrize(
    ("heading", "is_dated"),
    [
        ("📅 Thursday, March 4th 2021", True),
        ("[[Days/2021-03-04|Thursday]]", True),
        ("2021-03-04 On rest", True),
        ("Update (2021-03-04): no longer true", True),
        ("Standup - 2021-03-04", True),
        ("What happened on 2021-03-04", False),
        ("Deadline: 2021-03-04", False),
        ("[Essay](https://example.com/2021/03/04/)", False),
        ("2021", False),
    ],
)
def test_a_heading_dates_only_when_the_date_is_its_label(parse, heading, is_dated):
    assert dates(parse(f"## {heading}\nText.")) == ["2021-03-04" if is_dated else None]


def test_a_heading_in_a_quotation_or_a_comment_dates_nothing(parse):
    assert dates(parse("> ## 2001-01-01\n\n%%\n## 2002-02-02\n%%\n\nText.")) == [None]


def test_a_timestamp_holds_to_the_next_divider_or_the_end_of_its_list_item(parse):
    note = parse("2021-03-04 10:00 I slept.\n\nMore.\n\n***\n- 2022-01-01 09:00 Ran.\n- Other", "2020-01-01.md")
    assert dates(note) == ["2021-03-04", "2021-03-04", "2022-01-01", "2020-01-01"]
    assert (note.passages[0].text, note.passages[0].date_source) == ("I slept.", "timestamp")


def test_a_time_in_the_middle_of_a_paragraph_dates_nothing(parse):
    assert dates(parse("The server went down at\n2007-04-03 11:05 and stayed down.\n\nI went home.")) == [None, None]


def test_an_ambiguous_timestamp_does_not_borrow_the_notes_date(parse):
    assert dates(parse("[03/04/21, 10:00:00] Me: Hello.", "2024-01-01.md")) == [None]


@pytest.mark.parametrize("heading", ["03/04/2021", "2021-02-30"])
def test_a_date_heading_that_cannot_be_read_does_not_borrow_another_date(parse, heading):
    note = parse(
        f"## 2021-01-05\n\n### {heading}\n\nOne.\n\n#### Evening\n\nTwo.\n\n## Other\n\nThree.", "2024-01-01.md"
    )
    assert (dates(note), len(note.warnings)) == ([None, None, "2024-01-01"], 1)


@pytest.mark.parametrize(
    ("created", "path", "date"),
    [("2024-01-01", "2024-01-02.md", None), ("2021-04-03", "a.md", "2021-04-03"), ("", "2021-03-04.md", "2021-03-04")],
)
def test_an_ambiguous_date_yields_only_to_a_source_that_agrees_with_it(parse, created, path, date):
    assert parse(f"---\ndate: 03/04/2021\ncreated: {created}\n---\n", path).recorded_at == date
