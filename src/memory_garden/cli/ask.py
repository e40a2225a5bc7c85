"""Asking the garden."""

from __future__ import annotations

import re
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from memory_garden.cli.session import Json, say, session
from memory_garden.errors import BadInput, NotFound
from memory_garden.support.language import Language, tr

if TYPE_CHECKING:
    from memory_garden.garden import Garden
    from memory_garden.records import Answer

Trace = Annotated[bool, typer.Option("--trace", help="Show each tool call, guard check and the stop.")]


def ask(
    question: Annotated[str, typer.Argument(help="In Chinese or English; the answer follows it.")],
    conversation: Annotated[str | None, typer.Option(help="Go on from an earlier answer's conversation.")] = None,
    trace: Trace = False,
    as_json: Json = False,
) -> None:
    """Ask one question of your notes.

    Example: memory-garden ask "Has my view of remote work changed?"
    """
    garden = session.open(as_json)
    answer = garden.ask(question, conversation=conversation)
    session.emit(answer, lambda: _show(garden, answer, trace))


def chat(
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the last conversation.")] = False,
    trace: Trace = False,
) -> None:
    """Talk over several turns; an empty line ends it.

    Example: memory-garden chat --resume
    """
    garden = session.open()
    conversation = next((each.id for each in garden.conversations() if resume), None)
    turns = garden.turns(conversation) if conversation else []
    for earlier in turns:
        say(f"> {earlier.question}\n{earlier.reply}\n")
    if session.can_ask:
        say(tr("Ask your notes. An empty line ends the chat.", "问问你的笔记吧。输入空行即可结束。"))
    while (question := _next_line()).lower() not in ("", "exit", "quit", "退出"):
        try:
            if not _took_verdict(garden, question, turns):
                turns.append(garden.ask(question, conversation=turns[-1].conversation if turns else None))
                _show(garden, turns[-1], trace, in_chat=True)
        except (BadInput, NotFound) as error:  # One bad line does not end the chat.
            session.notice(str(error))
        say()


def _took_verdict(garden: Garden, line: str, turns: list[Answer]) -> bool:
    """A line that is only a kind of verdict judges the last answer from the notes."""
    from memory_garden.records import VerdictKind

    kind: Any = line.lower().replace(" ", "_")
    last = next((turn for turn in reversed(turns) if turn.answer_type != "conversation"), None)
    if not last or kind not in get_args(VerdictKind):
        return False
    undo = f"`verdict retract {garden.add_verdict(last.id, kind).id}`"
    say(tr(f"Saved. {undo} undoes it.", f"已保存，可用 {undo} 撤回。"))
    return True


def _next_line() -> str:
    try:
        return input("> ").strip()
    except EOFError:
        return ""


def _show(garden: Garden, answer: Answer, trace: bool, in_chat: bool = False) -> None:
    from memory_garden.cli import render
    from memory_garden.text.normal import is_chinese

    language: Language = "zh" if is_chinese(answer.reply.partition("\n")[0]) else "en"
    session.end_progress()
    for step in answer.trace if trace else ():
        render.line(f"{step.kind:5} {step.name}  {step.detail}", "dim")
    render.line(answer.reply)
    if answer.earlier and answer.later:
        render.side_by_side(answer.earlier, answer.later, garden.link, language)
    _show_record(garden, answer, language)
    if answer.unknowns:
        render.line("\n" + tr("Not known", "仍不确定", language), "bold")
    for unknown in answer.unknowns:
        render.line(f"· {unknown}")
    if answer.question_to_user:
        render.line(f"\n{answer.question_to_user}", "bold green")
    if answer.offers_verdict:
        kinds = "accurate|partly_accurate|not_a_change|not_my_view|…"
        command = tr(f"type {kinds}", f"输入 {kinds}", language) if in_chat else f"`verdict add {answer.id} {kinds}`"
        render.line(tr(f"Your verdict: {command}", f"给出你的判定：{command}", language), "dim")
    _show_next_steps(answer, language)


def _show_record(garden: Garden, answer: Answer, language: Language) -> None:
    """Every quote once, year by year, with what it is to the change above it."""
    from memory_garden.cli import render

    parts = {
        tr("in between, which is not a cause", "期间的记录，不代表因果", language): answer.interval_events,
        tr("agrees with the later view", "与后来的看法一致", language): answer.support,
        tr("goes against the later view", "与后来的看法相反", language): answer.counter_evidence,
    }
    remarks = {(quote.id, quote.quote): remark for remark, quotes in parts.items() for quote in quotes}
    ends = {(end.id, end.quote) for end in (answer.earlier, answer.later) if end}
    quotes = [quote for quote in answer.citations if (quote.id, quote.quote) not in ends]
    if answer.answer_type == "discovery":  # Its quotes come in pairs.
        years = [("", quotes)]
    else:
        clear = sorted((quote for quote in quotes if quote.relation != "nearby"), key=lambda quote: quote.date or "~")
        by_year = groupby(clear, lambda quote: (quote.date or "")[:4])
        years = [(year or tr("Undated", "无日期", language), list(each)) for year, each in by_year]
        if nearby := [quote for quote in quotes if quote.relation == "nearby"]:
            years.append((tr("Less surely on the subject", "不一定切题", language), nearby))
    for year, each in years:
        if year:
            render.line(f"\n── {year} ──", "bold green")
        for quote in each:
            say()
            render.quote(quote, garden.link)
            if remark := remarks.get((quote.id, quote.quote)):
                render.line(f"({remark})", "yellow", indent=2)


def _show_next_steps(answer: Answer, language: Language) -> None:
    from memory_garden.cli import render

    if not (answer.topic and answer.citations):
        return
    if answer.answer_type == "insufficient_evidence" and len(answer.citations) > 1:
        render.line(tr("Pair two quotes: `pair ID ID`", "配对两条记录：`pair ID ID`", language), "dim")
    if answer.answer_type != "lookup" or len(answer.citations) > 1:
        # Inside double quotes, no shell makes anything of what is left.
        subject = re.sub(r'["`$\\!%]', "", answer.topic)
        render.line(
            tr(f'All your views on it: `timeline "{subject}"`', f'查看全部看法：`timeline "{subject}"`', language),
            "dim",
        )
