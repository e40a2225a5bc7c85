"""The command line. It translates between a person and the `Garden`, and holds no logic."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from memory_garden import __version__
from memory_garden.cli.session import session
from memory_garden.errors import GardenError

# Each command is the function, or the group, of that name in its module. Only the one that is run gets imported.
COMMANDS = {
    "start": ("demo", "init"),
    "discover": ("discover", "react", "verdict", "extract-snapshots"),
    "week": ("pair", "revisit", "digest", "reminder", "year"),
    "topics": ("timeline", "topics"),
    "ask": ("ask", "chat"),
    "notes": ("search", "inspect", "correct"),
    "sync": ("sync", "status", "verify-vault"),
    "serve": ("serve",),
    "mcp": ("mcp", "mcp-config"),
    "memory": ("memory",),
    "configure": ("config", "models"),
    "connect": ("connect",),
    "consent": ("consent", "sent"),
    "upkeep": ("doctor", "export", "import", "purge"),
    "measure.evaluate": ("eval-discovery", "eval-retrieval", "eval-agent"),
    "measure.benchmark": ("benchmark",),
}
_MODULE_OF = {command: module for module, commands in COMMANDS.items() for command in commands}


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(_MODULE_OF)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _MODULE_OF:
            self.commands = dict.fromkeys(_MODULE_OF, self)  # Names alone, for "Did you mean …?".
            return None
        module, name = import_module(f"{__name__}.{_MODULE_OF[cmd_name]}"), cmd_name.replace("-", "_")
        target = getattr(module, name, None) or getattr(module, f"{name}_")
        holder = typer.Typer(rich_markup_mode=None)
        if isinstance(target, typer.Typer):
            holder.add_typer(target, name=cmd_name)
        else:
            holder.command(cmd_name)(target)
        return typer.main.get_group(holder).commands[cmd_name]


app = typer.Typer(cls=_LazyGroup, rich_markup_mode=None, pretty_exceptions_enable=False, no_args_is_help=True)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"memory-garden {__version__}")
        raise typer.Exit


@app.callback()
def garden(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(metavar="DIR", help="Where this vault's garden is kept.")] = None,
    env_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read this in place of the home's .env.")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Find where your own views changed in an Obsidian vault: two dated quotes, side by side.

    Example: memory-garden demo
    """
    session.home, session.env_file = home, env_file
    context.call_on_close(session.close)


def main() -> None:
    # Imports make many objects and no garbage. Sweeping them, again at exit, was a fifth of a search's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Typer checks arguments with pydantic, which would first search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A Windows pipe would otherwise get the local code page.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="memory-garden")
    except GardenError as error:
        session.fail(str(error))
    except OSError as error:
        session.fail(f"{error.filename or ''}: {error.strerror or error}".removeprefix(": "))
