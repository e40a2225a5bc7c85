"""Files as people, plugins and importers save them, all in one vault. The JSON gives the right reading of each."""

import json
from contextlib import suppress
from pathlib import Path

import pytest

from memory_garden.settings import Settings
from memory_garden.text.normal import nfc
from memory_garden.vault import NotANote, Vault

ENTRIES = [
    entry
    for name in ("cases.json", "imported.json")
    for entry in json.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
]
CASES = [entry for entry in ENTRIES if set(entry.get("expect", ())) - {"found_by"}]


def as_saved(entry):
    return entry["text"].encode(entry.get("encoding", "utf-8"))


def from_windows(entry):
    """The same notes and settings, saved again by PowerShell."""
    if entry.get("encoding") == "latin-1":
        return as_saved(entry)
    return entry["text"].replace("\r\n", "\n").replace("\n", "\r\n").encode("utf-16")


@pytest.fixture(scope="module", params=[as_saved, from_windows])
def notes(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("messy")
    for entry in ENTRIES:
        (root / entry["path"]).parent.mkdir(parents=True, exist_ok=True)
        (root / entry["path"]).write_bytes(request.param(entry))
    vault = Vault(root, Settings(root.with_name("home")))
    parsed = {}
    for file in vault.scan().files:
        with suppress(NotANote):
            parsed[file.path] = vault.parse(file.path, vault.read(file).text)
    return parsed


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_file_is_read_as_its_owner_meant_it(notes, case):
    expect, note = case["expect"], notes.get(nfc(case["path"]))
    assert (note is not None) == expect.get("indexed", True)
    if note is None:
        return
    for key in expect.keys() & {"recorded_at", "event_time"}:
        assert getattr(note, key) == expect[key]
    for key in expect.keys() & {"tags", "aliases"}:
        assert set(getattr(note, key)) == set(expect[key])
    assert set(expect.get("links", ())) <= set(note.links)
    assert bool(note.warnings) or not expect.get("warns")
    assert not [text for text in expect.get("absent", ()) for passage in note.passages if text in passage.text]
    for wanted in expect.get("passages", ()):
        passage = next(passage for passage in note.passages if wanted["contains"] in passage.text)
        line = passage.line + passage.text.partition(wanted["contains"])[0].count("\n")
        found = {"contains": wanted["contains"], "authorship": passage.authorship, "date": passage.date, "line": line}
        assert wanted.items() <= found.items()
