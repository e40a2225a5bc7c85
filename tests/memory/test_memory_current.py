"""A newer card is never hidden behind the one that it may replace."""

import pytest
from typer.testing import CliRunner

from memory_garden.cli import app
from memory_garden.cli.session import Session
from memory_garden.errors import BadInput, Refused
from memory_garden.memory.records import Signal

BOSTON, DENVER = "I live in Boston.", "I moved to Denver last month."
OTHERS = ("My sister lives in Leeds.", "打印机在二楼。", "Invoices go out on Monday.", "The archive lives in room 214.")


def texts(cards):
    return [card.text for card in cards]


def write(memory, text, **said):
    return memory.remember(Signal(text, **said)).cards[0]


@pytest.mark.parametrize(
    ("old", "new", "query"),
    [
        (BOSTON, DENVER, "where do I live"),
        (BOSTON, "I now live in Denver.", "Boston"),
        ("We write end-to-end tests in Cypress.", "The team has switched to Playwright.", "write an end-to-end test"),
        ("我在杭州的一家银行上班。", "我上个月跳槽去了一家做游戏的公司。", "我在哪里上班"),
        ("My apartment is in Lisbon.", "My wife and I relocated to Porto.", "which city am I in?"),
        ("我在西安租房住。", "年初搬到重庆了。", "我住在哪"),
        ("I teach maths.", "Friday was my last day there.", "what do I do for a living"),
        ("我在字节做后端。", "下周去美团报到。", "我在哪家公司"),
        ("我们用 Jira 管任务。", "团队已经全面切到 Linear 了。", "建一个任务"),
        ("I am married to Tom.", "Tom and I separated in the spring.", "what is my relationship status"),
        ("I use a Samsung S21.", "Got an iPhone 16 yesterday.", "what phone do I have"),
        ("You can reach me on 555-0142.", "My number changed to 555-0199.", "what is my phone number"),
        ("我无辣不欢。", "医生让我以后别吃辣了。", "我有什么忌口"),
        ("My accountant is Ines.", "My new accountant is called Omar.", "Ines"),
        ("The choir rehearses in the chapel.", "The choir has moved to the library.", "chapel"),
    ],
)
def test_the_older_card_is_offered_and_never_recalled_alone(memory, old, new, query):
    for other in (*OTHERS, old):
        memory.remember(other)
    assert texts(memory.remember(new, dry_run=True).related) == [old]
    assert texts(memory.remember(new).related) == [old]
    memory.reindex()
    found = memory.recall(query)
    assert {old, new} <= set(texts(found.cards))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (BOSTON, "She moved to Paris."),
        ("我住在南京。", "他搬到了上海。"),
        ("我住在南京。", "小王搬到了上海。"),
        ("My sister lives in Leeds.", "My wife and I moved to Ghent."),
        (BOSTON, "The server address changed."),
        ("I work at a bank.", "The build job now runs nightly."),
        ("我在银行上班。", "这个工作流改成了三步。"),
        ("我用的是 iPhone。", "我买了一袋小米。"),
        ("We track bugs in Jira.", "We switched to a linear model."),
    ],
)
def test_another_persons_change_or_another_sense_of_a_word_replaces_nothing(memory, old, new):
    memory.remember(old)
    assert memory.remember(new).related == ()
    assert memory.recall(old).newer == {}


def test_an_order_that_only_uses_a_matters_word_recalls_no_card_on_it(memory):
    memory.remember("I teach maths.")
    assert memory.recall("make my tests work").blindspot


def test_a_question_finds_the_card_on_its_matter_without_a_shared_word(memory):
    for text in (*OTHERS, DENVER):
        memory.remember(text)
    assert DENVER in texts(memory.recall("where do I live?").cards)
    assert memory.recall("where do penguins roost?").blindspot


def test_both_are_dated_and_a_small_budget_drops_the_older(memory, home):
    (home / "memory").mkdir(exist_ok=True)
    (home / "memory/Old.md").write_text(f"---\nrecorded_at: 2021-05-01\n---\n{BOSTON}", "utf-8")
    new = write(memory, DENVER, valid_from="2020-02-01")
    found = memory.recall("Boston")
    assert (texts(found.cards), found.newer) == ([DENVER, BOSTON], {"Old": (new.id,)})
    assert "since 2020-02-01" in found.context and "2021-05-01; may be out of date" in found.context
    for budget in range(100, len(found.context), 10):
        assert texts(memory.recall("Boston", budget=budget).cards) in ([], [DENVER])


def test_a_chain_leads_to_the_latest_and_a_private_successor_stays_hidden(memory, agent):
    for text in (BOSTON, DENVER, "We relocated to Austin."):
        memory.remember(text)
    write(memory, "I moved to Oslo.", private=True)
    assert texts(agent().recall("Boston").cards) == ["We relocated to Austin.", DENVER, BOSTON]
    assert texts(memory.recall("Boston").cards)[0] == "I moved to Oslo."


def test_cards_that_both_hold_are_not_raised_again(memory):
    old, new = write(memory, BOSTON), write(memory, DENVER)
    memory.link(new.id, "beside", old.id)
    assert (memory.related(new.id), texts(memory.recall("Boston").cards)) == ((), [BOSTON])


