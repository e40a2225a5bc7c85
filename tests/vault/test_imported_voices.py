"""Chats, highlights and clippings as tools save them. Each passage ends in the name of its voice."""

import re

import pytest

BOOK = "---\nauthor: Ann Other\n---\n"
KINDLE = "— location: [1](kindle://book?location=1) ^ref-1"
READWISE = "([View Highlight](https://read.readwise.io/read/01))"
ANSWER = "Sure, AI.\n\n## Why\n\nBecause, AI.\n\n---\n\nSo, AI."


def check(note, text):
    """Every marked piece of the text is in a passage, and has the voice that it names."""
    voices = {"MINE": "own", "THEIRS": "quoted", ", AI": "ai"}
    found = [(mark, p.authorship) for p in note.passages for mark in re.findall("|".join(voices), p.text)]
    assert found == [(mark, voices[mark]) for mark in re.findall("|".join(voices), text)]


@pytest.mark.parametrize(
    ("asker", "assistant"),
    [
        *(("**User:** ", "**Assistant:** "), ("You said:\n", "ChatGPT said:\n"), ("我：", "DeepSeek：")),
        *(("## Prompt:\n", "## Response:\n"), ("### 👤 User\n", "### 🤖 Claude\n"), ("# Human\n", "# Assistant\n")),
        *(("##### You said:\n", "###### Gemini said:\n"), ("role:: user\n\n", "role:: assistant\n\n")),
        *(("**User** (10:32):\n", "**GPT-4o** (10:33):\n"), ("**You**\n\n", "**Copilot**\n\n")),
        *(("[role:: user]\n", "[role:: assistant]\n"), ("【用户】\n", "【助手】\n"), ("**Q:** ", "**A (ChatGPT):** ")),
        ("## User (2024-03-18 09:15)\n", "## Assistant (2024-03-18 09:16)\n"),
        ("[2024-03-18 09:15] User: ", "[2024-03-18 09:16] Claude: "),
    ],
)
def test_a_turn_runs_to_the_next_label_through_its_own_headings_and_rules(parse, asker, assistant):
    text = f"# Chat\n\n{asker}Why? MINE\n\n{assistant}{ANSWER}\n\n{asker}No. MINE\n\n{assistant}{ANSWER}"
    check(parse(text), text)


@pytest.mark.parametrize(
    "text",
    [
        f"**AI:** {ANSWER}\n\n**Me:** MINE",
        "I asked, MINE.\n\n**Me:** MINE\n\n**AI:** Rest, AI.\n\n---\n\nMINE",
        "## Chat\n\nMe: MINE\n\nAI: Rest, AI.\n\n## Evening\n\nMINE",
        "## 2021-03-04\n\nMe: MINE\n\nAI: Rest, AI.\n\n## 2021-03-05\n\nMINE\n\nMe: MINE",
        f"Me: MINE\n\nAI: {ANSWER}\n\n## My thoughts\n\nMINE",
        "- **Me:** MINE\n- **AI:** Rest, AI.\n  - Sleep, AI.\n- Walk, AI.\n- **Me:** MINE",
        "Magician: MINE\nAssistant: MINE\n\nMINE",
        "- Assistant: MINE\n- MINE\n\nMINE\n\nMe: MINE",
        "ai-summary:: A quiet day, AI.\n\nMINE",
        "> [!user]\n> MINE\n\n> [!assistant]+\n> Rest, AI.\n\n> [!gpt-answer]\n> Rest, AI.\n\nMINE",
        "**Sam:** MINE\n\n**Claude:** Rest, AI.\n\n**Tip:** Sleep, AI.\n\n**Sam:** MINE",
        "Q: MINE\nAnswer: MINE",
        *(
            f"MINE\n\n## {heading}\n\nRest, AI.\n\n### Points\n\nSleep, AI.\n\n## Evening\n\nMINE"
            for heading in ("🤖 AI Summary", "Summary (AI)", "AI-generated summary", "Summary by ChatGPT", "AI 总结")
        ),
        "## AI\n\nMINE\n\n## Thoughts on AI summaries\n\nMINE",
        "---\nauthor: ChatGPT\n---\nRest, AI.",
        "---\ntags: [ai, llm]\n---\nMINE",
    ],
)
def test_an_assistant_gets_its_own_words_and_no_more(parse, text):
    check(parse(text), text)


