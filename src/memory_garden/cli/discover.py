"""Candidates, and what the user says about them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from memory_garden.cli.session import Json, group, say, session
from memory_garden.cli.week import Now, show_revisits
from memory_garden.records import Reaction, VerdictKind
from memory_garden.support.language import tr

if TYPE_CHECKING:
    from memory_garden.garden import Garden

_KEYS: dict[str, Reaction] = {"t": "true", "f": "false", "b": "boring"}

verdict = group("Judge a candidate or an answer.\n\nExample: memory-garden verdict add C1a2b3c4d accurate")


def discover(
    everything: Annotated[bool, typer.Option("--all", help="Every open candidate; none counts as shown.")] = False,
    why: Annotated[bool, typer.Option("--why", help="Show the parts of each score.")] = False,
    budget: Annotated[int | None, typer.Option(min=1, help="The most pairs that the local engine judges.")] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0, help="Read for about this long, and show what is found.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show this week's possible changes of view, and old views to look at again.

    Example: memory-garden discover --why
    """
    garden = session.open(as_json, pair_budget=budget)
    found = garden.discover(everything=everything, seconds=seconds)

    def show() -> None:
        from memory_garden.cli import render

        asking = session.can_ask and not everything
        for candidate in found.candidates:
            render.candidate(candidate, garden.link, why)
            if asking and not (candidate.reaction or candidate.verdict):
                asking = _take_reaction(garden, candidate.id)
        render.line(
            found.why_empty
            or tr(
                "These are candidates; only you can say. Answer with `react ID true|false|boring` or `verdict add ID KIND`.",
                "这些只是候选，只有你能确认。可用 `react ID true|false|boring` 或 `verdict add ID KIND` 回应。",
            ),
            "" if found.why_empty else "dim",
        )
        if found.revisits:
            say()
            show_revisits(garden, found.revisits, asking)
        if found.pending:
            render.line(
                tr("Not all is read yet. Run `discover` again to go on.", "还没有读完，再运行 `discover` 即可继续。")
            )

    session.emit(found, show)


def _take_reaction(garden: Garden, candidate_id: str) -> bool:
    """Read one key. False once the user wants no more questions."""
    prompt = tr(
        "[t]rue  [f]alse  [b]oring  [q]uit, any other key skips: ",
        "[t] 是真的  [f] 不对  [b] 没意思  [q] 不再问，其他键跳过：",
    )
    print(prompt, end="", flush=True)
    key = typer.getchar().lower()
    if key in _KEYS:
        garden.react(candidate_id, _KEYS[key])
    say(_KEYS.get(key, "") + "\n")
    return key != "q"


def react(
    candidate_id: Annotated[str, typer.Argument(metavar="ID", help="A candidate's id, from `discover`.")],
    reaction: Annotated[Reaction | None, typer.Argument(help="false: it is never offered again.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take the reaction back.")] = False,
    as_json: Json = False,
) -> None:
    """Say that a candidate is true, false or boring.

    Example: memory-garden react C1a2b3c4d true
    """
    if bool(reaction) == undo:
        raise typer.BadParameter("give true, false or boring, or --undo")
    session.open(as_json).react(candidate_id, reaction)
    session.emit({"saved": True}, tr("Taken back.", "已撤回。") if undo else tr("Saved.", "已保存。"))


@verdict.command("add")
def add_verdict(
    subject_id: Annotated[str, typer.Argument(metavar="ID", help="A candidate's or an answer's id.")],
    kind: VerdictKind,
    note: Annotated[str | None, typer.Option(help="Your own words on it.")] = None,
    now: Now = None,
    as_json: Json = False,
) -> None:
    """Store a verdict with its quotes.

    Example: memory-garden verdict add C1a2b3c4d not_a_change --note "only a mood"
    """
    garden = session.open(as_json)
    saved = garden.add_verdict(subject_id, kind, note, now=now)
    lines = [tr(f"Saved as {saved.id}.", f"已保存为 {saved.id}。")]
    lines += [
        tr(f"It is remembered as card {card.id}.", f"已写成记忆卡片 {card.id}。")
        for card in garden.memory.cards("memory")
        if card.verdict == saved.id
    ]
    session.emit({"saved": True, "verdict": saved}, "\n".join(lines))


@verdict.command("list")
def list_verdicts(as_json: Json = False) -> None:
    """List the verdicts that stand.

    Example: memory-garden verdict list
    """
    verdicts = session.open(as_json).verdicts()

    def show() -> None:
        from memory_garden.cli import render

        for each in verdicts:
            render.line(f"{each.topic}  {each.kind}  {each.created_at[:10]}  {each.id}", "bold")
            if each.note:
                render.line(each.note, "italic")
            for end in filter(None, (each.earlier, each.later)):
                render.quote(end)
            if each.now:
                render.line(tr("What I think now: ", "我现在的想法：") + each.now, "cyan")
            say()
        if not verdicts:
            say(tr("No verdicts yet.", "还没有判定。"))

    session.emit({"verdicts": verdicts}, show)


@verdict.command("retract")
def retract_verdict(verdict_id: str, as_json: Json = False) -> None:
    """Take a verdict back.

    Example: memory-garden verdict retract V5e6f7a8b
    """
    session.open(as_json).retract_verdict(verdict_id)
    session.emit({"saved": True}, tr("Retracted.", "已撤回。"))


def extract_snapshots(
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Read every passage again.")] = False,
    as_json: Json = False,
) -> None:
    """Read the views in passages that have not been read yet.

    Example: memory-garden extract-snapshots --rebuild
    """
    done = session.open(as_json).extract_snapshots(rebuild=rebuild)
    summary = tr(
        f"{done.extracted:,} new views, {done.snapshots:,} in all ({done.engine} engine).",
        f"新增 {done.extracted:,} 个观点，共 {done.snapshots:,} 个（{done.engine} 引擎）。",
    )
    session.emit(done, summary)