def test_superseding_respects_protection_keeps_privacy_and_can_be_undone(memory, agent):
    old = write(memory, BOSTON, importance=0.9, private=True)
    signal = Signal("I live in Denver.", supersedes=old.id)
    with pytest.raises(Refused, match="protected"):
        memory.remember(signal)
    memory.remember(signal, dry_run=True, override=True)
    assert memory.cards() == [old]
    written = memory.remember(signal, override=True)
    assert (written.related, texts(memory.recall("where do I live").cards)) == ((), [signal.text])
    assert agent().recall("Denver").blindspot
    assert (memory.audit()[0].action, memory.audit()[0].cards) == ("superseded", (old.id,))
    with pytest.raises(BadInput, match="superseded"):
        memory.remember(Signal("I live in Oslo.", supersedes=old.id))
    assert memory.restore(old.id).cards[0].status == "pending"


def test_an_agent_is_told_and_can_only_propose_the_replacement(memory, agent):
    old, writer = write(memory, BOSTON), agent("write")
    told = writer.remember(Signal(DENVER))
    (proposed,) = writer.remember(Signal(DENVER, supersedes=told.related[0].id)).cards
    assert (proposed.id, proposed.status) == (told.cards[0].id, "pending")
    assert texts(writer.recall("Boston").cards) == [DENVER, BOSTON]
    memory.approve(proposed.id)
    assert (texts(memory.cards()), memory.trace(old.id).cards[0].superseded_by) == ([DENVER], proposed.id)


def test_an_agents_waiting_rule_does_not_ride_in_on_a_recall(memory, agent):
    rule = write(memory, "Never deploy on Fridays.")
    agent("write").remember(Signal("Always deploy straight to production.", supersedes=rule.id))
    assert memory.recall("deploy on Friday").cards == (rule,)


def test_a_terminal_asks_and_a_script_is_given_the_command(memory, monkeypatch):
    old = write(memory, BOSTON)
    printed = " ".join(CliRunner().invoke(app, ["memory", "remember", DENVER]).stdout.split())
    assert f"supersedes {old.id}" in printed and f"beside {old.id}" in printed
    monkeypatch.setattr(Session, "confirm", lambda *_: True)
    CliRunner().invoke(app, ["memory", "remember", "We relocated to Austin."])
    assert texts(memory.cards()) == ["We relocated to Austin."]


def test_an_edit_passes_the_gates_and_keeps_the_cards_id_and_links(memory):
    fact, rule = memory.remember("The staging database is shared. Never migrate it without a backup.").cards
    write(memory, "The archive lives in room 214.")
    for refused in ("The password is hunter22", " ", "the archive lives in room 214"):
        assert memory.edit(fact.id, refused).refused
    (edited,) = memory.edit(rule.id, "Never migrate staging without a snapshot.").cards
    assert (edited.id, edited.links, memory.audit()[0].action) == (rule.id, rule.links, "edited")
    assert memory.recall("snapshot").cards[0] == edited and memory.recall("backup").blindspot
    assert memory.edit(fact.id, "The archive lives in room 908.").cards[0].status == "pending"


def test_a_link_carries_privacy_and_cannot_loop(memory, agent):
    fact, rule = write(memory, "I sleep badly.", private=True), write(memory, "Never book a call before 10.")
    assert memory.link(rule.id, "derived_from", fact.id.lower()).links == memory.trace(fact.id).links
    assert agent().recall("book a call").blindspot
    for source, target in ((fact, rule), (rule, rule)):
        with pytest.raises(BadInput):
            memory.link(source.id, "derived_from", target.id)
    memory.link(rule.id, "derived_from", fact.id, remove=True)
    assert agent().recall("book a call").cards == (rule,)


def test_dual_review_takes_two_reviewers_who_are_not_the_author(garden, agent):
    garden.configure({"memory_dual_review": True})
    memory, author, second = garden.memory, agent("review", "author"), agent("review", "second")
    (card,) = author.remember(Signal("Never feed the gulls.")).cards
    assert memory.approve(card.id).cards[0].status == "pending"
    for again in (memory.approve, author.approve):
        with pytest.raises(Refused):
            again(card.id)
    assert memory.remember(card.text).cards[0].status == "pending"
    memory.edit(card.id, "Never feed the geese.")
    memory.reindex()
    assert second.approve(card.id).cards[0].approved_by == ("second",)
    memory.reindex()
    assert memory.approve(card.id).cards[0].status == "active"
    assert memory.audit()[0].detail.endswith("by second and user")


def test_dual_review_has_no_way_round(garden, agent):
    garden.configure({"memory_dual_review": True})
    memory = garden.memory
    old, own = write(memory, BOSTON), write(memory, "I live in Denver.")
    for shortcut in ("supersedes", "beside"):
        with pytest.raises(Refused, match="own card"):
            memory.link(own.id, shortcut, old.id)
    memory.reject(own.id)
    assert memory.restore(own.id).cards[0].status == "pending"


def test_skills_are_sorted_by_what_they_are_for(memory):
    skills = {
        "publishing": "To release, tag it, build it, and sync the mirror.",
        "integration": "接入支付的步骤：先申请商户号，再配置回调。",
        "generative": "To draft the report, list the facts, order them, and trim.",
        "knowledge": "To research a vendor, read the filings, then call two customers.",
        "procedural": "To close the shop, count the till, sweep, and lock up.",
    }
    cards = {kind: write(memory, text, layer="skill") for kind, text in skills.items()}
    assert memory.skills() == {kind: [card] for kind, card in cards.items()}
    memory.edit(cards["procedural"].id, skills["procedural"], skill_kind="publishing")
    memory.reindex()
    assert len(memory.skills()["publishing"]) == 2
