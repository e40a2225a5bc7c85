import os

import pytest
from gardening import Cli, Notes
from hypothesis import settings

from memory_garden import Garden

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's settings, garden or language."""
    for name in [name for name in os.environ if name.startswith("MG_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MG_ENGINE", "rules")
    monkeypatch.setenv("MG_LANGUAGE", "en")
    monkeypatch.setenv("MG_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def notes(tmp_path):
    return Notes(tmp_path / "my vault 笔记")


@pytest.fixture
def garden(tmp_path, notes):
    """A garden on the `notes` vault, which is empty until the test writes to it."""
    with Garden(tmp_path / "home") as opened:
        opened.init(notes.root)
        yield opened


@pytest.fixture
def demo(tmp_path):
    with Garden(tmp_path / "demo", public_demo_mode=True) as opened:
        opened.init()
        yield opened


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path / "home")
