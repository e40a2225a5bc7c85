"""Finding notes, seeing how they were read, and correcting that."""

from __future__ import annotations

from typing import Annotated

import typer

from memory_garden.cli.session import Json, say, session
from memory_garden.records import Authorship, Note, SearchMode
from memory_garden.support import periods
from memory_garden.support.language import tr

_SOURCES_IN_CHINESE = {"frontmatter": "属性", "path": "路径", "timestamp": "正文中的日期", "correction": "更正"}


def search(
    query: Annotated[str, typer.Argument(help="Words or a whole question, in Chinese or English.")],
    limit: Annotated[int, typer.Option(min=1, help="The most results to show.")] = 10,
    mode: Annotated[SearchMode, typer.Option(help="How to rank.")] = "hybrid",
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Only from this day on.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Only up to this day.")] = None,
    as_json: Json = False,
) -> None:
    """Find passages.

    Example: memory-garden search "working from home" --since 2022-01-01
    """
    garden = session.open(as_json)
    results = garden.search(query, limit=limit, mode=mode, since=since, until=until)

    def show() -> None:
        from memory_garden.cli import render

        if results and not results.close:
            say(
                tr("Nothing matches closely. These are the nearest passages.", "没有很贴切的结果，下面是最接近的段落。")
            )
            say()
        for result in results:
            render.quote(result, garden.link)
            render.address(garden.link(result.path))
            say()
        if not results:
            say(tr("Nothing found. Try other words or wider dates.", "没有找到。换个说法或放宽日期试试。"))

    session.emit({"results": results, "close": results.close}, show)


def inspect(path: Annotated[str, typer.Argument(help="A note's path in the vault.")], as_json: Json = False) -> None:
    """Show how a note was read.

    Example: memory-garden inspect Daily/2021-03-02.md
    """
    note = session.open(as_json).inspect(path)
    session.emit(note, lambda: _show_note(note))


def correct(
    target: Annotated[str, typer.Argument(help="A note's path, or a passage's id from `inspect`.")],
    date: Annotated[str | None, typer.Option(help='When it was written; "" for undated.')] = None,
    authorship: Annotated[Authorship | None, typer.Option(help="Whose words they are.")] = None,
    private: Annotated[bool | None, typer.Option("--private/--not-private", help="Keep it on this machine.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Drop the earlier corrections.")] = False,
    as_json: Json = False,
) -> None:
    """Correct a date, authorship or privacy.

    The vault is not edited.

    Example: memory-garden correct "Ideas/Cities.md" --date 2019-06-01
    """
    garden = session.open(as_json)
    if private is False and garden.share_folder(target):
        session.emit({"shared": target}, tr(f"{target} is no longer private.", f"{target} 不再是私密的。"))
        return
    note = garden.correct(target, date=date, authorship=authorship, private=private, clear=clear)
    session.emit(note, lambda: _show_note(note))


def _show_note(note: Note) -> None:
    from memory_garden.cli import render

    when, source = periods.written(note.recorded_at, note.precision), note.date_source or ""
    written = tr(f"{when} ({source})", f"{when}（{_SOURCES_IN_CHINESE.get(source, source)}）")
    facts = {
        tr("Written", "写于"): written if note.recorded_at else tr("no date", "无日期"),
        tr("Happened", "发生于"): note.event_time,
        tr("Private", "私密"): note.private and tr("yes", "是"),
        tr("Tags", "标签"): ", ".join(note.tags),
        tr("Aliases", "别名"): ", ".join(note.aliases),
        tr("Links", "链接"): ", ".join(note.links),
        tr("Revisions", "版本数"): note.revisions,
    }
    render.line(note.path, "bold")
    render.table(("", ""), [fact for fact in facts.items() if fact[1]])
    for warning in note.warnings:
        render.line(warning, "yellow")
    for passage in note.passages:
        say()
        render.quote(passage)
