import json
import sys

import pytest
from gardening import Listener
from scripted import ScriptedEndpoint, status, text

from memory_garden import Garden, GardenError


def states(garden):
    return {check.name: check.state for check in garden.doctor() if check.state != "ok"}


def test_a_sound_garden_only_lacks_an_export(lived, tmp_path):
    assert states(lived) == {"export": "warning"}
    lived.export(tmp_path / "export")
    assert states(lived) == {}


def test_before_init_it_says_what_to_run_and_makes_nothing(cli):
    done = cli.run("doctor")
    assert done.returncode == 1 and "init VAULT" in done.stdout
    assert not cli.home.exists()


def test_it_goes_on_past_a_damaged_page_and_a_missing_vault(cli, notes, tmp_path):
    notes.write("a.md", "A note.\n\n" * 3000)
    cli.json("init", notes.root, "--no-vectors")
    notes.root.rename(tmp_path / "away")
    database = cli.home / "garden.db"
    sound = database.read_bytes()
    middle = len(sound) // 8192 * 4096
    database.write_bytes(damaged := sound[:middle] + b"\xff" * 32768 + sound[middle + 32768 :])
    done = cli.run("doctor", "--json")
    problems = {check["name"]: check["detail"] for check in json.loads(done.stdout)["checks"] if check["state"] != "ok"}
    assert (done.returncode, list(problems)) == (1, ["database", "vault"])
    assert "damaged" in problems["database"] and "Connect its drive" in problems["vault"]
    assert database.read_bytes() == damaged


@pytest.mark.parametrize(("reply", "state"), [(text("OK"), None), (status(401), "problem")])
def test_the_endpoint_is_tried_with_a_greeting_that_is_logged(lived, reply, state):
    with ScriptedEndpoint([reply]) as endpoint:
        settings = endpoint.settings | {"engine": "llm", "models_dir": "none"}
        with Garden(lived.settings.home, **settings) as garden:
            assert states(garden).get("endpoint") == state
            assert (garden.sent()[0].purpose, garden.sent()[0].passages) == ("doctor", ())


@pytest.mark.parametrize("engine", ["auto", "local"])
def test_without_the_local_engines_libraries_the_rules_stand_in_and_say_why(tmp_path, notes, monkeypatch, engine):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    notes.write("2020-01-01.md", "I love running.")
    listener = Listener()
    with Garden(tmp_path / "home", reporter=listener, engine=engine, models_dir=tmp_path / "models") as garden:
        garden.init(notes.root)
        assert garden.discover().engine == "rules" and garden.search("running")
        assert sum("onnxruntime" in notice for notice in listener.notices) == 1
        assert [check.state for check in garden.doctor() if "onnxruntime" in check.detail] == ["warning"]
        with pytest.raises(GardenError, match="onnxruntime"):
            garden.models(download=True)


def test_a_folder_in_the_settings_that_holds_no_note_is_named(garden, notes):
    for path in ("Saved/a.md", "Old/Work/b.md"):
        notes.write(path, "A note.")
    garden.configure({"quoted_folders": "saved, Svaed", "excluded_folders": "Old/Work, Work"})
    named = [check.detail.split()[0] for check in garden.doctor() if check.name == "folders"]
    assert named == ["'Svaed'", "'Work'"]


def test_its_labels_are_in_chinese_too(cli):
    done = cli.run("doctor", MG_LANGUAGE="zh")
    assert "! 数据库" in done.stdout and "需要处理：仓库" in done.stderr


def test_the_demo_claims_no_dates_from_the_checkout_that_it_lies_in(demo):
    assert "history" not in [check.name for check in demo.doctor()]


def test_an_answer_to_a_revisit_is_worth_an_export(garden, notes):
    notes.write("2019-03-02.md", "I think remote work is the best way to work.\n")
    notes.write("2024-03-02.md", "Oiled the gate.\n")
    revisit = garden.discover().revisits[0]
    assert "export" not in states(garden)
    garden.revisit(revisit.id, "still")
    assert states(garden)["export"] == "warning"
