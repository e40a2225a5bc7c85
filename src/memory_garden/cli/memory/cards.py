"""Writing and reading cards."""

from typing import Annotated

import typer

from memory_garden.cli.memory import card_render
from memory_garden.cli.memory.shared import CardId, Limit, Override, report
from memory_garden.cli.session import Json, say, session
from memory_garden.memory import Memory
from memory_garden.memory.records import DEFAULT_BUDGET, LIVE, STATUSES, Layer, Relation, Signal, SkillKind, Written
from memory_garden.support.language import tr

commands = typer.Typer()

Conversation = Annotated[str | None, typer.Option(metavar="ID", help="Include this conversation's own cards.")]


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
    supersedes: Annotated[str | None, typer.Option(metavar="ID", help="The card that it replaces.")] = None,
    override: Override = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the cards, and save nothing.")] = False,
    as_json: Json = False,
) -> None:
    """Derive cards from a statement and save them.

    Example: memory-garden memory remember "Staging is shared. Never migrate it without a backup."
    """
    signal = Signal(text, layer, importance, valid_from, valid_until, when, conversation, identity, private, supersedes)
    garden = session.open(as_json)
    result = garden.memory.remember(signal, dry_run=dry_run, override=override)
    closing = (
        tr("Nothing was saved: this is a dry run.", "这只是预览，没有保存。") if dry_run else tr("Saved.", "已保存。")
    )
    if identity and not garden.settings.memory_identity:
        closing += tr(
            " `config memory_identity true` adds it to every recall.",
            "运行 `config memory_identity true` 后，每次召回都会带上它。",
        )
    if any(card.private and card.layer == "rule" for card in result.cards):
        closing += tr(
            " A private rule gates only you: no agent is told of it.", "私密规则只约束你自己，智能体不会得知。"
        )
    report(result, closing)
    _offer_to_replace(garden.memory, result)


@commands.command()
def edit(
    card_id: CardId,
    text: str,
    kind: Annotated[SkillKind | None, typer.Option(help="For a skill: its kind, if its words mislead.")] = None,
    override: Override = False,
    as_json: Json = False,
) -> None:
    """Correct a card's words. It keeps its id and links.

    Example: memory-garden memory edit M1a2b3c4d "I live in Denver."
    """
    memory = session.open(as_json).memory
    result = memory.edit(card_id, text, skill_kind=kind, override=override)
    report(result, tr("Saved.", "已保存。"))
    _offer_to_replace(memory, result)


@commands.command()
def link(
    source: str,
    relation: Annotated[Relation, typer.Argument(metavar="TYPE")],
    target: str,
    remove: Annotated[bool, typer.Option("--remove", help="Take the link away.")] = False,
    override: Override = False,
    as_json: Json = False,
) -> None:
    """Link two cards, or say that one replaces the other.

    TYPE is derived_from, explains, constrains or provenance; `supersedes`, which retires TARGET; or `beside`, if both hold.

    Example: memory-garden memory link M1a2b3c4d derived_from M5e6f7a8b
    """
    result = session.open(as_json).memory.link(source, relation, target, remove=remove, override=override)
    report(result, tr("Saved.", "已保存。"))


def _offer_to_replace(memory: Memory, result: Written) -> None:
    """On a terminal it asks. Elsewhere it gives the command."""
    if session.as_json:
        return
    for old in result.related:
        new = next(id_ for id_, olds in result.may_replace.items() if old.id in olds)
        say(tr("\nIt may replace:", "\n它可能取代："))
        card_render.card(old, indent=2)
        if not result.committed:
            continue
        if session.confirm(tr("Is that one out of date?", "那张卡片已经过时了吗？")):
            replaced = memory.link(new, "supersedes", old.id, override=True)
            undo = f"`memory restore {old.id}`"
            say(" ".join(replaced.reasons) or tr(f"Replaced. {undo} undoes it.", f"已取代，可用 {undo} 恢复。"))
            continue
        replaces, beside = (f"`memory link {new} {relation} {old.id}`" for relation in ("supersedes", "beside"))
        if not session.can_ask:
            say(tr(f"If so, run {replaces}.", f"如果是，请运行 {replaces}。"))
        say(tr(f"If both are true, {beside} says so.", f"如果两者都成立，请运行 {beside}。"))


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
        for card in dict.fromkeys((*found.identity, *found.cards)):
            card_render.card(card, newer=found.newer.get(card.id, ()))
        card_render.turns(found.turns)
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
    """Check an action against the rules. It exits 1 on a block.

    Example: memory-garden memory gate "run the migration on staging"
    """
    garden = session.open(as_json)
    ruling = garden.memory.gate(action, conversation=conversation)

    def show() -> None:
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
    if ruling.decision == "block":
        ids = ", ".join(rule.id for rule in ruling.rules)
        session.notice(
            tr(
                f"Blocked by {ids}. Go ahead only if the action obeys.",
                f"已被 {ids} 拦截。请确认该操作符合规则后再继续。",
            )
        )
        raise typer.Exit(1)


@commands.command("list")
def list_cards(
    layer: Annotated[Layer | None, typer.Option(help="Only this layer.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Also the forgotten, archived and the like.")] = False,
    limit: Limit = 50,
    as_json: Json = False,
) -> None:
    """List the cards, newest first.

    Example: memory-garden memory list --layer rule
    """
    garden = session.open(as_json)
    cards, health = garden.memory.cards(layer, STATUSES if everything else LIVE), garden.memory.health()

    def show() -> None:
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
def links(card_id: CardId, as_json: Json = False) -> None:
    """Trace a card to what it came from, and what came from it.

    Example: memory-garden memory links M1a2b3c4d
    """
    graph = session.open(as_json).memory.trace(card_id)

    def show() -> None:
        card_render.cards(graph.cards)
        card_render.links(graph.links)
        for one, other in graph.conflicts:
            say(tr(f"{one} conflicts with {other}", f"{one} 与 {other} 冲突"))
        if len(graph.cards) == 1:
            say(tr("It has no links.", "它没有链接。"))

    session.emit(graph, show)


@commands.command()
def skills(as_json: Json = False) -> None:
    """List the skills by kind.

    Example: memory-garden memory skills
    """
    kinds = session.open(as_json).memory.skills()

    def show() -> None:
        for kind, cards in kinds.items():
            say(f"{card_render.named(kind)}  {len(cards)}")
            card_render.cards(cards, indent=2)

    session.emit({"skills": kinds}, show)


@commands.command()
def timeline(
    limit: Annotated[int, typer.Option(min=1, help="How many of the latest cards.")] = 50, as_json: Json = False
) -> None:
    """Show when each card was recorded, and when it holds.

    Example: memory-garden memory timeline --limit 20
    """
    cards = session.open(as_json).memory.cards(statuses=STATUSES)[:limit][::-1]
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
    headings = tr("Recorded,Holds,Card,Status,Text", "记录于,有效期,卡片,状态,内容")
    session.emit({"cards": cards}, lambda: card_render.table(headings, rows))
