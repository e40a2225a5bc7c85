import random
import zlib

import numpy as np

from memory_garden import Garden
from memory_garden.memory.recall import card_vectors
from memory_garden.memory.recall.card_vectors import GONE, CardVectors


def vector(text):
    return np.random.default_rng(zlib.crc32(text.encode())).random(4, np.float32)


def listed(rows):
    return {int(number): (str(layer), row.tolist()) for row, number, layer in zip(*rows, strict=True) if number != GONE}


def test_kept_vectors_follow_every_change_and_leave_an_earlier_request_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(card_vectors, "_SPARE_ROWS", 2)
    chance, kept = random.Random(1), CardVectors("test")
    with Garden(tmp_path, engine="rules") as garden:
        folder = garden.memory._operations.folder
        index = folder.index

        def give_vectors(numbers):
            saved = index.by_numbers(numbers).items()
            index.add_vectors("test", [(n, card, bytes(vector(folder.decode(card).text))) for n, card in saved])

        earlier = kept.current(index, give_vectors)
        for step in range(40):
            as_it_was = listed(earlier)
            file = tmp_path / "memory" / chance.choice(["rule/M1.md", "memory/M2.md", "memory/M3.md"])
            file.parent.mkdir(parents=True, exist_ok=True)
            status = chance.choice(["active", "active", "pending", None])
            file.write_text(f"---\nstatus: {status}\n---\n\nParcel {step}{'!' * step}\n", "utf-8")
            if status is None:
                file.unlink()
            folder.refresh()
            rows = kept.current(index, give_vectors)
            active = folder.cards(["active"])
            assert listed(rows) == {index.number(c.id): (c.layer, vector(c.text).tolist()) for c in active}
            assert listed(earlier) == as_it_was
            earlier = rows
        assert 0 < len(rows.matrix) < 10
