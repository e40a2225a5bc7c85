"""Everything that a program may rely on, one line each. Run this file to pin what was added."""

import asyncio
import dataclasses
import inspect
import json
import tempfile
from pathlib import Path

import typer

import memory_garden
from memory_garden import Garden, Reporter, records, settings
from memory_garden.cli import app
from memory_garden.mcp_server import build
from memory_garden.memory import Memory
from memory_garden.memory import records as memory_records
from memory_garden.web.routes import asking, discovery, memory, notes, setup, week

PINNED = Path(__file__).with_name("surface.json")


def commands(command=None, words=()):
    command = command or typer.main.get_command(app)
    yield words, command
    for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
        yield from commands(command.get_command(None, name), (*words, name))


def python_api():
    yield from (f"export {name}" for name in memory_garden.__all__)
    for owner in (Garden, Memory, Reporter):
        for name, member in inspect.getmembers_static(owner):
            if name.startswith("_") and (owner, name) != (Garden, "__init__"):
                continue
            yield f"{owner.__name__}.{name}"
            parameters = list(inspect.signature(member).parameters.values())[1:] if inspect.isfunction(member) else []
            for position, each in enumerate(parameters):
                place = "keyword" if each.kind is each.KEYWORD_ONLY else position
                yield f"{owner.__name__}.{name}({place}: {each.name}{'' if each.default is each.empty else f'={each.default!r}'})"
    for module in (records, memory_records):
        for name, record in vars(module).items():
            if dataclasses.is_dataclass(record) and record.__module__.startswith(module.__name__):
                yield from (f"record {name}.{field.name}" for field in dataclasses.fields(record))


def command_line():
    yield from (f"setting {name}" for name in settings.NAMES)
    for words, command in commands():
        name = " ".join(("command", *words))
        yield name
        yield from (f"{name} {flag}" for each in command.params for flag in (*each.opts, *each.secondary_opts))


def mcp_tools(garden):
    for tool in asyncio.run(build(garden, memory=True).list_tools()):
        for side, schema in (("takes", tool.input_schema), ("gives", tool.output_schema)):
            for title, shape in {"": schema, **schema.get("$defs", {})}.items():
                for name, field in shape.get("properties", {}).items():
                    optional = " (optional)" * (side == "takes" and name not in shape.get("required", ()))
                    yield f"tool {tool.name} {side} {title}.{name}: {field.get('type', 'any')}{optional}"


def web_routes():
    for module in (asking, discovery, memory, notes, setup, week):
        yield from (f"route {method} /api{route.path}" for route in module.router.routes for method in route.methods)


def surface():
    with tempfile.TemporaryDirectory() as home, Garden(home, public_demo_mode=True, engine="rules") as garden:
        return {*python_api(), *command_line(), *mcp_tools(garden), *web_routes()}


def pinned():
    return set(json.loads(PINNED.read_text(encoding="utf-8"))) if PINNED.exists() else set()


if __name__ == "__main__":
    PINNED.write_text(json.dumps(sorted(pinned() | surface()), indent=0) + "\n", encoding="utf-8", newline="\n")
