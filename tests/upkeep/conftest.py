import pytest
from upkeep.lived import live_in

from memory_garden import Garden


@pytest.fixture
def lived(tmp_path, notes):
    """A garden that holds every kind of record, most of them about Diary.md."""
    with Garden(tmp_path / "home") as garden:
        live_in(garden, notes)
        yield garden
