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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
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
