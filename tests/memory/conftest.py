import pytest
from gardening import AGAINST_RUNNING, FOR_RUNNING

from memory_garden import Garden


@pytest.fixture
def memory(garden):
    return garden.memory


@pytest.fixture
def home(garden):
    return garden.settings.home


@pytest.fixture
def agent(garden):
    """Makes an outside program with the given role."""

    def make(role="read", name=None):
        secret = None if role == "read" else garden.memory.tokens.create(name or role, role).secret
        return garden.memory.for_agent("host", secret, sync=lambda: garden.sync(vectors=False))

    return make


@pytest.fixture
def reopened(home):
    """The same garden's memory under other settings."""
    return lambda **settings: Garden(home, **settings).memory


@pytest.fixture
def candidate(garden, notes):
    notes.write("2020-01-05.md", AGAINST_RUNNING)
    notes.write("2023-06-01.md", FOR_RUNNING)
    (found,) = garden.discover(everything=True).candidates
    return found
