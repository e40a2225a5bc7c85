import os
import pickle
import subprocess
import sys
from types import SimpleNamespace

import pytest

from memory_garden.errors import VaultError
from memory_garden.settings import Settings
from memory_garden.vault import NotANote, Unreadable, Vault
from memory_garden.vault.eviction import is_evicted

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and arbitrary file names")


def paths(entries):
    return sorted(entry.path for entry in entries)


def read(make_vault, data):
    vault = make_vault({"a.md": data})
    return vault.read(vault.scan().files[0]).text


def test_a_missing_vault_or_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()
    for name in ("missing", "file"):
        with pytest.raises(VaultError, match=name):
            Vault(tmp_path / name, Settings(tmp_path)).scan()


def test_other_files_pass_silently_and_a_skipped_folder_is_reported_once(make_vault):
    notes = ["A.MD", "Woodwork/Templates/jig.md", "Works/b.markdown", "conflict at work.md", "冲突与和解.md"]
    others = [".git/a.md", "photo.png", "Templates/a.md", "Templates/b.md", "Work/Old/a.md", "笔记 (冲突副本).md"]
    found = make_vault(dict.fromkeys(notes + others, "Text."), excluded_folders=("./work\\",)).scan()
    assert paths(found.files) == notes
    assert paths(found.skipped) == ["Templates", "Work", "笔记 (冲突副本).md"]


def test_configured_templates_replace_the_usual_folder_name(make_vault):
    settings = {
        ".obsidian/plugins/templater-obsidian/data.json": {"templates_folder": "Forms/"},
        ".obsidian/plugins/periodic-notes/data.json": {"weekly": {"template": "Week"}},
        ".obsidian/templates.json": {"folder": "/"},
    }
    found = make_vault(settings | dict.fromkeys(["Forms/a.md", "Templates/a.md", "Week.md", "Weekend.md"], "")).scan()
    assert paths(found.files) == ["Templates/a.md", "Weekend.md"]


@pytest.mark.parametrize("content", ['{"userIgnoreFilters": [', "[" * 9000, {"userIgnoreFilters": ["/(/", 3]}, b"\0\0"])
def test_broken_obsidian_settings_are_reported_and_the_notes_are_still_found(make_vault, content):
    found = make_vault({".obsidian/app.json": content, "a.md": ""}).scan()
    assert (paths(found.files), paths(found.skipped)) == (["a.md"], [".obsidian/app.json"])


@pytest.mark.parametrize("folder", [".obsidian", ".obsidian-mobile", ".settings"])
@pytest.mark.parametrize("part", ["", "Journal/"])
def test_obsidians_settings_hold_under_any_name_and_for_a_part_of_the_vault(make_vault, tmp_path, folder, part):
    settings = {
        f"{folder}/app.json": {"userIgnoreFilters": ["Journal/Therapy/", "/^Journal/Draft/"]},
        f"{folder}/templates.json": {"folder": "Journal/Forms"},
        f"{folder}/daily-notes.json": {"folder": "Journal", "format": "DD-MM-YY"},
        ".obsidian/app.json" if folder != ".obsidian" else ".other/app.json": {},
    }
    notes = dict.fromkeys((f"Journal/{name}.md" for name in ("04-03-21", "Therapy/a", "Draft 1", "Forms/a")), "")
    vault = Vault(make_vault(settings | notes).root / part, Settings(tmp_path / "home"))
    [file] = vault.scan().files
    assert vault.parse(file.path, "").recorded_at == "2021-03-04"


def test_what_is_evicted_in_place_is_neither_opened_nor_gone(make_vault, monkeypatch):
    vault = make_vault({"a.md": "Evicted", "b.md": "Here."})
    listed = vault.scan().files[0]
    # Only macOS can evict a file, so here its size stands for the flag.
    for module in ("scan", "reader"):
        monkeypatch.setattr(f"memory_garden.vault.{module}.is_evicted", lambda status: status.st_size == len("Evicted"))
    found = vault.scan()
    assert (paths(found.files), paths(found.unreachable)) == (["b.md"], ["a.md"])
    with pytest.raises(Unreadable, match="iCloud"):
        vault.read(listed)
    assert is_evicted(SimpleNamespace(st_flags=0x40000020)) and not is_evicted(SimpleNamespace(st_flags=0x20))


def test_an_evicted_note_is_unreachable_under_its_real_name(make_vault):
    found = make_vault(dict.fromkeys(["Days/.a.md.icloud", ".b.md.icloud", "b.md", ".c.png.icloud"], "")).scan()
    assert (paths(found.files), paths(found.unreachable)) == (["b.md"], ["Days/a.md"])


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() == 0, reason="needs permissions to be enforced")
def test_what_may_not_be_read_is_unreachable_rather_than_gone(make_vault):
    vault = make_vault({"Locked/a.md": "Text.", "b.md": "Text."})
    for name in ("Locked", "b.md"):
        (vault.root / name).chmod(0)
    found = vault.scan()
    (vault.root / "Locked").chmod(0o700)
    assert paths(found.unreachable) == ["Locked"]
    with pytest.raises(Unreadable):
        vault.read(found.files[0])


