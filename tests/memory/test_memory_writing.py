import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_garden.errors import BadInput, Refused
from memory_garden.evaluation import derivation
from memory_garden.memory.cards.secrets import find_secret
from memory_garden.memory.records import Signal
from memory_garden.memory.writing.derivation import derive

ARCHIVE = "The archive lives in room 214."
MOVED = "The archive lives in room 908."


@pytest.mark.parametrize(
    ("signal", "layers", "link"),
    [
        ("The lift is slow. Never book the top floor for deliveries.", ["memory", "rule"], "derived_from"),
        ("冰箱的门关不严，所以千万别把牛奶放在门上。", ["memory", "rule"], "derived_from"),
        ("It turns out our proxy drops large headers. Do not put tokens in them.", ["knowledge", "rule"], "explains"),
        ("To publish, tag it, build it, and upload it. Never publish on a Friday.", ["skill", "rule"], "constrains"),
        ("Run 8 crashed. The cause is that our loader leaks handles.", ["evidence", "knowledge"], "provenance"),
    ],
)
def test_one_signal_derives_linked_cards_in_its_own_words(memory, signal, layers, link):
    written = memory.remember(signal)
    assert [card.layer for card in written.cards] == layers
    assert all(card.text in signal for card in written.cards)
    assert [each.type for each in written.links] == [link]
    assert all(memory.trace(card.id).links == written.links for card in written.cards)


@given(
    st.lists(st.sampled_from([*"。，.,;:\n?", " ", "never ", "so ", "1. ", "then ", "必须", "所以", "disk ", "记住"]))
)
def test_pieces_are_always_cut_from_the_signal(parts):
    signal = "".join(parts) + "x"
    assert all(piece.text.strip() and piece.text in signal for piece in derive(signal))


def test_derivation_holds_its_accuracy_on_the_labelled_signals():
    parts = derivation.evaluate()["parts"]
    assert parts["tuning"]["accuracy"] >= 0.95
    assert parts["held-out"]["accuracy"] >= 0.65


def test_a_dry_run_leaves_no_trace(memory, home):
    written = memory.remember(ARCHIVE, dry_run=True)
    assert (written.committed, len(written.cards)) == (False, 1)
    assert not (home / "memory").exists()


@pytest.mark.parametrize(
    "signal",
    [
        Signal("  "),
        Signal("?!"),
        Signal("x" * 20_001),
        Signal(ARCHIVE, layer="dream"),
        Signal(ARCHIVE, importance=float("nan")),
        Signal(ARCHIVE, importance=1.5),
        Signal(ARCHIVE, valid_from="2024-02-30"),
        Signal(ARCHIVE, valid_from="2024-02-02", valid_until="2023-01-01"),
        Signal("word " * 200, identity=True),
        Signal(" ".join(f"Never open door {n}." for n in range(101))),
    ],
)
def test_a_malformed_signal_is_refused_and_logged(memory, signal):
    written = memory.remember(signal)
    assert (written.committed, written.refused, len(written.reasons)) == (False, True, 1)
    assert memory.cards() == []
    assert [entry.action for entry in memory.audit()] == ["refused"]


@pytest.mark.parametrize(
    ("frame", "secret"),
    [
        ("Our key is {}", "sk-" + "a1B2" * 8),
        ("密钥是{}，别弄丢", "ghp_" + "x9" * 18),
        ("The wifi password is {}.", "swordfish"),
        ("数据库密码：{}", "Tr0ub4dor"),
        ("Use postgres://bob:{}@db/main", "s3cret"),
        ("{}", "-----BEGIN RSA PRIVATE KEY-----"),
        ("Pay with {}", "4111 1111 1111 1111"),
    ],
)
def test_a_secret_is_refused_and_reaches_no_file(memory, home, frame, secret):
    for signal in (Signal(frame.format(secret)), Signal(ARCHIVE, applies_when=frame.format(secret))):
        written = memory.remember(signal)
        assert written.refused and secret not in written.reasons[0]
    assert not any(secret.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "text",
    [
        "The password is stored in the safe.",
        "A password is required.",
        "The API key is $SERVICE_API_KEY.",
        "The token is refreshed hourly.",
        "数据库密码放在保险柜里。",
        "See task-management-for-the-2024-quarterly-plan.",
    ],
)
def test_saying_where_a_secret_is_kept_is_safe(text):
    assert find_secret(text) is None


