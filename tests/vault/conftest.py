import json

import pytest

from memory_garden.settings import Settings
from memory_garden.vault import Vault


@pytest.fixture
def make_vault(tmp_path):
    """A vault holding `files`, whose contents are text, bytes, or a dict for JSON."""

    def make(files=None, **settings):
        root = tmp_path / "vault"
        root.mkdir(exist_ok=True)
        for path, content in (files or {}).items():
            content = json.dumps(content) if isinstance(content, dict) else content
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Vault(root, Settings(tmp_path / "home", **settings))

    return make


@pytest.fixture
def parse(make_vault):
    return lambda text, path="Note.md", **settings: make_vault(**settings).parse(path, text)
