"""Looking after the memory: review, forgetting, governance and the audit log."""

from typing import Annotated

import typer

from memory_garden.cli.memory import card_render
from memory_garden.cli.memory.shared import CardId, Limit, Override, report
from memory_garden.cli.session import Json, say, session
from memory_garden.memory import Memory
from memory_garden.memory.records import STATUSES, Batch
from memory_garden.support.language import tr

commands = typer.Typer()
review = typer.Typer(invoke_without_command=True)
commands.add_typer(review, name="review")


@commands.command()
def forget(card_id: CardId, override: Override = False, as_json: Json = False) -> None:
    """Stop recalling a card. Its file stays.

    Example: memory-garden memory forget M1a2b3c4d
    """
    result = session.open(as_json).memory.forget(card_id, override=override)
    undo = f"`memory restore {result.cards[0].id}`"
    report(result, tr(f"Forgotten. {undo} undoes it.", f"已遗忘，可用 {undo} 恢复。"))


@commands.command()
def restore(card_id: CardId, as_json: Json = False) -> None:
    """Bring back a card that was set aside.

    Example: memory-garden memory restore M1a2b3c4d
    """
    result = session.open(as_json).memory.restore(card_id)
    report(result, tr("Restored.", "已恢复。") * (result.cards[0].status == "active"))


@review.callback()
def list_queue(context: typer.Context, as_json: Json = False) -> None:
    """List, approve or reject the cards that wait for review.

    Example: memory-garden memory review
    """
    if context.invoked_subcommand:
        return
    memory = session.open(as_json).memory
    queue = memory.review_queue()

    def show() -> None:
        known = {card.id: card for card in memory.cards()}
        for card in queue:
            card_render.card(card)
            card_render.line(card.reason or "", "yellow", indent=2)
            card_render.cards((known[other] for other in card.conflicts_with if other in known), indent=4)
            say()
        say(
            tr(
                "Decide with `memory review approve ID` or `reject ID`.",
                "可用 `memory review approve ID` 或 `reject ID` 处理。",
            )
            if queue
            else tr("Nothing waits for review.", "没有待审的卡片。")
        )

    session.emit({"cards": queue}, show)


@review.command()
def approve(
    card_id: CardId,
    keep_both: Annotated[bool, typer.Option("--keep-both", help="Keep the cards that it conflicts with.")] = False,
    override: Override = False,
    as_json: Json = False,
) -> None:
    """Accept a card. It supersedes those that it conflicts with.

    Example: memory-garden memory review approve M1a2b3c4d
    """
    result = session.open(as_json).memory.approve(card_id, keep_both=keep_both, override=override)
    report(result, tr("Approved.", "已批准。") * (result.cards[0].status == "active"))


@review.command()
def reject(card_id: CardId, as_json: Json = False) -> None:
    """Turn a card down. No agent can write it again.

    Example: memory-garden memory review reject M1a2b3c4d
    """
    report(session.open(as_json).memory.reject(card_id), tr("Rejected.", "已驳回。"))


@commands.command()
def govern(
    apply: Annotated[bool, typer.Option("--apply", help="Carry the suggestions out.")] = False, as_json: Json = False
) -> None:
    """Look for conflicts, outlived cards and facts to gather.

    Example: memory-garden memory govern
    """
    memory = session.open(as_json).memory
    _show_batch(memory, memory.govern(apply=apply))


@commands.command()
def batches(batch_id: Annotated[str | None, typer.Argument(metavar="[ID]")] = None, as_json: Json = False) -> None:
    """List the runs of governance, or show one.

    Example: memory-garden memory batches
    """
    memory = session.open(as_json).memory
    if batch_id:
        _show_batch(memory, memory.batch(batch_id))
        return
    found = memory.batches()
    rows = ((b.id, _minute(b.at), b.actor, len(b.suggestions), tr("yes", "是") * b.applied) for b in found)
    headings = tr("Batch,When,Who,Suggestions,Applied", "批次,时间,操作者,建议数,已应用")
    session.emit({"batches": found}, lambda: card_render.table(headings, rows))


@commands.command()
def audit(limit: Limit = 50, as_json: Json = False) -> None:
    """Show every write, refusal and decision, newest first.

    Example: memory-garden memory audit --limit 20
    """
    entries = session.open(as_json).memory.audit()[:limit]
    rows = ((_minute(e.at), e.actor, e.action, " ".join(e.cards), e.detail) for e in entries)
    headings = tr("When,Who,What,Cards,Detail", "时间,操作者,操作,卡片,详情")
    session.emit({"entries": entries}, lambda: card_render.table(headings, rows))


@commands.command()
def reindex(as_json: Json = False) -> None:
    """Rebuild the index from the card files.

    Example: memory-garden memory reindex
    """
    health = session.open(as_json).memory.reindex()
    session.emit(health, lambda: card_render.health(health))


def _show_batch(memory: Memory, batch: Batch) -> None:
    def show() -> None:
        card_render.batch(batch, {card.id: card for card in memory.cards(statuses=STATUSES)})
        if not batch.suggestions:
            say(tr("Nothing to suggest.", "没有建议。"))
        elif batch.applied:
            say(
                tr(
                    f"Applied as batch {batch.id}. `memory restore ID` brings a card back.",
                    f"已应用，批次 {batch.id}。可用 `memory restore ID` 恢复卡片。",
                )
            )
        else:
            say(
                tr(
                    "Nothing was changed. `memory govern --apply` carries these out.",
                    "没有作任何改动。`memory govern --apply` 会执行这些建议。",
                )
            )

    session.emit(batch, show)


def _minute(moment: str) -> str:
    return moment[:16].replace("T", " ")
