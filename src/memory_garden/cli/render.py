"""Records for a person to read. Note text only ever enters as `Text`, so it is never taken for markup."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.style import Style
from rich.table import Table
from rich.text import Text

from memory_garden.cli.session import safe
from memory_garden.records import Candidate, Evidence, Revisit, Said
from memory_garden.support import clock, periods
from memory_garden.support.language import Language, tr

Link = Callable[[str], str]

_WIDEST = 110
_LONGEST_EXCERPT = 500
_HARD_WRAP = re.compile(r"(?<=[!-~])[ \t]*\n[ \t]*(?=\S)(?![-*+>|] |\d+\. )")
_ADDRESS = re.compile(r"(?<=\]\()[^()\s]{20,}(?=\))")

_SCORE_PARTS = {"confidence": "置信度", "importance": "重要性", "novelty": "新鲜度", "reaction": "反馈"}


def console() -> Console:
    return Console(width=min(Console().width, _WIDEST), highlight=False)


def line(text: object = "", style: str = "", indent: int = 0) -> None:
    console().print(
        Padding(Text(safe(text), style), (0, 0, 0, indent), expand=False) if indent else Text(safe(text), style)
    )


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    grid = Table(box=None, show_header=any(headings), header_style="dim", pad_edge=False)
    for heading in headings:
        grid.add_column(heading, overflow="fold")
    for row in rows:
        grid.add_row(*(Text(safe("" if cell is None else cell)) for cell in row))
    console().print(grid)


def quote(evidence: Evidence, link: Link | None = None, marker: str = "") -> None:
    voice = {"own": "", "quoted": tr("  (quoted)", "  （引用）"), "ai": tr("  (AI text)", "  （AI 文本）")}[
        evidence.authorship
    ]
    heading = Text.assemble(
        marker, (periods.when(evidence) or tr("undated", "无日期"), "bold"), "  ", _place(evidence, link)
    )
    console().print(Text.assemble(heading, (f"  {evidence.id}", "dim"), (voice, "yellow")))
    if evidence.about:
        line(evidence.about, "dim italic", indent=2)
    words = _for_reading(evidence.quote)
    line(words[:_LONGEST_EXCERPT] + "…" * (len(words) > _LONGEST_EXCERPT), indent=2)


def address(link: str) -> None:
    # Never wrapped, or a terminal would not see one link.
    console().print(Text(f"  {link}", "dim"), soft_wrap=True)


def side_by_side(earlier: Evidence, later: Evidence, link: Link, language: Language | None = None) -> None:
    grid = Table(box=box.ROUNDED, expand=True, border_style="dim")
    # One sentence may tell of the whole change.
    ends = [later] if (earlier.id, earlier.quote) == (later.id, later.quote) else [earlier, later]
    for end in ends:
        grid.add_column(Text(periods.when(end)), ratio=1, overflow="fold")
    if len(ends) == 2 and (earlier.note_id, earlier.date, earlier.revision) == (
        later.note_id,
        later.date,
        later.revision,
    ):
        when, on = periods.when(earlier), "on" if earlier.precision == "day" else "in"
        recalled = tr(f"Before, as recalled {on} {when}", f"从前（{when} 的回忆）", language)
        grid.columns[0].header = Text(recalled)
    if any(end.about for end in ends):
        grid.add_row(*(Text(safe(end.about), "dim italic") for end in ends))
    grid.add_row(*(Text(safe(_for_reading(end.quote))) for end in ends))
    grid.add_row()
    grid.add_row(*(_place(end, link) for end in ends))
    console().print(grid)
    for path in dict.fromkeys((earlier.path, later.path)):
        address(link(path))


def candidate(found: Candidate, link: Link, why: bool = False) -> None:
    facts = [found.id, _manner(found), *filter(None, (_read_by(found.reader), found.reaction, found.verdict))]
    console().print(Text.assemble((safe(found.topic), "bold green"), (safe("  " + " · ".join(facts)), "dim")))
    side_by_side(found.earlier, found.later, link)
    if why:
        parts = " × ".join(f"{tr(name, _SCORE_PARTS[name])} {value:.2f}" for name, value in found.score_parts.items())
        line(f"{tr('score', '得分')} {found.score:.2f} = {parts}", "cyan", indent=2)
        line(", ".join(f"{name} {value:.2f}" for name, value in found.signals.items()), "dim", indent=2)
    line()


def revisit(asked: Revisit, link: Link) -> None:
    year = (asked.view.date or "")[:4]
    question = tr(f"In {year} you wrote this. Do you still think so?", f"{year} 年你写下这句话。现在还这么想吗？")
    console().print(Text.assemble((question, "bold green"), (f"  {asked.id}", "dim")))
    quote(asked.view, link)
    if asked.answer:
        said(Said((asked.answered_at or "")[:10], asked.view, asked.answer, asked.now))
    line()


def said(words: Said) -> None:
    from memory_garden.discovery.reports.wording import answer_to_revisit

    where = tr(f"{words.date}  said in the garden", f"{words.date}  在花园里说的")
    line(where + (f": {answer_to_revisit(words.answer)}" if words.answer else ""), "cyan")
    if words.now:
        line(words.now, "italic", indent=2)


def _for_reading(words: str) -> str:
    """The terminal wraps lines at its own width, and a link's address would only be in the way."""
    return _ADDRESS.sub("…", _HARD_WRAP.sub(" ", words))


def _read_by(reader: str) -> str:
    """Nothing for the engines on this machine, which read by default."""
    named = {"user": tr("paired by you", "由你配对"), "prepared": tr("prepared for the demo", "为演示预先准备")}
    return "" if reader in ("", "rules", "local") else named.get(reader, tr(f"read by {reader}", f"由 {reader} 读出"))


def _manner(found: Candidate) -> str:
    days = clock.days_between(found.earlier.date or "", found.later.date or "")
    if found.signal == "revision":
        return tr("rewritten in place", "在原处改写")
    if not days:
        return tr("you said so yourself", "你自己说的")
    if days >= 730:
        apart = tr(f"{days / 365.25:.0f} years apart", f"相隔 {days / 365.25:.0f} 年")
    elif days >= 60:
        apart = tr(f"{days / 30.44:.0f} months apart", f"相隔 {days / 30.44:.0f} 个月")
    else:
        apart = tr(f"{days} day{'s' * (days != 1)} apart", f"相隔 {days} 天")
    return apart + tr(" · a second view beside the first", " · 两种看法并存") * (found.kind == "parallel_stance")


def _place(evidence: Evidence, link: Link | None) -> Text:
    revision = tr(f" (revision {evidence.revision})", f"（版本 {evidence.revision}）") if evidence.revision else ""
    style = Style(color="blue", link=link(evidence.path) if link else None)
    return Text(safe(f"{evidence.path}:{evidence.line}{revision}"), style)
