import pytest


def voices(note):
    return [(passage.text, passage.authorship) for passage in note.passages]


def authors(note):
    return [passage.authorship for passage in note.passages]


@pytest.mark.parametrize(
    ("path", "authorship"),
    [
        *[
            (path, "quoted")
            for path in (
                "引用-独立.md",
                "【摘录】夜.md",
                "In/03 Clippings/a.md",
                "剪藏/a.md",
                "Saved/x/a.md",
                "Readwise/Books/a.md",
                "Inbox/Read Later/a.md",
                "转载/a.md",
            )
        ],
        *[
            (path, "own")
            for path in ("引用计数.md", "AI草稿箱.md", "Nail clippings/a.md", "Clippings.md", "Saved up/a.md")
        ],
        ("Clippings/AI草稿_信.md", "ai"),
    ],
)
def test_a_name_or_folder_marks_the_whole_note(parse, path, authorship):
    assert authors(parse("Text.", path, quoted_folders=("saved",))) == [authorship]


def test_a_clipping_tag_marks_its_passage_or_on_its_own_line_the_note(parse):
    assert authors(parse("Mine.\n\nTheirs. #clipping")) == ["own", "quoted"]
    assert authors(parse("One.\n\nTwo.\n\n#剪藏")) == ["quoted", "quoted"]


def test_the_owners_name_decides_whose_article_it_is(parse):
    text = '---\nauthor: "[[People/Zoë Hart]]"\nurl: https://example.com\n---\nText.'
    assert authors(parse(text)) == ["quoted"]
    assert "MG_OWNER_NAMES" in parse(text).warnings[0]
    assert authors(parse(text, owner_names=("zoe hart",))) == ["own"]
    assert authors(parse("---\nauthor: Zoë Hart\n---\nWhat I made of her book.")) == ["own"]


@pytest.mark.parametrize(
    "label", ["**AI:** ", "**ChatGPT**: ", "Claude 3.5 Sonnet:\n\n", "豆包：", "**GPT-4o**\n", "AI said:\n"]
)
@pytest.mark.parametrize("ending", ["**Me:** ", "我：", "Zoe: ", "---\n", "## Next\n"])
def test_an_ai_label_covers_the_whole_turn(parse, label, ending):
    note = parse(f"Mine.\n\n{label}First.\n\nTip: second.\n\n- Third.\n\n{ending}Mine again.", owner_names=("Zoe",))
    assert authors(note) == ["own", "ai", "ai", "ai", "own"]


def test_turns_on_adjacent_lines_are_split_and_a_turn_ends_with_its_quote(parse):
    assert voices(parse("Me: Why?\nAI: Because.\nMe: No.")) == [
        ("Me: Why?", "own"),
        ("Because.", "ai"),
        ("Me: No.", "own"),
    ]
    assert authors(parse("> AI: Because.\n\nI doubt it.")) == ["ai", "own"]


@pytest.mark.parametrize(
    ("opening", "authorship"),
    [
        *[
            (f"> {head}\n> ", "ai")
            for head in ("[!ai]", "[!note]- ChatGPT", "[!tip] Answer from Claude", "[!info] 来自 AI 的总结")
        ],
        *[
            (lead, "ai")
            for lead in ("## Claude's reply\n", "## User\n## Assistant\n", "I asked a chatbot. It replied:\n\n")
        ],
        *[(f"> {head}\n> ", "own") for head in ("[!note] My view on AI", "[!note] AI is overrated")],
        *[
            (lead, "own")
            for lead in ("## ChatGPT\n", "Claude said no, but I think:\n\n", "I read the sign. It said:\n\n")
        ],
    ],
)
def test_ai_text_is_told_from_text_about_ai(parse, opening, authorship):
    assert voices(parse(f"{opening}Text."))[-1] == ("Text.", authorship)


def test_a_lead_in_covers_only_the_block_that_it_introduces(parse):
    note = parse("问了 DeepSeek，它的回答如下：\n\n有两点：\n\n1. 甲\n2. 乙\n\n不太认同。")
    assert authors(note) == ["own", "ai", "ai", "ai", "own"]


@pytest.mark.parametrize(
    "wrapper",
    [
        "{{< blockquote author='A' >}}\nTheirs.\n{{< /blockquote >}}",
        "{% pullquote %}Theirs.{% endpullquote %}",
        "<blockquote class='x'>\n<p>Theirs.</p>\n</blockquote>",
        "```ad-quote\ntitle: A\nTheirs.\n```",
        "> > [!note]\n> > Theirs.",
    ],
)
def test_wrapped_quotations_are_quoted(parse, wrapper):
    assert voices(parse(f"{wrapper}\n\nMine.")) == [("Theirs.", "quoted"), ("Mine.", "own")]


