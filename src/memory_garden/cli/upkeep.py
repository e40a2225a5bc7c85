"""Looking after a garden: checking it, moving it, and erasing from it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from memory_garden.cli.session import Json, say, session
from memory_garden.support.language import tr

_MARKS = {"ok": "✓", "warning": "!", "problem": "✗"}
_IN_CHINESE = {
    "notes": "笔记",
    "revisions": "版本",
    "passages": "段落",
    "verdicts": "判定",
    "reactions": "反应",
    "showings": "展示记录",
    "corrections": "更正",
    "topic_edits": "话题调整",
    "conversations": "问答",
    "purged": "已清除的路径",
    "sent": "发送记录",
    "cards": "记忆卡片",
    "backups": "备份",
    "exports": "导出",
    "python": "Python",
    "home": "花园目录",
    "database": "数据库",
    "vault": "仓库",
    "folders": "文件夹",
    "history": "历史",
    "memory": "记忆",
    "export": "导出",
    "engine": "引擎",
    "endpoint": "对话模型",
}


def doctor(as_json: Json = False) -> None:
    """Check the set-up, and say what to fix.

    Contacts nothing but the chat endpoint that you set, which gets one greeting.

    Example: memory-garden doctor
    """
    from rich.cells import set_cell_size

    checks = session.open(as_json).doctor()
    problems = [_label(check.name) for check in checks if check.state == "problem"]
    result = {"healthy": not problems, "checks": checks}
    if not as_json:
        for check in checks:
            name = set_cell_size(_label(check.name), 9)
            say(f"{_MARKS[check.state]} {name} {check.detail} {check.remedy or ''}".rstrip())
    if problems:
        session.fail(tr(f"To fix: {', '.join(problems)}.", f"需要处理：{'、'.join(problems)}。"), result)
    session.emit(result, lambda: None)


def export(
    folder: Annotated[
        Path | None, typer.Argument(help="A new or empty folder; a dated one in the home if none.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write all that the vault cannot rebuild, in readable form.

    Example: memory-garden export ~/Backups/garden
    """
    done = session.open(as_json).export(folder)
    session.emit(done, _counted(tr(f"Exported to {done.path}", f"已导出到 {done.path}"), done.counts))


def import_(
    folder: Annotated[Path, typer.Argument(help="A folder that `export` made.")], as_json: Json = False
) -> None:
    """Merge an export into this garden, before or after `init`.

    Example: memory-garden import ~/Backups/garden
    """
    done = session.open(as_json).import_(folder)
    session.emit(done, _counted(tr(f"New from {done.path}", f"从 {done.path} 新增"), done.counts))


def purge(
    path: Annotated[str, typer.Argument(help="A note's path in the vault, even if it is deleted.")],
    yes: Annotated[bool, typer.Option("--yes", help="Erase without asking.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Read the note again. What was erased stays erased.")] = False,
    as_json: Json = False,
) -> None:
    """Erase all that is stored of a note, and stop reading it.

    The note itself stays in the vault.

    Example: memory-garden purge "Daily/2021-03-02.md"
    """
    garden = session.open(as_json)
    if undo:
        garden.unpurge(path)
        session.emit({"path": path, "undone": True}, tr("The next sync reads it.", "下次同步会读取它。"))
        return
    listed = garden.purge(path)
    if not as_json:
        say(_counted(tr(f"Stored of {listed.path}", f"{listed.path} 留下的内容"), listed.counts))
    if not (yes or session.confirm(tr("Erase this for good?", "要永久清除吗？"))):
        session.fail(tr("Nothing was erased. Add --yes to erase it.", "未清除任何内容。加上 --yes 即可清除。"), listed)
    done = tr(
        "Erased. The note is still in the vault, and in any export that you keep outside the home.",
        "已清除。笔记本身仍在仓库里，花园目录之外的导出也不受影响。",
    )
    session.emit(garden.purge(listed.path, erase=True), done)


def _counted(heading: str, counts: Mapping[str, int]) -> str:
    lines = [f"  {n:>7,}  {_label(kind)}" for kind, n in counts.items() if n]
    return "\n".join([heading, *(lines or [tr("  nothing", "  无")])])


def _label(name: str) -> str:
    return tr(name.replace("_", " "), _IN_CHINESE.get(name, name))