@linux_only
def test_odd_files_are_skipped_with_a_reason(make_vault):
    vault = make_vault({"caf\u00e9.md": "Composed.", "cafe\u0301.md": "Not.", "huge.md": "", "bad\udcff.md": ""})
    os.truncate(vault.root / "huge.md", 11_000_000)
    os.mkfifo(vault.root / "pipe.md")
    for name, target in {
        "loop": ".",
        "up": "..",
        "gone.md": "nowhere",
        "self.md": "self.md",
        "x.md": "café.md",
    }.items():
        (vault.root / name).symlink_to(target)
    found = vault.scan()
    assert [vault.read(file).text for file in found.files] == ["Composed."]
    assert paths(found.skipped) == [
        "bad?.md",
        "café.md",
        "gone.md",
        "huge.md",
        "loop",
        "pipe.md",
        "self.md",
        "up",
        "x.md",
    ]
    assert len(vault.fingerprint()) == 64


@linux_only
def test_a_link_out_of_the_vault_is_followed_only_when_allowed_and_only_once(make_vault, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/a.md").touch()
    (tmp_path / "outside/again").symlink_to(".")
    (make_vault().root / "Linked").symlink_to(tmp_path / "outside")
    assert "MG_FOLLOW_SYMLINKS" in make_vault().scan().skipped[0].reason
    followed = make_vault(follow_symlinks=True).scan()
    assert (paths(followed.files), paths(followed.skipped)) == (["Linked/a.md"], ["Linked/again"])
    (tmp_path / "outside").rename(tmp_path / "unplugged")
    assert paths(make_vault(follow_symlinks=True).scan().unreachable) == ["Linked"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Calm days.\n平静的日子。\n", "utf-16-le"),
        ("Calm days.\n平静的日子。\n", "utf-16-be"),
        ("Calm days.\n", "utf-32"),
        ("想回家。", "gbk"),
        ("#私密 私密", "gbk"),
        ("\x1b[31mRed\x1b[0m, pasted from a terminal", "utf-8"),
        ("Lonely at the café.\0\n\n#私密\n", "utf-8"),
        ("Lonely at the café.\0\n\n#私密\n", "utf-8-sig"),
        ("我覺得一個人住其實很自在，不必遷就別人的作息，也不必解釋自己。\n", "big5"),
        ("Я больше не думаю, что работа должна занимать всю жизнь человека.\n", "cp1251"),
        ("We met at the café", "cp1252"),
        ("Não há solução, só atenção.", "cp1252"),
    ],
)
def test_text_is_decoded_whichever_program_saved_it(make_vault, text, encoding):
    assert read(make_vault, text.encode(encoding)) == text


def test_one_bad_byte_does_not_garble_the_rest(make_vault):
    assert read(make_vault, "今天".encode() + b"\xff" + "很好\r再见".encode()) == "今天\ufffd很好\n再见"


@pytest.mark.parametrize(
    "data",
    [
        "今天很好".encode()[:-1],
        "It’s “so””".encode()[:-2],
        b"Half" + b"\0" * 900,
        b"\0" * 64,
        "Hi!".encode("utf-16")[:-1],
    ],
)
def test_a_half_written_note_is_unreadable(make_vault, data):
    with pytest.raises(Unreadable):
        read(make_vault, data)


@pytest.mark.parametrize(
    "data", [bytes(range(256)) * 8, b"%PDF-1.7 text", b"GIF89a\1\0\1\0\x80\0\0\xff\xff\xff\0\0\0,"]
)
def test_binary_data_is_not_a_note(make_vault, data):
    with pytest.raises(NotANote):
        read(make_vault, data)


def test_a_note_that_vanishes_after_the_scan_is_unreadable(make_vault):
    vault = make_vault({"a.md": "Text."})
    (file,) = vault.scan().files
    (vault.root / "a.md").unlink()
    with pytest.raises(Unreadable):
        vault.read(file)


def test_the_fingerprint_sees_bytes_and_times_of_any_file(make_vault):
    vault = make_vault({".obsidian/cache": "one"})
    file = vault.root / ".obsidian/cache"
    os.utime(file, (1000, 1000))
    first = vault.fingerprint()
    assert vault.fingerprint() == first
    file.write_bytes(b"two")
    os.utime(file, (1000, 1000))
    second = vault.fingerprint()
    os.utime(file, (2000, 2000))
    assert len({first, second, vault.fingerprint()}) == 3


def test_the_version_changes_with_what_affects_parsing_and_survives_pickling(make_vault):
    changes = [
        {},
        {"date_order": "dmy"},
        {"owner_names": ("A",)},
        {"quoted_folders": ("A",)},
        {"private_folders": ("A",)},
    ]
    versions = [make_vault(**change).version for change in changes]
    assert make_vault(weekly_limit=3).version == versions[0]
    vault = make_vault({".obsidian/daily-notes.json": {"format": "YY.MM.DD"}})
    assert len({*versions, vault.version}) == 6
    assert pickle.loads(pickle.dumps(vault)).parse("21.03.04.md", "").recorded_at == "2021-03-04"


def test_scanning_loads_no_parser(make_vault):
    script = (
        "import sys, pathlib; from memory_garden import settings, vault; from memory_garden.vault.git import history;"
        "root = pathlib.Path(sys.argv[1]); vault.Vault(root, settings.Settings(root)).scan();"
        "print({'yaml', 'pyromark', 'chardet', 'subprocess'} & set(sys.modules))"
    )
    root = make_vault({"a.md": "Text.", ".obsidian/app.json": {}}).root
    assert subprocess.check_output([sys.executable, "-c", script, root], text=True).strip() == "set()"
