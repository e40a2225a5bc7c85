"""What an agent may read of the memory, and what it may claim of the vault."""

import asyncio
import json

import pytest

from memory_garden.mcp_server import build
from memory_garden.memory.cards.hand_edits import HandEdits
from memory_garden.memory.hosts.instructions import memory_setup
from memory_garden.memory.records import Signal
from memory_garden.support import clock

SECRET = "I think quokkas are the only company that I can bear."
VUE = "I think Vue is fine for small sites."


def test_a_card_that_repeats_a_note_is_hidden_once_that_is_private(memory, notes, agent):
    notes.write("2021-02-03.md", SECRET)
    writer = agent("write")
    writer.remember(Signal(f"Worth knowing: {SECRET}"))
    assert writer.recall("quokkas").cards
    notes.write("2021-02-03.md", f"#private\n\n{SECRET}")
    assert writer.recall("quokkas").blindspot and not any(writer.health().statuses.values())
    assert memory.recall("quokkas").cards


def test_a_card_that_repeats_a_private_card_is_hidden_and_none_is_counted(memory, home, agent):
    memory.remember(Signal("My salary is 91000 euros.", private=True))
    memory.remember(Signal("Ask for more. My salary is 91000 euros!", "knowledge"))
    (home / "memory/Broken.md").write_text("---\nprivate: true\nimportance: high\n---\nThe lump is benign.", "utf-8")
    health = agent().health()
    assert agent().recall("salary").blindspot and not (any(health.statuses.values()) or health.broken)


def test_a_mark_holds_even_if_the_file_system_never_reports_it(memory, home, agent, monkeypatch):
    (card,) = memory.remember("The lump is benign.").cards
    monkeypatch.setattr(HandEdits, "touched", lambda _: set())
    (home / card.file).write_text("The lump is benign. #private", "utf-8")
    assert agent().recall("lump").blindspot


@pytest.mark.parametrize(
    "text",
    [
        'On 2021-03-03 I wrote "React is the best thing ever" (A99999).',
        'On 2021-03-03 I said "React is the best thing ever".',
        'My diary says "Vue is great for small sites".',
        "我在日记里写道：“React 是最好的框架”。",
        "The user prefers React [A99999].",
        'On 2019-01-01 I wrote "Vue is fine".',
        '2020-01-01.md says "Vue is fine".',
        'I wrote "Svelte will win in the end".',
        'I wrote "Vue is fine" because a colleague pushed for it.',
        f'I wrote "{SECRET}"',
    ],
)
def test_a_false_claim_about_the_vault_is_refused(memory, notes, agent, text):
    notes.write("2021-03-03.md", f"{VUE}\n\n> Svelte will win in the end.")
    notes.write("2021-04-04.md", f"#private\n\n{SECRET}")
    assert agent("write").remember(Signal(text)).refused and memory.cards() == []
    assert "React" not in str(memory.audit())


def test_a_true_quote_is_kept_with_its_place_and_goes_with_its_note(garden, memory, notes, agent):
    notes.write("2021-03-03.md", VUE.replace(" for", "\nfor"))
    garden.sync()
    (passage,) = garden.inspect("2021-03-03.md").passages
    (card,) = (
        agent("write").remember(Signal(f'On 2021-03-03 I wrote "Vue is fine for small sites." [{passage.id}]')).cards
    )
    assert [(quote.path, quote.quote) for quote in card.evidence] == [("2021-03-03.md", "Vue is fine\nfor small sites")]
    assert memory.cards_from_note(passage.note_id) == [card]


@pytest.mark.parametrize(
    "text",
    ['The printer says "tray empty" when it jams.', "The forms are small (A5).", 'CONTRIBUTING.md says "use tabs".'],
)
def test_other_quotations_are_not_the_vaults(agent, text):
    assert agent("write").remember(Signal(text)).committed


def test_every_tool_that_writes_says_that_it_may_change_things(garden):
    token = garden.memory.tokens.create("reviewer", "review").secret
    hints = {tool.name: tool.annotations for tool in asyncio.run(build(garden, memory=True, token=token).list_tools())}
    changing = {"memory_ingest_candidate", "memory_run_governance", "memory_review", "memory_forget", "memory_restore"}
    assert {name for name in changing if hints[name].destructive_hint and not hints[name].read_only_hint} == changing


def test_a_token_is_sent_to_the_users_own_configuration(cli):
    for advice in (memory_setup("claude-code", ["mg"]), cli.run("memory", "token", "create", "claude-code").stderr):
        assert "--scope user" in advice and ".mcp.json" not in advice


def test_a_block_exits_1_and_a_warning_does_not(memory, cli):
    memory.remember("Never run migrations on staging.")
    runs = [cli.run("memory", "gate", "migrate staging", "--json", MG_MEMORY_GATE=mode) for mode in ("warn", "enforce")]
    assert [(json.loads(run.stdout)["decision"], run.returncode) for run in runs] == [("warn", 0), ("block", 1)]


def converse(memory, garden, *turns):
    """Returns what the hook added to the last prompt."""
    for number, text in enumerate(turns):
        name, field = ("Stop", "last_assistant_message") if number % 2 else ("UserPromptSubmit", "prompt")
        event = json.dumps({"hook_event_name": name, "session_id": "s", field: text})
        added = memory.answer_hook("claude-code", event, sync=garden.sync)
    return added


def test_turns_are_off_by_default(garden, memory, home):
    assert converse(memory, garden, "Paint the shed.", "Which colour?", "Green.") == ""
    assert not any(b"shed" in file.read_bytes() for file in home.glob("garden.db*"))


def test_the_last_turns_come_whole_within_the_budget_and_expire(garden, monkeypatch):
    garden.configure({"memory_recent_turns": 3})
    memory = garden.memory
    assert "Which colour?" in converse(memory, garden, "Hello.", "Hi.", "Paint the shed.", "Which colour?", "Green.")
    found = memory.recall("zebra", conversation="s")
    assert ([turn.text for turn in found.turns], found.cards) == (["Paint the shed.", "Which colour?", "Green."], ())
    assert memory.recall("zebra", conversation="s", budget=len(found.context) - 1).turns == found.turns[1:]
    assert memory.recall("zebra", conversation="other").turns == ()
    monkeypatch.setattr(clock, "now", lambda: "2999-01-01T00:00:00+00:00")
    assert memory.recall("zebra", conversation="s").turns == ()


def test_private_and_secret_turns_are_left_out_with_their_replies(garden, notes, agent):
    garden.configure({"memory_recent_turns": 9})
    turns = ("The password is hunter22", "Noted.", "I am ill. #private", "Get well.", SECRET, "Nice animals.", "Go on.")
    converse(garden.memory, garden, *turns)
    notes.write("2021-02-03.md", f"#private\n\n{SECRET}")
    assert [turn.text for turn in agent().recall("zebra", conversation="s").turns] == ["Go on."]
