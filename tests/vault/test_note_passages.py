from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_garden.settings import Settings
from memory_garden.vault import NotANote, Unreadable, Vault
from memory_garden.vault.markdown.passages import LONGEST_PASSAGE
from memory_garden.vault.note_text import note_text


@pytest.mark.parametrize(
    ("text", "passages"),
    [
        ("# Title\nOne sentence that\nis wrapped.\n\nTwo.", ["One sentence that\nis wrapped.", "Two."]),
        ("- [x] Done\n  and more\n\t- Nested\n1. First\n- [ ]\n-", ["Done\n  and more", "Nested", "First"]),
        ("> One\n> two.\n>\n> - Three", ["One\n> two.", "Three"]),
        ("> [!tip]+ Title\n> Body.", ["Title", "Body."]),
        ("Title\n---\n今天很好。\n---\nAfter", ["今天很好。", "After"]),
        ("    An indented thought of mine.\n\nCode:\n\n    x = f(1)", ["An indented thought of mine.", "Code:"]),
        ("\t- one\n\t- two", ["one", "two"]),
        ("| Item | Note |\n|--|--|\n| Rent | 900 |\n| Flat | too small |", ["| Flat | too small |"]),
        (
            "One.\n![a](b (1).png)\n![[c.png|200]]\n[![a](b)](c)\n<br>\nhttps://example.com\n#tag\nTwo.",
            ["One.", "Two."],
        ),
        ("Claim.[^1] ^a1b2\n\n[^1]: Aside.\n[site]: https://example.com 'Site'", ["Claim.[^1]", "Aside."]),
        (
            "One <!-- no --> two.\n\n<div>\nThree.\n</div>\n<script>\nlet a\n\nlet b\n</script>",
            ["One", "two.", "Three."],
        ),
        (
            '{{<img\n src="a">}}\n{{% note %}}\nMine.\n{{% /note %}}\n{% highlight c %}\nint a\n{% endhighlight %}',
            ["Mine."],
        ),
        ("$$\nx = y\n$$\nIt cost $$ and more $$.", ["It cost $$ and more $$."]),
        ("%%\n```\n> hidden\n%%\nShown.", ["Shown."]),
        ("Type `%%` or `<!--` to hide. 100%% sure.", ["Type `%%` or `<!--` to hide. 100%% sure."]),
        ("+++\ntitle = 'A'\n+++\nBody.", ["Body."]),
        ("---\nWhat I think now: less is more.\n\n---\nEnd.", ["What I think now: less is more.", "End."]),
    ],
)
def test_passages_hold_the_prose_and_nothing_else(parse, text, passages):
    assert [passage.text for passage in parse(text).passages] == passages


def test_an_unclosed_comment_hides_the_rest_and_says_where(parse):
    note = parse("---\na: b\n---\nShown.\n\n%%\nHidden.")
    assert [passage.text for passage in note.passages] == ["Shown."]
    assert " 6 " in note.warnings[0]


def test_an_endless_paragraph_is_cut_between_sentences(parse):
    text = "这是一个没有尽头的段落。" * 2000
    pieces = [passage.text for passage in parse(text).passages]
    assert "".join(pieces) == text
    assert all(len(piece) <= LONGEST_PASSAGE and piece.endswith("。") for piece in pieces)


def test_toml_and_broken_yaml_still_give_their_properties(parse):
    toml = parse('+++\ndate = 2021-03-04T23:00:00-08:00\ntags = ["Slow Life"]\n+++\n')
    broken = parse("---\ndate: 2021-03-04\ntitle: a: b\ntags:\n  - Slow Life\n---\n")
    assert (toml.recorded_at, toml.tags) == (broken.recorded_at, broken.tags) == ("2021-03-04", ("slow life",))
    assert " 3 " in broken.warnings[0]


@pytest.mark.parametrize("written", ["a b", "#a #b", "a，b", '"#a, #b"', "[a, '#b']", "\n- #a\n- b", "*both"])
def test_tags_are_read_in_every_layout(parse, written):
    assert parse(f"---\nx: &both [a, b]\ntags: {written}\n---\n").tags == ("a", "b")


def test_links_leave_out_attachments_web_pages_and_code(parse):
    note = parse("[[A.md]] ![[b.png]] [c](<C d.md>) [e](https://example.com/e.md) [f](#f) `[[G]]` %%[[H]]%%")
    assert note.links == ("A", "C d")


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    "text",
    [
        "---\na: " + "[" * 50_000 + "\n---\n",
        "---\ntitle: " + "x" * 300_000 + "\n---\n",
        f"---\n{ALIAS_BOMB}---\n",
        "+++\na = " + "[" * 50_000 + "\n+++\n",
        "+++\n" + "a." * 50_000 + "b = 1\n+++\n",
    ],
    ids=["deep", "large", "aliases", "deep-toml", "dotted-toml"],
)
def test_frontmatter_past_a_limit_is_refused(parse, text):
    with pytest.raises(NotANote):
        parse(text)


@pytest.mark.parametrize("unit", [">", "- ", "[", "![a](", "<div ", "<%", "{{<", "*a _b ", "` ``", "|"])
def test_text_after_runaway_markup_is_still_read(parse, unit):
    assert parse(unit * 30_000 + " x\n\nThe end.").passages[-1].text == "The end."


VAULT = Vault(Path("no such vault"), Settings(Path("no such home"), owner_names=("Zoe",)))
FRAGMENTS = [
    *("\n", "\n", "\n\n", " ", "    ", "\t", "\u2028", "\u3000", "word", "Some more words.", "中文。", "🌱", ":", "："),
    *(
        "---\n",
        "+++\n",
        "===\n",
        "# ",
        "- ",
        "1. ",
        "> ",
        "[ ] ",
        "[!note] ",
        "[!quote]",
        "|",
        "|--|",
        "```",
        "```ad-x\n",
    ),
    *(
        "`",
        "*",
        "**",
        "_",
        "\\",
        "%%",
        "<!--",
        "-->",
        "<%",
        "%>",
        "{{<quote>}}",
        "{{</quote>}}",
        "$$",
        "<div>",
        "<pre>",
    ),
    *(
        "[[",
        "]]",
        "![a](b)",
        "data:a;base64," + "A" * 20,
        " ^id",
        " #clipping",
        "tags: ",
        "date: ",
        "&a ",
        "*a ",
        "{",
        "[",
    ),
    *("2021-03-04", "31/02/2021", "2021年十月", " 10:00:00 ", "Zoe", "Me: ", "AI: ", "Claude said:"),
]


@settings(derandomize=True, max_examples=1500, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=40).map("".join), st.text(max_size=12))
def test_every_passage_is_an_exact_substring_that_begins_on_its_line(text, name):
    reached = 0
    lines = text.split("\n")
    for passage in VAULT.parse(f"{name}.md", text).passages:
        line_start = sum(len(line) + 1 for line in lines[: passage.line - 1])
        start = text.index(passage.text, max(reached, line_start))
        assert text.count("\n", 0, start) + 1 == passage.line
        assert passage.text == passage.text.strip() != ""
        assert (passage.date is None) == (passage.date_source is None)
        reached = start + len(passage.text)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"Plain words "]), st.binary(max_size=60))
def test_any_bytes_give_storable_text_or_a_reason(opening, data):
    with suppress(NotANote, Unreadable):
        assert b"\r" not in note_text(opening + data).encode()
