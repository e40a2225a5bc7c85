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
        named = ((VIEW.search(row["quote"]), row["id"]) for row in rows)
        return {"topics": [{"name": view[2] if view else "other", "views": [id_]} for view, id_ in named]}

    def timelines(self, rows):
        def pair(views):
            changed = ("hate" in views[0]["quote"]) != ("hate" in views[-1]["quote"]) or views[-1].get("changed")
            relation = "true_change" if changed else "wording_drift"
            return {"earlier": 1, "later": len(views), "relation": relation, "confidence": 0.9}

        return {"timelines": [{"id": row["id"], "pairs": [pair(row["views"])]} for row in rows]}

    def changes(self, _):
        return {"repeats": []}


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
