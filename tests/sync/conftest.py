import pytest
from gardening import Listener

from memory_garden import Garden
from memory_garden.sync import update


@pytest.fixture(autouse=True)
def settled(monkeypatch):
    """Files count as old at once, so that sync trusts their times as it does in a real vault."""
    monkeypatch.setattr(update, "SETTLING_NS", 0)


@pytest.fixture
def heard():
    return Listener()


@pytest.fixture
def garden(tmp_path, notes, heard):
    with Garden(tmp_path / "home", reporter=heard) as opened:
        opened.init(notes.root, vectors=False)
        yield opened
