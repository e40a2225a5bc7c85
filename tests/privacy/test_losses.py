from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from memory_garden import Garden
from memory_garden.errors import StoreError


@pytest.fixture(params=[Path.unlink, lambda file: file.write_bytes(b"")], ids=["deleted", "emptied"])
def lost(request, garden):
    garden.correct("2020-01-01.md", private=True)
    export = garden.export().path
    garden.close()
    request.param(garden.settings.home / "garden.db")
    return export


def test_a_lost_database_is_reported_with_the_way_back_until_that_is_taken(garden, notes, lost):
    with Garden(garden.settings.home) as new:
        for attempt in (garden.sync, new.sync, new.status, new.export, lambda: new.init(notes.root)):
            with pytest.raises(StoreError, match="missing or empty") as refusal:
                attempt()
            assert lost in str(refusal.value)
        assert [check.state for check in new.doctor() if check.name == "database"] == ["problem"]
        new.import_(lost)
        assert new.inspect("2020-01-01.md").private


def test_a_lost_database_can_be_given_up(garden, lost):
    with Garden(garden.settings.home) as new:
        assert new.init(accept_loss=True).added == 1


def test_settings_saved_at_once_are_all_kept(tmp_path):
    wanted = {"private_folders": ("Therapy",), "weekly_limit": 3, "date_order": "dmy", "owner_names": ("Ann",)}
    for home in (tmp_path / str(attempt) for attempt in range(5)):
        with ThreadPoolExecutor(len(wanted)) as pool:
            list(pool.map(lambda change, home=home: Garden(home).configure(dict([change])), wanted.items()))
        assert Garden(home).settings.shown().items() >= wanted.items()


def test_an_export_goes_to_a_drive_that_has_no_permissions(garden, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(1, "Operation not permitted")

    (stick := tmp_path / "stick").mkdir(0o755)
    monkeypatch.setattr(Path, "chmod", refuse)
    assert garden.export(stick).counts["notes"] == 1
