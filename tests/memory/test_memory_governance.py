import pytest

from memory_garden.errors import NotFound
from memory_garden.memory.records import STATUSES, Signal

BOILER = ("The attic boiler burns oil.", "Jo services the attic boiler.", "A red switch starts the attic boiler.")


@pytest.fixture
def by_hand(home):
    def write(id_, text, **properties):
        (home / "memory").mkdir(exist_ok=True)
        lines = "".join(f"{name}: {value}\n" for name, value in {"recorded_at": "2020-01-01", **properties}.items())
        (home / f"memory/{id_}.md").write_text(f"---\n{lines}---\n{text}\n", "utf-8")

    return write


def test_governance_only_suggests_until_it_is_applied(memory, by_hand):
    by_hand("expired", "The ferry sails at dawn.", valid_until="2021-01-01")
    by_hand("protected", "The bridge is shut.", valid_until="2021-01-01", importance=0.7)
    by_hand("junk", "好的，谢谢")
    by_hand("old-run", "Build 7 failed.", layer="evidence")
    by_hand("cited-run", "Build 9 crashed.", layer="evidence")
    by_hand("often", "Builds need memory.", mentions=3, provenance="cited-run")
    by_hand("first", "The archive lives in room 214.")
    by_hand("second", "The archive lives in room 908.", recorded_at="2022-01-01")
    by_hand("van", "The van needs diesel.")
    by_hand("van-again", "the van needs diesel", recorded_at="2022-01-01")
    before, suggested = memory.cards(), memory.govern()
    assert {step.cards[0]: step.action for step in suggested.suggestions} == {
        "second": "review",
        "expired": "archive",
        "old-run": "archive",
        "van-again": "archive",
        "junk": "quarantine",
        "often": "reweigh",
    }
    assert memory.cards() == before

    applied = memory.govern(apply=True)
    after = {card.id: card for card in memory.cards(statuses=STATUSES)}
    assert [after[id_].status for id_ in ("second", "expired", "junk")] == ["pending", "archived", "quarantined"]
    assert (after["often"].importance, memory.graph().conflicts) == (0.65, (("second", "first"),))
    assert (memory.batches(), memory.batch(applied.id)) == ([applied, suggested], applied)
    assert memory.govern().suggestions == ()
    assert memory.restore("junk").cards[0].status == "active"
    with pytest.raises(NotFound):
        memory.batch("B0")


def test_related_facts_propose_one_knowledge_card_with_provenance(memory):
    facts = {memory.remember(text).cards[0].id for text in BOILER}
    memory.remember("The van needs diesel.")
    (step,) = memory.govern(apply=True).suggestions
    (card,) = memory.review_queue()
    assert (card.id, card.layer) == (step.created, "knowledge")
    assert {(link.type, link.target) for link in card.links} == {("provenance", id_) for id_ in facts}
    assert all(text in card.text for text in BOILER)
    memory.reject(card.id)
    assert memory.govern().suggestions == ()


def test_a_synthesis_turns_private_with_any_of_its_facts(memory, agent):
    for text in BOILER:
        memory.remember(text)
    memory.approve(memory.govern(apply=True).suggestions[0].created)
    assert len(agent().cards("knowledge", None, 10)) == 1
    memory.remember(Signal(BOILER[0], private=True))
    assert agent().cards("knowledge", None, 10) == []


def test_a_forgotten_fact_does_not_live_on_in_the_card_that_gathered_it(memory):
    facts = [memory.remember(f"The lake house {fact}.").cards[0] for fact in ("sleeps six", "needs paint", "has mice")]
    (step,) = memory.govern(apply=True).suggestions
    memory.approve(step.created)
    memory.forget(facts[2].id)
    assert "mice" not in memory.recall("lake house").context
    assert [card.id for card in memory.review_queue()] == [step.created]