@pytest.mark.parametrize(
    "layout",
    [
        "2021-03-24 10:00:00 {name}\n{text}\n",
        "2021-03-24 10:00:00 {name}(10001)\n{text}\n\n",
        "{name} 2021/3/24 10:00:00\n{text}\n",
        "[24/03/2021, 10:00:00] {name}: {text}\n",
        "3/24/21, 9:05\u202fPM - {name}: {text}\n",
        "- **{name}** (2021-03-24 10:00): {text}\n",
    ],
)
def test_only_the_owners_chat_lines_are_own(parse, layout):
    log = layout.format(name="Zoe", text="I like rain.") + layout.format(name="老王", text="我不喜欢。")
    named, unnamed = parse(log, owner_names=("ZOE",)), parse(log)
    assert voices(named) == [("I like rain.", "own"), ("我不喜欢。", "quoted")]
    assert {passage.date for passage in named.passages} == {"2021-03-24"}
    assert authors(unnamed) == ["quoted", "quoted"]
    assert "MG_OWNER_NAMES" in unnamed.warnings[0]
    assert authors(parse(log.replace("Zoe", "我"))) == ["own", "quoted"]
    assert authors(parse(log.replace("老王", "Zoe"))) == ["own", "own"]


def test_a_timed_log_has_no_speakers(parse):
    note = parse("2021-03-04 10:00 Bought bread\n2021-03-04 11:00 Idea: bake my own", owner_names=("Zoe",))
    assert voices(note) == [("Bought bread", "own"), ("Idea: bake my own", "own")]


def test_names_without_timestamps_stay_whole_and_own(parse):
    note = parse("Ann: Hello.\n\nBo: Hi.\nZoe: Bye.", owner_names=("Zoe",))
    assert voices(note) == [("Ann: Hello.", "own"), ("Bo: Hi.\nZoe: Bye.", "own")]


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"---\n{head}\n---\nText."
            for head in ("private: true", "Private: 'Yes'", "tags: #private", "tags: [a, Private/x]")
        ),
        *(f"---\n{head}\n---\nText." for head in ("a: b: c\nprivate: true", "tags: [a, #private]", "tags:\n  - #私密")),
        *(
            f"---\n{head}\n---\nText."
            for head in ("private:true", "a: [\ntags:\n- private", "private: true\nprivate: false")
        ),
        *("+++\nprivate = true\n+++\n", "---\nprivate: true\nNever closed.", "\n---\n私密：是\n---\n"),
        *("Text. #Private", "#private/health", "心事。#私密", "%% #private %%", "private:: true"),
        *("Low [private:: true]", "Low (Private::TRUE) today", "12. **private**:: true", "%% private:: yes %%"),
        *("> - [x] Done [_private_ :: **true**]", "| a | private:: true |", "心事（私密:: 是）", "`private`:: 1"),
    ],
)
def test_a_private_mark_counts_however_it_is_written(parse, text):
    assert parse(text).private


@pytest.mark.parametrize(
    "text",
    [
        *("---\nprivate: false\n---\n", "---\nprivate:\ntags: [private-equity]\n---\n", "A private matter."),
        *("#privateer", "`#private`", "https://example.com/a#private", "[see](#private)"),
        *("[private:: false]", "private::\n\nText.", "`private:: true`", "non-private:: true", "a::private::b"),
    ],
)
def test_lookalikes_are_not_private_marks(parse, text):
    assert not parse(text).private


def test_a_private_folder_marks_its_notes_however_it_is_typed(parse, tmp_path):
    for folder in ("diary", "/Diary/", "Diary/**", str(tmp_path / "vault/Diary")):
        assert parse("", "Diary/2020/a.md", private_folders=(folder,)).private
        assert not parse("", "Diary tips.md", private_folders=(folder,)).private


@pytest.mark.parametrize("ending", ["## Later", "### My thoughts", "### 2021-03-04", "---", "**You said:**"])
def test_an_answer_goes_on_under_its_own_small_headings(parse, ending):
    answer = "**ChatGPT said:**\n\nSure.\n\n### 1. Rest\n\nI think rest matters.\n\n---\n\n### 2. Work\n\nSo does work."
    assert authors(parse(f"## Chat\n\n{answer}\n\n{ending}\n\nMine.")) == ["ai", "ai", "ai", "own"]


def test_a_heading_beside_the_one_that_holds_an_answer_ends_it(parse):
    assert authors(parse("### Morning\n\nAI: Rest.\n\n### Evening\n\nMine.")) == ["ai", "own"]
