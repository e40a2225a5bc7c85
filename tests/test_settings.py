import sys
from pathlib import Path

import pytest
from gardening import Listener

from memory_garden import Garden, GardenError


def test_flag_beats_environment_beats_env_file_beats_saved_beats_default(monkeypatch, tmp_path):
    def seen(**flags):
        settings = Garden(**flags).settings
        return settings.assistant_name, settings.origins.get("assistant_name")

    assert seen() == (None, None)
    Garden().configure({"assistant_name": "saved"})
    assert seen() == ("saved", "settings.toml")
    (tmp_path / "home/.env").write_text("MG_ASSISTANT_NAME=dotenv\n", encoding="utf-8")
    assert seen() == ("dotenv", ".env")
    monkeypatch.setenv("MG_ASSISTANT_NAME", "process")
    assert seen() == ("process", "environment")
    assert seen(assistant_name="flag") == ("flag", "flag")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030"])
def test_files_saved_by_windows_tools(tmp_path, encoding):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/.env").write_bytes(
        'MG_VAULT_PATH = "C:\\notes\\temp"\r\nMG_OWNER_NAMES=我的名字，小林\r\n'.encode(encoding)
    )
    (tmp_path / "home/settings.toml").write_bytes("weekly_limit = 3\r\n".encode(encoding))
    settings = Garden().settings
    assert (settings.vault_path, settings.owner_names, settings.weekly_limit) == (
        Path("C:\\notes\\temp"),
        ("我的名字", "小林"),
        3,
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"weekly_limit": 9}, "from 3 to 5"),
        ({"engine": "magic"}, "one of auto"),
        ({"llm_base_url": "https://me:secret@example.com"}, "no password"),
        ({"llm_base_url": "http://localhost:port"}, "address"),
        ({"colour": "red"}, "no setting"),
        ({"llm_api_key": "k"}, "llm_base_url first"),
    ],
)
def test_a_bad_value_names_what_is_expected_and_saves_nothing(change, cause):
    with pytest.raises(GardenError, match=cause):
        Garden().configure({"assistant_name": "Fern", **change})
    assert Garden().settings.assistant_name is None


def test_a_saved_key_is_masked_and_bound_to_its_endpoint():
    garden = Garden()
    garden.configure({"llm_base_url": "https://one.example/v1", "llm_api_key": "hunter2"})
    assert garden.settings.api_key() == "hunter2"
    assert "hunter2" not in f"{garden.settings} {garden.settings.shown()}"
    garden.configure({"llm_base_url": "https://two.example/v1"})
    assert garden.settings.api_key() is None


def test_consent_is_for_one_host(garden):
    garden.configure({"llm_base_url": "https://one.example/v1", "llm_model": "m"})
    garden.grant_consent("extract")
    assert Garden(engine="llm").status().engine == "llm"
    assert Garden(engine="llm", llm_base_url="https://two.example/v1").status().engine != "llm"


def test_the_demo_keeps_out_of_a_real_home(garden, notes):
    notes.write("2020-01-01.md", "Mine.")
    garden.sync()
    assert Garden(public_demo_mode=True).settings.home != garden.settings.home
    with pytest.raises(GardenError, match="own vault"):
        Garden(garden.settings.home, public_demo_mode=True).init()
    assert garden.status().notes == 1


def test_a_mistyped_private_folder_is_pointed_out(notes):
    notes.write("Therapy/Monday.md", "Talked.")
    Garden(reporter=(listener := Listener()), vault_path=notes.root, private_folders="therapy, Letres").sync()
    assert ["Letres" in notice for notice in listener.notices] == [True]


@pytest.mark.parametrize(
    "line",
    [
        "set MG_PRIVATE_FOLDERS=Life\\therapy, B",
        '$env:MG_PRIVATE_FOLDERS = "Life\\therapy, B"',
        "export MG_PRIVATE_FOLDERS='Life\\therapy,B' # mine",
        'MG_PRIVATE_FOLDERS=["Life\\therapy", "B"]',
        "not ours\rMG_MEMORY_TOKEN=x\r# MG_NOTHING\rMG_PRIVATE_FOLDERS=Life\\therapy, B",
    ],
)
def test_an_env_file_is_read_as_each_shell_writes_it(tmp_path, line):
    (tmp_path / "my.env").write_bytes(line.encode())
    assert Garden(env_file=tmp_path / "my.env").settings.private_folders == ("Life\\therapy", "B")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("settings.toml", b'private_folder = "Life"', "Did you mean private_folders"),
        ("settings.toml", b'[settings]\nprivate_folders = "Life"', "no setting 'settings'"),
        ("settings.toml", b'private_folders = ["Life\\therapy"]', "single quotes"),
        (".env", b"MG_PRIVATE_FOLDER=Life", "Did you mean private_folders"),
        (".env", b"\nMG_PRIVATE_FOLDERS: Life", "line 2"),
        (".env", b'"MG_PRIVATE_FOLDERS=Life" ', "line 1"),
        (".env", b'MG_PRIVATE_FOLDERS="Life", "B"', "line 1"),
        (".env", b"MG_HISTORY=true\r\n" + "MG_PRIVATE_FOLDERS=Life\r\n".encode("utf-16-le"), "two encodings"),
    ],
)
def test_a_setting_that_would_be_missed_or_misread_is_refused(tmp_path, name, content, cause):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / name).write_bytes(content)
    with pytest.raises(GardenError, match=cause):
        Garden()


def test_config_restores_the_default_over_a_bad_value(cli):
    cli.home.mkdir()
    (cli.home / "settings.toml").write_text("weekly_limit = 9\n", encoding="utf-8")
    assert cli.json("config", "weekly_limit", "")["settings"]["weekly_limit"] == {"value": 5, "source": "default"}


def test_config_turns_demo_mode_on_and_off_in_the_real_home(cli, monkeypatch):
    monkeypatch.setattr(cli, "argv", lambda *args: [sys.executable, "-m", "memory_garden", *args])
    for value in (True, False):
        cli.json("config", "public_demo_mode", str(value))
        assert Garden().settings.public_demo_mode is value


def test_config_and_its_errors_speak_chinese(cli):
    shown = cli.run("config", MG_LANGUAGE="zh").stdout
    assert "环境变量" in shown and "default" not in shown
    cli.home.mkdir()
    (cli.home / "settings.toml").write_text("a b", encoding="utf-8")
    assert "不是有效的" in cli.run("config", MG_LANGUAGE="zh").stderr


def test_a_private_folder_named_by_its_full_path_gets_no_warning(notes):
    notes.write("Therapy/2020-01-01.md", "A quiet day.")
    Garden(reporter=(listener := Listener()), vault_path=notes.root, private_folders=str(notes.root / "Therapy")).sync()
    assert listener.notices == []


def test_a_folder_may_begin_with_a_tilde(tmp_path, monkeypatch):
    (tmp_path / "~drafts").mkdir()
    (tmp_path / "~drafts" / "a.md").write_text("A quiet day.", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    with Garden() as garden:
        assert garden.init("~drafts").added == 1
