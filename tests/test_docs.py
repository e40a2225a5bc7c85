"""The manual covers the product, and what it tells people to run does run."""

import re
import shlex
from pathlib import Path

import pytest
from compatibility.surface import commands

from memory_garden import settings
from memory_garden.support.resources import DEMO_VAULT

PROJECT = Path(__file__).parents[1]
READMES = [PROJECT / "README.md", PROJECT / "README.zh.md"]
PAGES = {page: page.read_text(encoding="utf-8") for page in [*READMES, *PROJECT.glob("docs/*.md")]}
MANUAL = "\n".join(PAGES.values())


def test_every_command_is_documented_and_has_an_example():
    for words, command in commands():
        assert re.search(r"Example: memory-garden", command.help), words
        assert not words or re.search(rf"(?:`|memory-garden ){' '.join(words)}\b", MANUAL), words


def test_every_setting_is_documented_and_every_documented_one_exists():
    assert [name for name in settings.NAMES if f"`{name}`" not in PAGES[PROJECT / "docs/settings.md"]] == []
    named = set(re.findall(r"\bMG_([A-Z_]+)", MANUAL + (PROJECT / ".env.example").read_text(encoding="utf-8")))
    assert named - {name.upper() for name in settings.NAMES} <= {"HOME", "MEMORY_TOKEN"}


def test_every_link_leads_somewhere():
    for page, text in PAGES.items():
        for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", re.sub(r"`[^`]*`", "", text)):
            file = page.parent / target if target else page
            assert file.exists(), f"{page.name} links to {target}"
            titles = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE) if heading else []
            slugs = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            assert not heading or heading in slugs, f"{page.name} links to {target}#{heading}"


@pytest.mark.parametrize("readme", READMES, ids=lambda readme: readme.name)
def test_the_readme_lists_every_page(readme):
    listed = re.findall(r"\(docs/([\w-]+\.md)\)", PAGES[readme].rpartition("\n## ")[2])
    assert sorted(listed) == sorted(page.name for page in PROJECT.glob("docs/*.md"))


@pytest.mark.parametrize("readme", READMES, ids=lambda readme: readme.name)
def test_the_readme_commands_run(cli, readme):
    lines = re.findall(r"^(?:python3 .*bin/)?memory-garden (.*)$", PAGES[readme], re.MULTILINE)
    assert len(lines) >= 5
    for line in lines:
        words = [DEMO_VAULT if word.startswith("~") else word for word in shlex.split(line, comments=True)]
        done = cli.run(*words, *["--help"] * (words == ["serve"]))  # The page has tests of its own.
        assert (done.returncode, bool(done.stdout)) == (0, True), f"{line}: {done.stderr}"


def test_the_readme_shows_what_the_demo_prints(cli):
    shown = re.search(r"```text\n(.*?)```", PAGES[READMES[0]], re.DOTALL)[1]
    box = shown[shown.index("╭") :]
    assert box in cli.run("demo", COLUMNS="80").stdout


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", PAGES[PROJECT / "docs/compatibility.md"], re.DOTALL)[1], {})
    assert "2019-04-08 I think running is pure punishment." in capsys.readouterr().out
