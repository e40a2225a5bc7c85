"""Writing and reading cards."""

from pathlib import Path
from typing import Annotated

import typer

from memory_garden.cli.memory.review import report
from memory_garden.cli.session import Json, say, session
from memory_garden.memory.records import DEFAULT_BUDGET, LIVE, STATUSES, Layer, Signal
from memory_garden.support.language import tr

commands = typer.Typer()

Conversation = Annotated[str | None, typer.Option(metavar="ID", help="Include the cards of this conversation.")]


@commands.command()
def remember(
    text: str,
    layer: Annotated[Layer | None, typer.Option(help="File it here, instead of deriving the layers.")] = None,
    importance: Annotated[float | None, typer.Option(help="0 to 1; 0.5 by default, protected from 0.7.")] = None,
    valid_from: Annotated[str | None, typer.Option(metavar="DATE", help="The first day on which it holds.")] = None,
    valid_until: Annotated[str | None, typer.Option(metavar="DATE", help="The last day on which it holds.")] = None,
    when: Annotated[str | None, typer.Option(metavar="TEXT", help="The situation in which it applies.")] = None,
    conversation: Annotated[str | None, typer.Option(metavar="ID", help="Keep it to one conversation.")] = None,
    identity: Annotated[bool, typer.Option("--identity", help="Put it in the block about who you are.")] = False,
    private: Annotated[bool, typer.Option("--private", help="Never show it to an agent.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the cards, and save nothing.")] = False,
    as_json: Json = False,
) -> None:
    """Derive cards from a statement and save them.

    Example: memory-garden memory remember "Staging is shared. Never migrate it without a backup."
    """
    signal = Signal(text, layer, importance, valid_from, valid_until, when, conversation, identity, private)
    garden = session.open(as_json)
    result = garden.memory.remember(signal, dry_run=dry_run)
    if result.refused:
        session.fail(" ".join(result.reasons), result)
    closing = (
        tr("Nothing was saved: this is a dry run.", "这只是预览，没有保存。") if dry_run else tr("Saved.", "已保存。")
    )
    if identity and not garden.settings.memory_identity:
        closing += tr(
            " `config memory_identity true` adds it to every recall.",
            "运行 `config memory_identity true` 后，每次召回都会带上它。",
        )
    report(result, closing)


@commands.command()
def recall(
    query: str,
    budget: Annotated[int, typer.Option(min=1, metavar="CHARS", help="The most text to pack.")] = DEFAULT_BUDGET,
    conversation: Conversation = None,
    as_json: Json = False,
) -> None:
    """Show the cards that fit a task or question, rules first.

    Example: memory-garden memory recall "where is the archive"
    """
    found = session.open(as_json).memory.recall(query, budget=budget, conversation=conversation)

    def show() -> None:
        from memory_garden.cli.memory import card_render

        card_render.cards(dict.fromkeys((*found.identity, *found.cards)))
        if found.blindspot:
            say(tr("Blindspot: no card fits that.", "盲区：没有相关的卡片。"))
        if found.left_out:
            say(
                tr(
                    f"{found.left_out} more did not fit. Raise --budget.",
                    f"还有 {found.left_out} 张放不下，可调大 --budget。",
                )
            )

    session.emit(found, show)


@commands.command()
def gate(action: str, conversation: Conversation = None, as_json: Json = False) -> None:
    """Check an action against the rules.

    Example: memory-garden memory gate "run the migration on staging"
    """
    garden = session.open(as_json)
    ruling = garden.memory.gate(action, conversation=conversation)

    def show() -> None:
        from memory_garden.cli.memory import card_render

        if garden.settings.memory_gate == "off":
            say(tr("Allow: the gate is off.", "允许：规则检查已关闭。"))
        elif ruling.decision == "allow":
            say(tr("Allow: no rule bears on this.", "允许：没有相关的规则。"))
        else:
            verdict = tr("Block", "拦截") if ruling.decision == "block" else tr("Warn", "提醒")
            say(verdict + tr(": these rules bear on it.", "：以下规则与此有关。"))
        card_render.cards(ruling.rules)
        if ruling.facts:
            say(tr("Because:", "依据："))
            card_render.cards(ruling.facts, indent=2)

    session.emit(ruling, show)


@commands.command("list")
def list_cards(
    layer: Annotated[Layer | None, typer.Option(help="Only this layer.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Also the forgotten, archived and the like.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most cards to list.")] = 50,
    as_json: Json = False,
) -> None:
    """List the cards, newest first.

    Example: memory-garden memory list --layer rule
    """
    garden = session.open(as_json)
    cards, health = garden.memory.cards(layer, STATUSES if everything else LIVE), garden.memory.health()

    def show() -> None:
        from memory_garden.cli.memory import card_render

        if not any(health.statuses.values()):
            say(
                tr(
                    "There are no cards yet. `memory remember TEXT` writes one.",
                    "还没有卡片，可用 `memory remember TEXT` 写一张。",
                )
            )
            return
        card_render.cards(cards[:limit])
        say()
        card_render.health(health)
        say(tr("The files are in ", "卡片文件位于 ") + str(garden.settings.home / "memory"))

    session.emit({"cards": cards[:limit], "total": len(cards), "layers": health.layers, "broken": health.broken}, show)


@commands.command()
def links(card_id: Annotated[str, typer.Argument(metavar="ID")], as_json: Json = False) -> None:
    """Trace a card to what it came from, and what came from it.

    Example: memory-garden memory links M1a2b3c4d
    """
    graph = session.open(as_json).memory.trace(card_id)

    def show() -> None:
        from memory_garden.cli.memory import card_render

        card_render.cards(graph.cards)
        card_render.links(graph.links)
        for one, other in graph.conflicts:
            say(tr(f"{one} conflicts with {other}", f"{one} 与 {other} 冲突"))
        if len(graph.cards) == 1:
            say(tr("It has no links.", "它没有链接。"))

    session.emit(graph, show)


@commands.command()
def timeline(
    limit: Annotated[int, typer.Option(min=1, help="How many of the latest cards.")] = 50, as_json: Json = False
) -> None:
    """Show when each card was recorded, and when it holds.

    Example: memory-garden memory timeline --limit 20
    """
    cards = session.open(as_json).memory.cards(statuses=STATUSES)[:limit][::-1]

    def show() -> None:
        from memory_garden.cli import render
        from memory_garden.cli.memory import card_render

        rows = (
            (
                card.recorded_at[:10],
                f"{card.valid_from or ''}…{card.valid_until or ''}" * bool(card.valid_from or card.valid_until),
                card.id,
                card_render.named(card.status),
                card_render.excerpt(card),
            )
            for card in cards
        )
        render.table(tr("Recorded,Holds,Card,Status,Text", "记录于,有效期,卡片,状态,内容").split(","), rows)

    session.emit({"cards": cards}, show)


@commands.command()
def capture(
    file: Path,
    apply: Annotated[bool, typer.Option("--apply", help="Save the cards, instead of previewing them.")] = False,
    as_json: Json = False,
) -> None:
    """Find what is worth keeping in a conversation log.

    Example: memory-garden memory capture conversation.jsonl
    """
    result = session.open(as_json).memory.capture(file, apply=apply)
    if not result.cards:
        report(result, tr("It holds nothing new to keep.", "里面没有值得记下的新内容。"))
    else:
        report(
            result,
            tr("Saved.", "已保存。")
            if apply
            else tr("This is a preview. --apply saves it.", "这只是预览，加上 --apply 才会保存。"),
        )
