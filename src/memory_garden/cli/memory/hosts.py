"""Letting other programs use the memory: tokens, transcripts, hooks and starter cards."""

import os
import sys
import threading
from pathlib import Path
from typing import Annotated

import typer

from memory_garden.cli.memory import card_render
from memory_garden.cli.memory.shared import report
from memory_garden.cli.session import Json, group, say, session
from memory_garden.errors import GardenError
from memory_garden.memory.hosts.instructions import token_advice
from memory_garden.memory.records import Grant, Speaker
from memory_garden.support.decoding import decode
from memory_garden.support.language import speaking, tr

commands = typer.Typer()
token = group("Let an MCP host write or review.\n\nExample: memory-garden memory token create claude-code")
commands.add_typer(token, name="token")

_HOOK_PATIENCE_SECONDS = 8  # Short of the time limit that `mcp-config` gives the host.


@token.command()
def create(
    name: str,
    role: Annotated[Grant, typer.Option(help="`review` adds review, forget and restore.")] = "write",
    as_json: Json = False,
) -> None:
    """Make a token. It is shown only once.

    Example: memory-garden memory token create claude-code --role write
    """
    made = session.open(as_json).memory.tokens.create(name, role)
    session.notice(tr("This token is shown only once. ", "此令牌只显示一次。") + token_advice(made.name))
    session.emit({"name": made.name, "role": made.role, "token": made.secret}, lambda: say(made.secret))


@token.command("list")
def list_tokens(as_json: Json = False) -> None:
    """List the tokens.

    Example: memory-garden memory token list
    """
    tokens = session.open(as_json).memory.tokens.all()
    rows = ((t.name, t.role, t.created_at[:10], (t.revoked_at or "")[:10]) for t in tokens)
    headings = tr("Name,Role,Created,Revoked", "名称,权限,创建于,撤销于")
    session.emit({"tokens": tokens}, lambda: card_render.table(headings, rows))


@token.command()
def revoke(name: str, as_json: Json = False) -> None:
    """End a token at once, in running servers too.

    Example: memory-garden memory token revoke claude-code
    """
    session.open(as_json).memory.tokens.revoke(name)
    session.emit({"committed": True}, lambda: say(tr("Revoked.", "已撤销。")))


@commands.command()
def starters(as_json: Json = False) -> None:
    """Install a few cards on using the memory, once.

    Example: memory-garden memory starters
    """
    result = session.open(as_json).memory.install_starters()
    report(result, tr("Saved.", "已保存。") * result.committed)


@commands.command()
def capture(
    file: Path,
    apply: Annotated[bool, typer.Option("--apply", help="Save the cards, instead of previewing them.")] = False,
    offline: Annotated[bool, typer.Option("--offline", help="Use cue phrases, even if there is a chat model.")] = False,
    as_json: Json = False,
) -> None:
    """Find what is worth keeping in a conversation log.

    Example: memory-garden memory capture conversation.jsonl
    """
    memory = session.open(as_json).memory
    result, saved = memory.capture(file, apply=apply, offline=offline), tr("Saved.", "已保存。")
    if not result.cards:
        report(result, tr("It holds nothing new to keep.", "里面没有值得记下的新内容。"))
        return
    report(
        result, saved if apply else tr("This is a preview. --apply saves it.", "这只是预览，加上 --apply 才会保存。")
    )
    if not apply and session.confirm(tr("Save these now?", "现在保存吗？")):
        memory.capture(file, apply=True, offline=offline)
        say(saved)


@commands.command()
def turn(conversation: str, speaker: Speaker, text: str, as_json: Json = False) -> None:
    """Keep a turn of a conversation, for `memory_recent_turns`. Hooks do this by themselves.

    Example: memory-garden memory turn chat-7 user "Let us do the invoices first."
    """
    result = session.open(as_json).memory.add_turn(conversation, speaker, text)
    report(result, tr("Kept for a day.", "将保留一天。"))


@commands.command()
def hook(host: Annotated[str, typer.Option(help="Its name in `sent` and the audit log.")] = "host") -> None:
    """Answer a host's hook event, given on standard input.

    Example: memory-garden memory hook --host claude-code < event.json
    """
    alarm = threading.Timer(_HOOK_PATIENCE_SECONDS, _give_up)
    alarm.daemon = True
    alarm.start()
    # A failing hook would interrupt the user's prompt, so it says why and still exits 0.
    try:
        payload = "" if sys.stdin.isatty() else decode(sys.stdin.buffer.read()) or ""
        garden = session.open(as_json=True)
        print(garden.memory.answer_hook(host, payload, sync=lambda: garden.sync(vectors=False)), end="", flush=True)
    except (GardenError, OSError) as error:
        session.notice(str(error))
    finally:
        alarm.cancel()


def _give_up() -> None:
    """Card files are written whole and the index follows them, so stopping at any moment is safe."""
    with speaking(session.language):
        session.notice(tr("The memory was busy, so this hook did nothing.", "记忆正忙，本次钩子未执行。"))
    os._exit(0)
