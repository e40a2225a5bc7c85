"""The installed command, as a script or a person meets it."""

import contextlib
import json
import subprocess
import sys

import pytest
from gardening import CONTRAST


def test_the_demo_shows_dated_quotes_side_by_side(cli):
    shown = cli.run("demo", COLUMNS="110").stdout
    assert any("2019-04-08" in line and "2023-04-02" in line for line in shown.splitlines())
    assert "obsidian://open?" in shown


def test_from_init_to_a_verdict(cli, notes):
    notes.write("2023-05-04.md", CONTRAST)
    assert cli.json("init", notes.root)["added"] == 1
    assert "= confidence 0.80 × importance" in cli.run("discover", "--why").stdout
    (candidate,) = cli.json("discover")["candidates"]
    assert cli.json("react", candidate["id"], "true")["saved"]
    verdict = cli.json("verdict", "add", candidate["id"], "not_a_change", "--note", "only a mood")["verdict"]
    assert "only a mood" in cli.run("verdict", "list").stdout
    assert cli.json("discover", "--all")["candidates"] == []
    assert cli.json("verdict", "retract", verdict["id"])["saved"]
    assert cli.json("verify-vault")["vault_unchanged"]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["status"], "1 private"),
        (["search", "猫"], "2022-02-12"),
        (["inspect", "Daily/2024-05-05"], "(quoted)"),
        (["timeline", "running"], "the turn"),
        (["topics"], "turns by 2023-04-02"),
        (["ask", "Has my view of running changed?", "--trace"], "search_hypothesis_evidence"),
        (["ask", "What changed?"], "2020-02-15"),
        (["config"], "environment"),
        (["sent"], "Nothing has gone to a model or a host"),
    ],
)
def test_commands_print_for_a_person(cli, command, expected):
    assert expected in cli.run(*command, MG_PUBLIC_DEMO_MODE="true").stdout


def test_chat_keeps_its_history(cli):
    cli.run("chat", input="Has my view of running changed?\n", MG_PUBLIC_DEMO_MODE="true")
    resumed = cli.run("chat", "--resume", input="Why?\n", MG_PUBLIC_DEMO_MODE="true").stdout
    assert "> Has my view of running changed?" in resumed
    assert "not why" in resumed


def test_note_text_is_never_markup_or_an_escape_code(cli, notes):
    notes.write("2023-06-01 [b].md", f"[red]Quokka[/red] \x1b[2J {CONTRAST}")
    cli.json("init", notes.root)
    for command in (["search", "Quokka"], ["discover"], ["inspect", "2023-06-01 [b].md"]):
        shown = cli.run(*command).stdout
        assert "[red]Quokka[/red]" in shown
        assert "\x1b" not in shown


def test_a_failure_is_one_line_and_wrong_usage_is_exit_two(cli):
    failed = cli.run("discover", "--json")
    assert (failed.returncode, len(failed.stderr.splitlines())) == (1, 1)
    assert "init VAULT" in json.loads(failed.stdout)["error"]
    mistyped = cli.run("serch", "x")
    assert (mistyped.returncode, "'search'" in mistyped.stderr) == (2, True)


def test_messages_follow_the_locale(cli):
    assert "还没有设置仓库" in cli.run("status", MG_LANGUAGE="auto", LC_ALL="zh_CN.UTF-8").stderr


def test_config_can_repair_a_bad_saved_value(cli):
    cli.home.mkdir()
    (cli.home / "settings.toml").write_text("weekly_limit = 50\n", encoding="utf-8")
    assert "settings.toml" in cli.run("config").stderr
    assert cli.json("config", "weekly_limit", "4")["settings"] == {
        "weekly_limit": {"value": 4, "source": "settings.toml"}
    }


def test_without_models_the_local_engine_falls_back_aloud(cli, tmp_path):
    (tmp_path / "empty").mkdir()
    places = {"MG_MODELS_DIR": str(tmp_path / "models"), "MG_MODELS_SOURCE": str(tmp_path / "empty")}
    done = cli.run("discover", "--json", MG_ENGINE="local", MG_PUBLIC_DEMO_MODE="true", **places)
    assert json.loads(done.stdout)["engine"] == "rules"
    assert done.stderr.count("Using the rules engine") == 1


def test_completion_and_version(cli):
    assert cli.run("--version").stdout.startswith("memory-garden 0.")
    completing = {"_MEMORY_GARDEN_COMPLETE": "complete_bash", "COMP_WORDS": "memory-garden disc", "COMP_CWORD": "1"}
    assert cli.run(**completing).stdout.split() == ["discover"]


@pytest.mark.parametrize(
    "command", [["--help"], ["sync", "--no-vectors"], ["search", "tea", "--mode", "keyword", "--json"]]
)
def test_quick_commands_import_nothing_heavy(cli, demo, command):
    argv = [sys.executable, "-X", "importtime", "-m", "memory_garden", "--home", str(demo.settings.home), *command]
    done = subprocess.run(argv, capture_output=True, encoding="utf-8", check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "sqlite_utils", "yaml", "rich", "openai", "mcp", "onnxruntime", "fastapi"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal_one_key_reacts(cli, notes, garden):
    import os
    import pty

    notes.write("2023-05-04.md", CONTRAST)
    ours, theirs = pty.openpty()
    with subprocess.Popen(cli.argv("discover"), stdin=theirs, stdout=theirs, stderr=theirs) as process:
        screen = b""
        while b"skips" not in screen:
            screen += os.read(ours, 4096)
        while process.poll() is None:  # A key that arrives before the terminal is raw is discarded.
            os.write(ours, b"b")
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
    assert garden.discover().candidates[0].reaction == "boring"


def test_the_demo_leads_with_its_prepared_changes_whatever_the_engine(cli, tmp_path):
    found = cli.json("demo", MG_ENGINE="local", MG_MODELS_DIR=str(tmp_path / "models"))["candidates"][:4]
    assert {candidate["reader"] for candidate in found} == {"prepared"} and not (tmp_path / "models").exists()
    assert sorted(candidate["signal"] for candidate in found) == ["explicit_contrast"] * 2 + ["snapshot_pair"] * 2
