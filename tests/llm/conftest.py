import json
import re
from contextlib import ExitStack

import pytest
from gardening import Listener
from scripted import ScriptedEndpoint, text

from memory_garden import Garden

VIEW = re.compile(r"I (love|hate) (\w+)[^.]*\.")


class Reader:
    """A model that understands "I love X." and "I hate X.". `before[stage]` may answer in its place."""

    def __init__(self):
        self.before, self.asked = {}, []

    def __call__(self, request):
        data = json.loads(request["messages"][1]["content"])
        stage = list(data)[-1]
        self.asked.append((stage, data))
        return self.before.get(stage, lambda _: None)(data) or text(getattr(self, stage)(data[stage]))

    @property
    def stages(self):
        return [stage for stage, _ in self.asked]

    def passages(self, rows):
        found = ((row["id"], view) for row in rows for view in VIEW.finditer(row["text"]))
        return {"views": [{"passage": id_, "quote": view[0], "topic": view[2]} for id_, view in found]}

    def views(self, rows):
        first, pairs = {}, {}
        for row, view in ((row, view) for row in rows if (view := VIEW.search(row["quote"]))):
            id_, side = first.setdefault(view[2], (row["id"], view[1]))
            if side != view[1]:
                pairs[view[2]] = {"earlier": id_, "later": row["id"], "topic": view[2], "confidence": 0.9}
        return {"pairs": list(pairs.values())}


@pytest.fixture
def reader():
    return Reader()


@pytest.fixture
def endpoint(reader):
    with ScriptedEndpoint(reader) as served:
        yield served


@pytest.fixture
def listener():
    return Listener()


@pytest.fixture
def connect(tmp_path, notes, endpoint, listener):
    """Opens a garden on `notes` that uses the endpoint as a remote one, with consent."""
    with ExitStack() as stack:

        def opened(home="home", **settings):
            settings = endpoint.settings | {"llm_remote": True, "models_dir": tmp_path / "no models"} | settings
            garden = stack.enter_context(Garden(tmp_path / home, reporter=listener, **settings))
            garden.init(notes.root, vectors=False)
            garden.grant_consent("extract")
            return garden

        yield opened
