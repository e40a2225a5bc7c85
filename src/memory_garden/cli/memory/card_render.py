"""The memory's records for a person to read. rich is imported only to print, so `--json` and hooks do without it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from memory_garden.cli.session import safe
from memory_garden.memory.records import Batch, Card, Health, Link, Turn, Written
from memory_garden.support import clock
from memory_garden.support.language import tr

_COLOURS = {"evidence": "white", "knowledge": "cyan", "memory": "green", "rule": "yellow", "skill": "magenta"}
_IN_CHINESE = {
    "evidence": "证据", "knowledge": "知识", "memory": "记忆", "rule": "规则", "skill": "技能",
    "active": "生效", "pending": "待审", "rejected": "已驳回", "forgotten": "已遗忘", "withdrawn": "已撤回",
    "superseded": "已被取代", "quarantined": "已隔离", "archived": "已归档",
    "derived_from": "派生自", "explains": "解释", "constrains": "约束", "provenance": "来源是",
    "review": "送审", "quarantine": "隔离", "archive": "归档", "reweigh": "调整重要度", "synthesise": "汇总",
    "integration": "集成", "generative": "生成", "procedural": "流程", "publishing": "发布", "user": "用户", "assistant": "助手",
}  # fmt: skip
_SHORT = 70


def line(text: str, style: str = "", indent: int = 0) -> None:
    from memory_garden.cli import render

    render.line(text, style, indent)


def table(headings: str, rows: Iterable[Sequence[object]]) -> None:
    """`headings` are joined by commas."""
    from memory_garden.cli import render

    render.table(headings.split(","), rows)


def named(word: str) -> str:
    return tr(word.replace("_", " "), _IN_CHINESE.get(word, word))


def card(shown: Card, indent: int = 0, newer: Sequence[str] = ()) -> None:
    from rich.text import Text

    from memory_garden.cli import render

    today = clock.today()
    since = shown.valid_from and not shown.upcoming(today) and tr(f"since {shown.valid_from}", f"{shown.valid_from} 起")
    remarks = (
        since or shown.recorded_at[:10],
        shown.status != "active" and named(shown.status),
        "".join(tr(f"approved by {name}", f"{name} 已批准") for name in shown.approved_by),
        shown.protected and tr("protected", "受保护"),
        shown.identity and tr("identity", "身份"),
        shown.private and tr("private", "私密"),
        shown.author != "user" and tr(f"by {shown.author}", f"来自 {shown.author}"),
        shown.upcoming(today) and tr(f"not valid until {shown.valid_from}", f"{shown.valid_from} 起才生效"),
        shown.expired(today) and tr("expired", "已过期"),
        shown.valid_until and tr(f"valid through {shown.valid_until}", f"有效至 {shown.valid_until}"),
        shown.applies_when and tr(f"when: {shown.applies_when}", f"适用于：{shown.applies_when}"),
        shown.conversation and tr(f"only in {shown.conversation}", f"仅限对话 {shown.conversation}"),
    )
    facts = " · ".join(remark for remark in (shown.id, *remarks) if remark)
    layer = (named(shown.layer), f"bold {_COLOURS[shown.layer]}")
    render.console().print(Text.assemble(" " * indent, layer, (f"  {safe(facts)}", "dim")))
    line(shown.text, indent=indent + 2)
    if shown.said:
        line(tr(f"from “{shown.said}”", f"出自“{shown.said}”"), "dim", indent + 2)
    if later := ", ".join(newer):
        line(tr(f"May be out of date: {later} is newer.", f"可能已过时：{later} 更新。"), "yellow", indent + 2)
    for place in dict.fromkeys(f"{quote.path}:{quote.line}" for quote in shown.evidence):
        line(place, "blue", indent + 2)


def cards(shown: Iterable[Card], indent: int = 0) -> None:
    for each in shown:
        card(each, indent)


def turns(shown: Iterable[Turn]) -> None:
    for turn in shown:
        line(f"{turn.at[11:16]} {named(turn.speaker)}", "dim")
        line(turn.text, indent=2)


def links(shown: Iterable[Link]) -> None:
    for link in shown:
        line(f"{link.source} {named(link.type)} {link.target}", "dim")


def written(result: Written, closing: str) -> None:
    cards(result.cards)
    links(result.links)
    for reason in result.reasons:
        line(reason, "yellow")
    line(closing)


def health(counts: Health) -> None:
    line(" · ".join(f"{named(layer)} {count:,}" for layer, count in counts.layers.items()))
    if others := [f"{named(s)} {count:,}" for s, count in counts.statuses.items() if count and s != "active"]:
        line(" · ".join(others), "dim")


def batch(shown: Batch, known: Mapping[str, Card]) -> None:
    for step in shown.suggestions:
        target = f" → {step.importance:g}" if step.importance is not None else f" → {step.created}" * bool(step.created)
        line(f"{named(step.action)}{target}  {step.reason}", "bold")
        for id_ in step.cards:
            line(f"{id_}  {excerpt(known[id_]) if id_ in known else tr('(erased)', '（已抹除）')}", indent=2)


def excerpt(shown: Card) -> str:
    text = " ".join(shown.text.split())
    return text[:_SHORT] + "…" * (len(text) > _SHORT)
