"""A conversation log as plain events. It reads Claude Code's and Codex's JSONL, and plain messages."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Literal, NamedTuple

from memory_garden.errors import BadInput
from memory_garden.memory.cards.cardfile import is_tagged_private
from memory_garden.support.decoding import decode
from memory_garden.support.language import tr

_MEGABYTES_STREAMED, _MEGABYTES_WHOLE = 500, 20
_SMALL, _LONGEST_LINE = 1 << 20, 4 << 20
_SPEAKER = re.compile(r"^[#* ]*(user|human|me|用户|我|assistant|ai|claude|codex|助手)\**\s*[:：]\**", re.I | re.M)
_PEOPLE = ("user", "human", "me", "用户", "我")
_TOOL_CALLS = (
    "tool_use",
    "server_tool_use",
    "function_call",
    "custom_tool_call",
    "local_shell_call",
    "web_search_call",
)
# What a host puts into a user's message is not what the user said.
_INJECTED = re.compile(r"<([a-z][\w-]*[_-][\w-]+|memory|instructions)(?: [^<>]*)?>.*?(?:</\1>|\Z)", re.I | re.S)
_LONGEST_ARGUMENTS = 300


class Event(NamedTuple):
    kind: Literal["user", "assistant", "tool"]
    text: str  # For a tool, the start of its arguments.
    tool: str = ""
    private: bool = False


def read_transcript(path: Path) -> Iterator[Event]:
    """A JSONL log is read a line at a time. Any other form has to be read whole, so its limit is lower."""
    empty = True
    try:
        with path.open("rb") as file:
            for event in _marked(_read(path, file)):
                empty = False
                yield event
    except OSError as error:
        raise BadInput(tr(f"Cannot read {path}: {error.strerror}.", f"无法读取 {path}：{error.strerror}。")) from None
    if empty:
        raise BadInput(
            tr(
                f"{path} holds no messages. Give a Claude Code or Codex log, JSON messages, or lines that start with `User:`.",
                f"{path} 里没有消息。请提供 Claude Code 或 Codex 日志、JSON 消息，或以 `用户：` 开头的文本。",
            )
        )


def _read(path: Path, file: BinaryIO) -> Iterator[Event]:
    size, first = path.stat().st_size, _json(next(filter(str.strip, _lines(file)), ""))
    streamed = size > _SMALL and isinstance(first, dict) and "messages" not in first
    if size > (limit := _MEGABYTES_STREAMED if streamed else _MEGABYTES_WHOLE) << 20:
        raise BadInput(tr(f"{path} is over {limit} MB. Split it.", f"{path} 超过 {limit} MB，请拆分。"))
    file.seek(0)
    if not streamed:
        return _parsed(decode(file.read()) or "")
    return (event for line in _lines(file) for event in _events(_json(line)) if event.text or event.tool)


def _lines(file: BinaryIO) -> Iterator[str]:
    """Without the longest, which hold a tool's output or a picture and are never held in memory."""
    whole = True
    for line in iter(partial(file.readline, _LONGEST_LINE), b""):
        ended = line.endswith(b"\n") or len(line) < _LONGEST_LINE
        if whole and ended:
            yield line.decode("utf-8-sig", "replace")
        whole = ended


def parse(text: str) -> list[Event]:
    return list(_marked(_parsed(text)))


def _parsed(text: str) -> Iterator[Event]:
    """A line that cannot be read is passed over: a host may still be writing the last one."""
    whole = _json(text)
    records = whole.get("messages", [whole]) if isinstance(whole, dict) else whole
    if not isinstance(records, list):
        records = map(_json, text.split("\n"))
    events = [event for record in records for event in _events(record)] or _spoken(text)
    return (event for event in events if event.text or event.tool)


def _marked(events: Iterable[Event]) -> Iterator[Event]:
    """What the agent says in reply to a private message is private too."""
    private, replying = False, False
    for event in events:
        if event.kind == "user":
            private = (private and not replying) or is_tagged_private(event.text)
        replying = event.kind != "user"
        yield event._replace(private=private)


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _events(record: Any) -> Iterator[Event]:
    if not isinstance(record, dict) or any(map(record.get, ("isMeta", "isSidechain", "isCompactSummary"))):
        return
    item = record.get("payload") if record.get("type") == "response_item" else record.get("message", record)
    if not isinstance(item, dict):
        return
    role, content = item.get("role"), item.get("content", item.get("text"))
    blocks = _dicts(content) or [{"text": content}]
    if role in ("user", "assistant"):
        said = "\n".join(block["text"] for block in blocks if isinstance(block.get("text"), str))
        yield Event(role, "" if said.startswith("# AGENTS.md") else _INJECTED.sub("", said).strip())
    calls = [block for block in (item, *blocks) if block.get("type") in _TOOL_CALLS]
    for call in calls + _dicts([each.get("function") for each in _dicts(item.get("tool_calls"))]):
        arguments = call.get("input") or call.get("arguments") or call.get("action") or ""
        yield Event("tool", str(arguments)[:_LONGEST_ARGUMENTS], str(call.get("name") or call.get("type")))


def _dicts(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _spoken(text: str) -> Iterator[Event]:
    _, *parts = _SPEAKER.split(text)
    for speaker, said in zip(parts[::2], parts[1::2], strict=True):
        yield Event("user" if speaker.lower() in _PEOPLE else "assistant", said.strip())
