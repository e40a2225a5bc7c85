import pytest
from gardening import Listener

from memory_garden import Garden
from memory_garden.sync import update


@pytest.fixture
def heard():
    return Listener()


@pytest.fixture
def garden(tmp_path, notes, heard, monkeypatch):
    monkeypatch.setattr(update, "SETTLING_NS", 0)
    # Enough passages that new private words are sought through the index, as in a real vault, and that
    # they fill more than one request.
    notes.write("2020-01-01.md", "\n\n".join(f"Errand number {n} took the whole morning." for n in range(170)))
    with Garden(tmp_path / "home", reporter=heard) as opened:
        opened.init(notes.root, vectors=False)
        yield opened


@pytest.fixture
def given():
    def given(garden, query="quokkas"):
        """The notes from which an MCP host is given that word."""
        garden.sync(vectors=False)
        found = garden.tools("host").call("search_sources", {"query": query, "limit": 20}).results
        return sorted({quote.path for quote in found if query in quote.quote.lower()})

    return given
