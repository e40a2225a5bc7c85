"""Letting other programs use the memory: tokens, hooks and starter cards."""

import os
import sys
import threading
from typing import Annotated

import typer

from memory_garden.cli.memory.review import report
from memory_garden.cli.session import Json, group, say, session
from memory_garden.errors import GardenError
from memory_garden.memory.records import Grant
from memory_garden.support.decoding import decode
from memory_garden.support.language import speaking, tr

commands = typer.Typer(rich_markup_mode=None)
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
    session.notice(
        tr(
            "Set this as MG_MEMORY_TOKEN in the `env` of the host's server entry. It cannot be shown again.",
            "请在宿主的服务器配置的 `env` 里把它设为 MG_MEMORY_TOKEN。它不会再次显示。",
        )
    )
    session.emit({"name": made.name, "role": made.role, "token": made.secret}, lambda: say(made.secret))


@token.command("list")
def list_tokens(as_json: Json = False) -> None:
    """List the tokens.

    Example: memory-garden memory token list
    """
    tokens = session.open(as_json).memory.tokens.all()

    def show() -> None:
        from memory_garden.cli import render

        rows = ((t.name, t.role, t.created_at[:10], (t.revoked_at or "")[:10]) for t in tokens)
        render.table(tr("Name,Role,Created,Revoked", "名称,权限,创建于,撤销于").split(","), rows)

    session.emit({"tokens": tokens}, show)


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