@pytest.mark.parametrize(
    "text",
    [
        f"## Highlights\nTHEIRS\n\nTHEIRS {KINDLE}\n\nMINE\n\n---\nTHEIRS {KINDLE}\n\n---\n## My thoughts\nMINE",
        f"## Highlights\n- THEIRS\n\n  THEIRS {READWISE}\n    - Note: MINE\n- THEIRS\n- THEIRS {READWISE}\n    - MINE",
        f"A good day, MINE.\n\n- THEIRS {READWISE}\n\nMINE",
        "THEIRS (Location 204)\n\nMINE",
        f"{BOOK}MINE\n\n## Highlights\n\nTHEIRS\n\nTHEIRS\n\n**Note:** MINE\n\n## Verdict\n\nMINE",
        f"{BOOK}## Quotes\n\n> THEIRS\n\nMINE\n\n> THEIRS",
        "作者：某人\n\n## 书摘\n\n- THEIRS\n  - MINE\n- THEIRS",
        "---\ndoc_type: weread-highlights-reviews\n---\n# 元数据\n> [!abstract] 书\n> - 简介：THEIRS\n\n# 高亮划线\n"
        "> 📌 THEIRS\n> ⏱ 2022-09-21 08:01:12 ^1-2\n\n# 读书笔记\n> 📌 THEIRS ^1-3\n- 💭 MINE\n\n# 本书评论\nMINE",
        "- Your Highlight on page 3 | Location 12-13 | Added on Thursday, March 4, 2021 9:00:00 PM\n\nTHEIRS.\n==========\n"
        "- Your Note on page 3 | Location 13 | Added on Thursday, March 4, 2021 9:01:00 PM\n\nMINE.\n==========",
        "◆ 2021/03/04发表想法\n\nMINE\n\n原文：THEIRS\n\n◆ THEIRS\n\n-- 来自微信读书",
        "## Highlights\n\n- MINE\n- 📌 MINE\n\nNote: MINE",
        f"{BOOK}📌 MINE\n\n## Summary\n\nMINE",
    ],
)
def test_a_highlight_is_the_books_and_the_note_beside_it_the_readers(parse, text):
    check(parse(text), text)


def test_a_readers_note_is_theirs_in_an_importers_folder_but_not_in_a_clipped_article(parse):
    text = f"- URL: https://example.com\n\nTHEIRS\n\n## Highlights\n- THEIRS {READWISE}\n    - **Note:** MINE"
    check(parse(text, "Readwise/a.md"), text)
    text = f"{BOOK}THEIRS\n\nNote: THEIRS\n\n## Highlights\n\nTHEIRS\n\n- THEIRS\n  - THEIRS\n\n## Notes\n\nTHEIRS"
    check(parse(text, "Clippings/a.md"), text)


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"# Title\n\n{line}\n\nTHEIRS."
            for line in (
                *(
                    "Clipped from https://example.com/a",
                    "*Reposted from [Ann](https://example.com).*",
                    "转载自：某某的博客",
                ),
                *("**Author:** Ann\n**Source:** https://example.com", "> 原文地址：https://example.com/a"),
                "Saved with SingleFile",
                "> [!info] Clipped from [Site](https://example.com)",
                "本文来自微信公众号：某某",
            )
        ),
        "THEIRS。\n\n（本文转载自某某公众号）",
        "---\ntype: clipping\n---\nTHEIRS.",
        *(f"{line}\n\nMINE." for line in ("Source: https://example.com", "Saved from the rain by Ann.", "Author: Ann")),
        "作者：我\n原文链接：https://example.com\n\nMINE。",
        "Originally published at https://example.com\n\nMINE.",
        "MINE.\n\n转自某某：\n\nMINE.\n\n> 摘自《书》",
        *(
            "“It is THEIRS.” —Ann Other",
            "「这是 THEIRS」——《书》",
            '*"It is THEIRS."*\n— [[Ann]]',
            "“It is THEIRS.”\n\n— Ann",
        ),
        'Ann once said: "It is all THEIRS."',
        *(
            '"Best practice" is MINE - Ann agrees.',
            "“It is MINE.”",
            "“It is MINE.” — me, today",
            'I said: "It is all MINE."',
        ),
        *('"Remote is MINE" (or so it seems)', '"It is all MINE" - That is what I keep saying'),
        "- MINE\n- #+BEGIN_QUOTE\n  THEIRS\n\n  THEIRS\n  #+END_QUOTE\n- MINE",
    ],
)
def test_a_line_that_gives_the_origin_makes_text_quoted(parse, text):
    check(parse(text), text)


def test_no_break_spaces_change_no_reading_and_stay_in_the_quote(parse):
    note = parse("## Claude's reply\n\n- Rest well.\n- Sleep.".replace(" ", "\xa0"))
    assert [(p.text, p.authorship) for p in note.passages] == [("Rest\xa0well.", "ai"), ("Sleep.", "ai")]


def test_logseqs_bookkeeping_is_not_text(parse):
    text = (
        "- DONE Rest\n  SCHEDULED: <2021-03-04 Thu>\n  :LOGBOOK:\n  CLOCK: [2021-03-04 Thu 10:00]\n  :END:\n  card-repeats:: 2\n"
        "- #+BEGIN_QUERY\n  {:title Tasks}\n  #+END_QUERY\n- mood:: calm"
    )
    assert [passage.text for passage in parse(text).passages] == ["DONE Rest", "mood:: calm"]


def test_a_shortcode_that_is_a_links_target_leaves_its_sentence_whole(parse):
    text = 'I was wrong in [that post]({{< ref "old.md" >}}) about rest.'
    assert [passage.text for passage in parse(text).passages] == [text]