def test_a_duplicate_merges_and_keeps_the_higher_importance(memory):
    first = memory.remember(ARCHIVE).cards[0]
    memory.remember(Signal("the archive lives in  room 214", importance=0.8))
    memory.remember(ARCHIVE)
    assert [(c.id, c.mentions, c.importance, c.text) for c in memory.cards()] == [(first.id, 3, 0.8, ARCHIVE)]


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        (ARCHIVE, MOVED, "pending"),
        ("例会在周三。", "例会在周四。", "pending"),
        ("The van needs diesel.", "The van does not need diesel.", "pending"),
        ("我喜欢喝咖啡。", "我不喜欢喝咖啡。", "pending"),
        ("Always deploy on Fridays.", "Never deploy on Fridays.", "pending"),
        ("Never deploy on Fridays.", "Never deploy on Sundays.", "active"),
        ("Invoice 12 was paid.", "Invoice 13 was paid.", "active"),
        ("Mina writes C++.", "Mina writes C#.", "active"),
        ("The kitchen printer supports colour.", "The lobby printer does not support colour.", "active"),
        ("Never deploy without a backup.", "Always deploy with a backup.", "active"),
        (Signal(ARCHIVE, valid_until="2020-01-01"), MOVED, "active"),
    ],
)
def test_only_a_real_conflict_waits_for_review(memory, old, new, status):
    first, second = memory.remember(old).cards[0], memory.remember(new).cards[0]
    assert (second.status, len(memory.cards())) == (status, 2)
    assert memory.graph().conflicts == (((second.id, first.id),) if status == "pending" else ())


def test_approving_a_conflict_supersedes_the_old_card_unless_it_is_protected(memory):
    old, new = memory.remember(Signal(ARCHIVE, importance=0.7)).cards[0], memory.remember(MOVED).cards[0]
    with pytest.raises(Refused, match="protected"):
        memory.approve(new.id)
    assert [card.text for card in memory.recall("archive").cards] == [MOVED, ARCHIVE]
    assert "not reviewed yet" in memory.recall("archive").context
    memory.approve(new.id, override=True)
    assert [card.text for card in memory.recall("archive").cards] == [MOVED]
    assert memory.trace(old.id).cards[0].superseded_by == new.id
    with pytest.raises(BadInput, match="not waiting"):
        memory.reject(new.id)


def test_cards_kept_side_by_side_are_not_raised_again(memory):
    old, new = memory.remember(ARCHIVE).cards[0], memory.remember(MOVED).cards[0]
    memory.approve(new.id, keep_both=True)
    for card in (old, new):
        memory.forget(card.id)
        assert memory.restore(card.id).cards[0].status == "active"
    assert memory.govern().suggestions == ()


def test_restoring_is_no_way_round_review(memory):
    memory.remember(ARCHIVE)
    new = memory.remember(MOVED).cards[0]
    for set_aside in (memory.forget, memory.reject):
        set_aside(new.id)
        assert memory.restore(new.id).cards[0].status == "pending"


def test_forgetting_keeps_the_file_and_every_step_is_logged(memory, home):
    card = memory.remember(Signal(ARCHIVE, importance=0.9)).cards[0]
    with pytest.raises(Refused):
        memory.forget(card.id)
    memory.forget(card.id.lower(), override=True)
    assert memory.recall("archive").blindspot and (home / card.file).is_file()
    assert memory.restore(card.id).cards == (card,)
    assert [entry.action for entry in memory.audit()] == ["restored", "forgotten", "refused", "written"]


def test_processes_that_write_at_once_lose_nothing_and_merge_their_duplicates(memory, cli):
    facts = [ARCHIVE, ARCHIVE, ARCHIVE, "The van needs diesel."]
    writers = [subprocess.Popen(cli.argv("memory", "remember", fact), stdout=subprocess.DEVNULL) for fact in facts]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert {card.text: card.mentions for card in memory.cards()} == {ARCHIVE: 3, facts[-1]: 1}
    assert len(memory.audit()) == 4


def test_a_card_that_starts_later_leaves_the_old_one_standing_until_then(memory):
    old = memory.remember("The archive lives in room 214.").cards[0]
    new = memory.remember(Signal("The archive lives in room 908.", valid_from="2999-01-01")).cards[0]
    memory.approve(new.id)
    held = {card.id: card.valid_until for card in memory.recall("archive").cards}
    assert held == {old.id: "2998-12-31", new.id: None}
    assert not memory.govern().suggestions


@pytest.mark.parametrize(
    ("text", "refused"),
    [
        ("Run mysql --password hunter22 to get in.", True),
        ("家里 wifi 密码 hunter2024", True),
        ("Send Authorization: Basic bWFkZTp1cC1leGFtcGxl", True),
        ("My card is 4111111111111111.", True),
        ("Order 4111111111111111 has shipped.", False),
        ("We hash each password sha256 first.", False),
    ],
)
def test_a_secret_is_known_without_its_usual_punctuation(memory, text, refused):
    assert memory.remember(text).refused == refused
