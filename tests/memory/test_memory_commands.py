import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_group
from typer.testing import CliRunner

from memory_garden.cli import app
from memory_garden.cli.memory import memory as commands


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_command_speaks_to_a_person_and_to_a_script(memory, tmp_path, monkeypatch, language):
    monkeypatch.setenv("MG_LANGUAGE", language)
    old = memory.remember("The [red]archive[/red] \x1b[2J lives in room 214. Never lend its key.").cards[0]
    new = memory.remember(old.text.replace("214", "908")).cards[0]
    memory.remember("ok thanks")
    (tmp_path / "chat.txt").write_text("User: Remember that Jo keeps bees.", "utf-8")

    def run(*args):
        result = CliRunner().invoke(app, ["memory", *map(str, args)], catch_exceptions=False)
        assert result.exit_code == 0 and "\x1b" not in result.stdout
        return result.stdout

    for args, shown in [
        (["recall", "archive"], "[red]archive[/red]"),
        (["gate", "lend the key"], old.id),
        (["list"], new.id),
        (["links", old.id], "Never lend"),
        (["timeline"], new.id),
        (["review"], old.id),
        (["govern"], "ok thanks"),
        (["batches"], "user"),
        (["audit"], old.id),
        (["capture", tmp_path / "chat.txt"], "Jo keeps bees."),
        (["reindex"], "2"),
    ]:
        assert shown in run(*args)
        assert isinstance(json.loads(run(*args, "--json")), dict)
    assert old.id in run("review", "approve", new.id)
    assert f"restore {new.id}" in run("forget", new.id)
    assert json.loads(run("restore", new.id, "--json"))["committed"]
    assert run("token", "create", "codex").startswith("mgm_")
    assert "mgm_" not in run("token", "list", "--json")


def test_a_refusal_exits_1_with_its_reason(cli):
    done = cli.run("memory", "remember", "The wifi password is hunter2", "--json")
    assert (done.returncode, json.loads(done.stdout)["committed"], len(done.stderr.splitlines())) == (1, False, 1)


def test_every_subcommand_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/memory.md").read_text("utf-8")
    assert [name for name in get_group(commands).commands if f"`memory {name}" not in manual] == []


def test_a_recall_for_a_script_imports_nothing_heavy(memory):
    memory.remember("Jo keeps bees.")
    argv = [sys.executable, "-X", "importtime", "-m", "memory_garden", "memory", "recall", "bees", "--json"]
    done = subprocess.run(argv, capture_output=True, encoding="utf-8", check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert [card["text"] for card in json.loads(done.stdout)["cards"]] == ["Jo keeps bees."]
    assert "typer" in imported
    assert not imported & {"rich", "sqlite_utils", "yaml", "openai", "mcp"}
