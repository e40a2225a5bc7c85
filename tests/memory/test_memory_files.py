import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from gardening import Listener
from hypothesis import assume, given
from hypothesis import strategies as st

from memory_garden import Garden
from memory_garden.errors import BadInput, StoreError
from memory_garden.evaluation.benchmark.memory import measure
from memory_garden.memory.cards import cardfile, hand_edits
from memory_garden.memory.cards.secrets import find_secret
from memory_garden.memory.records import Card, Link

ARCHIVE = "The archive lives in room 214."


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def texts(memory, query):
    return [card.text for card in memory.recall(query).cards]


def eventually(holds):
    for _ in range(500):
        if holds():
            return True
        time.sleep(0.01)
    return False


awkward = st.lists(
    st.sampled_from(["---", "\n", ": ", "no", "null", "'", '"', "[[", "#", "记", "\x1b", "😀", "- ", "a"])
)


@given(text=awkward.map("".join), when=awkward.map("".join))
def test_a_card_reads_back_as_it_was_written(tmp_path_factory, text, when):
    assume(text.strip() and not find_secret(text))
    home, links = tmp_path_factory.getbasetemp(), (Link("M1", "M2", "explains"),)
    card = Card("M1", "rule", text.strip(), file="M1.md", recorded_at="2024-01-02T03:04:05+08:00", links=links)
    card = replace(card, applies_when=" ".join(when.split()) or None, valid_until="2030-01-01", conflicts_with=("M3",))
    (home / card.file).write_bytes(cardfile.render(card).encode())
    assert cardfile.read(home, card.file) == card


@given(
    st.lists(st.sampled_from(["---\n", "id: ", "layer: ", "evidence: ", "mentions: ", "[", "{", "*a", "1", "\n", "x"]))
)
def test_any_file_is_a_card_or_a_clear_problem(tmp_path_factory, parts):
    home = tmp_path_factory.getbasetemp()
    (home / "M1.md").write_text("---\n" + "".join(parts) + "\n---\nText", "utf-8")
    try:
        assert cardfile.read(home, "M1.md").text.endswith("Text")
    except BadInput as error:
        assert "\n" not in str(error)


def test_hand_edits_are_picked_up_and_survive_the_next_write(memory, home):
    card = memory.remember(ARCHIVE).cards[0]
    edit(home / card.file, "room 214", "the cellar")
    edit(home / card.file, "status:", "tags:\n  - office\nstatus:")
    assert texts(memory, "archive") == ["The archive lives in the cellar."]
    memory.forget(card.id)
    assert all(part in (home / card.file).read_text("utf-8") for part in ("tags:\n  - office\n", "cellar", "forgotten"))


def test_a_plain_note_in_a_layers_folder_is_a_card_until_it_is_removed(memory, home):
    (home / "memory/rule").mkdir(parents=True)
    (home / "memory/rule/Quiet hours.md").write_bytes("\ufeffNo drilling at night.\r\n".encode())
    assert [(card.id, card.text) for card in memory.gate("drilling").rules] == [
        ("Quiet hours", "No drilling at night.")
    ]
    (home / "memory/rule/Quiet hours.md").unlink()
    assert memory.cards() == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("layer: memory", "layer: dream"),
        ("0.5", "high"),
        ("status: active", "status: [a"),
        ("room 214", "password=abc123"),
    ],
)
def test_a_broken_card_is_reported_and_left_on_disk(memory, home, old, new):
    card, listener = memory.remember(ARCHIVE).cards[0], Listener()
    edit(home / card.file, old, new)
    watching = Garden(home, reporter=listener).memory
    assert [problem.path for problem in watching.reindex().broken] == [card.file]
    assert watching.cards() == [] and len(listener.notices) == 1
    edit(home / card.file, new, old)
    assert watching.cards() == [card]


def test_a_copy_with_the_same_id_is_reported_until_it_is_the_only_one(memory, home):
    card = memory.remember(ARCHIVE).cards[0]
    shutil.copy(home / card.file, home / "memory/memory/A conflicted copy.md")
    assert (memory.cards(), len(memory.health().broken)) == ([card], 1)
    (home / card.file).unlink()
    assert [each.file for each in memory.cards()] == ["memory/memory/A conflicted copy.md"]


def test_copying_the_folder_carries_the_whole_memory(memory, home, tmp_path):
    memory.remember("The lift is slow. Never book the top floor.")
    memory.govern()
    shutil.copytree(home / "memory", tmp_path / "other/memory")
    other = Garden(tmp_path / "other").memory
    assert (set(other.cards()), other.graph().links) == (set(memory.cards()), memory.graph().links)
    assert (other.audit(), other.batches()) == (memory.audit(), memory.batches())


def test_nothing_is_committed_when_the_file_cannot_be_written(memory, home):
    (home / "memory").mkdir()
    (home / "memory/memory").write_text("in the way", "utf-8")
    with pytest.raises(StoreError):
        memory.remember(ARCHIVE)
    assert memory.cards() == []


def test_an_audit_line_cut_short_costs_only_itself(memory, home):
    memory.remember(ARCHIVE)
    with (home / "memory/audit.jsonl").open("ab") as log:
        log.write(b'{"at": "20')
    memory.remember("The van needs diesel.")
    assert [entry.action for entry in memory.audit()] == ["written", "written"]


def test_a_large_memory_hears_of_edits_from_any_thread(memory, home, monkeypatch):
    monkeypatch.setattr(hand_edits, "_WORTH_WATCHING", 1)
    card = memory.remember(ARCHIVE).cards[0]
    memory.cards()
    edit(home / card.file, "room 214", "the cellar")
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(eventually, lambda: texts(memory, "cellar")).result()
    (home / "memory/memory").rename(home / "memory/facts")
    assert eventually(lambda: [each.file for each in memory.cards()] == [f"memory/facts/{card.id}.md"])


def test_the_benchmark_measures_a_memory_that_follows_its_files():
    figures = measure(cards=50)
    assert figures["hand_edits_recalled"] == figures["hand_edits"]
    assert figures["write_ms"] > 0 and figures["recall_ms"] > 0


def test_links_and_privacy_survive_a_rename_in_obsidian(memory, home, agent):
    fact, rule = memory.remember("The staging database is shared. Never migrate staging without a backup.").cards
    source = (home / fact.file).rename(home / "memory/Our staging.md")
    source.write_text(source.read_text("utf-8") + "#private", "utf-8")
    (home / rule.file).write_text((home / rule.file).read_text("utf-8").replace(fact.id, source.stem), "utf-8")
    for _ in range(2):
        assert [card.id for card in memory.gate("migrate staging").facts] == [fact.id]
        assert agent().recall("staging").blindspot
        memory.reindex()


@pytest.mark.parametrize("name", ["Jo's birthday", "备份（重要）", "Cafe\u0301"])
def test_any_name_that_obsidian_can_link_to_serves_as_an_id(memory, home, name):
    (home / "memory").mkdir(exist_ok=True)
    (home / f"memory/{name}.md").write_text("Jo was born in May.", "utf-8")
    assert [card.id for card in memory.cards()] == [name.replace("e\u0301", "é")]
