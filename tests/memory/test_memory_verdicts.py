import shutil
from dataclasses import replace

import pytest
from gardening import AGAINST_RUNNING, FOR_RUNNING

from memory_garden import Garden, Reporter
from memory_garden.errors import NotFound, Refused, VaultError
from memory_garden.memory.records import STATUSES, Signal
from memory_garden.store import Store


def derive_by_hand(home, source):
    (home / "memory/Mine.md").write_text(f'---\nderived_from: "[[{source.id}]]"\n---\nRunning shoes matter.', "utf-8")


def test_only_an_accurate_verdict_becomes_a_card_with_both_quotes(garden, memory, candidate):
    garden.react(candidate.id, "true")
    garden.add_verdict(candidate.id, "partly_accurate")
    assert memory.cards() == []
    garden.add_verdict(candidate.id, "accurate")
    (card,) = memory.recall("running").cards
    assert AGAINST_RUNNING in card.text and FOR_RUNNING in card.text
    assert (card.valid_from, card.evidence) == ("2023-06-01", (candidate.earlier, candidate.later))
    memory.reindex()
    memory.follow_verdicts()
    assert (memory.cards(), len(memory.audit())) == ([card], 1)


def test_retracting_withdraws_the_card_and_puts_what_rests_on_it_in_doubt(garden, memory, home, candidate):
    verdict = garden.add_verdict(candidate.id, "accurate")
    (card,) = memory.cards()
    derive_by_hand(home, card)
    garden.retract_verdict(verdict.id)
    assert memory.recall("running").blindspot
    assert [each.id for each in memory.review_queue()] == ["Mine"]
    memory.forget(card.id)
    with pytest.raises(Refused, match="retracted"):
        memory.restore(card.id)


def test_a_forgotten_card_stays_forgotten(garden, memory, candidate):
    garden.add_verdict(candidate.id, "accurate")
    memory.forget(memory.cards()[0].id)
    memory.follow_verdicts()
    assert memory.cards() == []


def test_a_later_change_supersedes_the_card_until_it_is_retracted(garden, memory, home, notes, candidate):
    first = garden.add_verdict(candidate.id, "accurate")
    notes.write("2025-02-01.md", "I hate running in the morning.")
    garden.sync()
    (latest,) = garden.inspect("2025-02-01.md").passages
    verdict = replace(first, id="V2", subject_id="C2", topic="renamed", earlier=first.later, later=latest)
    Store(home, Reporter()).feedback.add_verdict(verdict)
    memory.follow_verdicts()
    assert [card.valid_from for card in memory.recall("running").cards] == ["2025-02-01"]
    garden.retract_verdict(verdict.id)
    assert [card.valid_from for card in memory.recall("running").cards] == ["2023-06-01"]


def test_a_note_made_private_later_hides_its_card_and_all_derived_from_it(
    garden, memory, home, notes, agent, candidate
):
    garden.add_verdict(candidate.id, "accurate")
    (card,), reviewer = memory.cards(), agent("review")
    derive_by_hand(home, card)
    assert len(reviewer.recall("running").cards) == 2
    assert set(garden.sent()[0].passages) == {"2020-01-05.md:1", "2023-06-01.md:1", card.id, "Mine"}
    notes.write("2020-01-05.md", f"{AGAINST_RUNNING}\n\n#private")
    assert reviewer.recall("running").blindspot and reviewer.cards(None, None, 10) == []
    for reach in (reviewer.trace, reviewer.forget):
        with pytest.raises(NotFound):
            reach(card.id)
    assert len(memory.recall("running").cards) == 2


def test_no_card_leaves_while_the_vault_cannot_be_read(memory, notes, agent, candidate):
    memory.remember("The running club meets at the pier.")
    shutil.rmtree(notes.root)
    for ask in (agent().recall, agent().gate):
        with pytest.raises(VaultError):
            ask("running")
    assert memory.recall("running").cards


def test_a_verdicts_card_gives_the_subject_both_views_and_their_dates(garden, memory, candidate):
    garden.add_verdict(candidate.id, "accurate")
    (card,) = memory.cards()
    assert card.text.startswith("On running")
    assert card.text.endswith(
        f"since 2023-06-01 is: “{FOR_RUNNING}” Before that (2020-01-05) it was: “{AGAINST_RUNNING}”"
    )


def test_a_verdicts_card_that_the_user_replaced_stays_replaced(garden, memory, candidate):
    garden.add_verdict(candidate.id, "accurate")
    new = memory.remember(Signal("I gave up running.", supersedes=memory.cards()[0].id)).cards[0]
    memory.follow_verdicts()
    assert memory.cards() == [new]


def test_an_agent_cannot_learn_of_a_private_card_by_writing_near_it(memory, agent):
    memory.remember(Signal("The safe is in room 3.", private=True))
    writer = agent("write")
    for text in ("The safe is in room 3.", "The safe is in room 4."):
        written = writer.remember(Signal(text), dry_run=True)
        assert (written.cards[0].status, written.reasons) == ("active", ())


def test_erasing_a_note_leaves_none_of_its_words_in_the_memory(garden, memory, home, candidate):
    garden.add_verdict(candidate.id, "accurate")
    (card,) = memory.cards()
    derive_by_hand(home, card)
    shutil.copy(home / card.file, home / "memory/A conflicted copy of the card.md")
    kept = memory.remember("The van needs diesel.").cards[0]
    memory.govern()
    assert {each.id for each in memory.cards_from_note(candidate.later.note_id)} == {card.id, "Mine"}
    memory.erase_note(candidate.later.note_id)
    assert memory.cards(statuses=STATUSES) == [kept]
    assert not any(b"unning" in path.read_bytes() for path in (home / "memory").rglob("*") if path.is_file())


def test_a_card_follows_its_note_to_a_new_name(garden, memory, notes, agent, candidate):
    garden.add_verdict(candidate.id, "accurate")
    assert agent().recall("running").cards
    notes.move("2020-01-05.md", "Old/2020-01-05.md")
    (card,) = agent().recall("running").cards
    assert card.evidence[0].path == "Old/2020-01-05.md" and memory.cards() == [card]
    assert "Old/2020-01-05.md:1" in garden.sent()[0].passages


def test_one_change_has_one_card_however_often_it_is_judged(garden, memory, home, candidate):
    garden.add_verdict(candidate.id, "accurate")
    (card,) = memory.cards()
    derive_by_hand(home, card)
    garden.add_verdict(candidate.id, "accurate", "With a note this time.")
    answer = garden.ask("Has my view of running changed?")
    garden.add_verdict(answer.id, "accurate")
    assert {(each.id, each.status) for each in memory.cards(statuses=STATUSES)} == {
        (card.id, "active"),
        ("Mine", "active"),
    }
    denial = garden.add_verdict(answer.id, "not_a_change")
    assert memory.recall("running").blindspot
    garden.retract_verdict(denial.id)
    assert [each.id for each in memory.recall("running").cards] == [card.id]


def test_a_card_deleted_by_hand_does_not_come_back(garden, memory, home, candidate):
    garden.add_verdict(candidate.id, "accurate")
    (home / memory.cards()[0].file).unlink()
    memory.follow_verdicts()
    assert memory.cards() == []


def test_a_card_copied_to_another_home_is_not_withdrawn_there(garden, home, candidate, tmp_path):
    garden.add_verdict(candidate.id, "accurate")
    shutil.copytree(home / "memory", tmp_path / "other/memory")
    with Garden(tmp_path / "other") as other:
        other.memory.follow_verdicts()
        assert [card.status for card in other.memory.cards()] == ["active"]
