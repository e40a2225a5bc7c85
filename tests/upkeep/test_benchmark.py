import json

import pytest
from gardening import CONTRAST
from scripted import ScriptedEndpoint, text

from memory_garden import Garden
from memory_garden.errors import BadInput
from memory_garden.evaluation.benchmark import commands
from memory_garden.evaluation.benchmark.generated import write_vault
from memory_garden.vault.fingerprint import fingerprint


def test_the_benchmark_measures_a_copy_and_names_no_path(notes, tmp_path, monkeypatch):
    for name in ("_SLOW_RUNS", "_QUICK_RUNS", "SETTLING_NS"):
        monkeypatch.setattr(commands, name, 1)
    notes.write("2023-05-04.md", CONTRAST)
    before, parts = fingerprint(notes.root), ("sync", "discover", "web")
    figures = commands.run(Garden(), notes.root, 0, parts, tmp_path)
    written = (tmp_path / "benchmark.json").read_text(encoding="utf-8")
    assert json.loads(written) == figures and tmp_path.name not in written and "memory-garden-" not in written
    assert all(figures["sync"][name] > 0 for name in ("init", "resync", "search", "help", "growth"))
    assert (figures["discover"]["engine"], figures["discover"]["candidates"]) == ("rules", 1)
    assert figures["web"]["week_ms"] > 0
    assert fingerprint(notes.root) == before and not (tmp_path / "home").exists()


def test_an_unknown_part_or_a_folder_in_the_vault_is_refused(notes, tmp_path):
    for parts, out, words in ((["speed"], tmp_path, "no part"), (["sync"], notes.root / "out", "inside the vault")):
        with pytest.raises(BadInput, match=words):
            commands.run(Garden(), notes.root, 0, parts, out)


def test_the_generated_vault_is_dated_and_holds_changes_of_view(garden, notes):
    write_vault(notes.root, 40)
    assert garden.discover(everything=True).candidates
    assert (garden.status().notes, garden.status().undated_notes) == (40, 0)


def test_the_benchmark_keeps_private_folders_from_the_chat_model(notes, tmp_path, monkeypatch):
    monkeypatch.setattr(commands, "SETTLING_NS", 1)
    notes.write("2023-05-04.md", "I love rowing.")
    notes.write("Diary/2023-05-05.md", "I hate my landlord.")
    with ScriptedEndpoint([text({"views": [], "pairs": []})]) as endpoint:
        own = Garden(**endpoint.settings, private_folders=[str(notes.root / "Diary")], models_dir=tmp_path / "none")
        commands.run(own, notes.root, 0, ["web"], tmp_path)
    assert "rowing" in endpoint.sent and "landlord" not in endpoint.sent


def test_the_benchmark_keeps_corrected_and_purged_notes_from_the_chat_model(notes, tmp_path, monkeypatch):
    monkeypatch.setattr(commands, "SETTLING_NS", 1)
    notes.write("2023-05-04.md", "I love rowing.")
    notes.write("2023-05-05.md", "I hate my landlord.")
    notes.write("2023-05-06.md", "I dread the dentist.")
    with (
        ScriptedEndpoint([text({"views": [], "pairs": []})]) as endpoint,
        Garden(**endpoint.settings, vault_path=notes.root, models_dir=tmp_path / "none") as own,
    ):
        own.correct("2023-05-05.md", private=True)
        own.purge("2023-05-06.md", erase=True)
        commands.run(own, notes.root, 0, ["web"], tmp_path)
    assert [word in endpoint.sent for word in ("rowing", "landlord", "dentist")] == [True, False, False]
