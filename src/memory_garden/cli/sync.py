"""Keeping level with the vault."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from memory_garden.cli.session import Json, session
from memory_garden.support.language import tr

if TYPE_CHECKING:
    from memory_garden.records import SyncReport

NoVectors = Annotated[bool, typer.Option("--no-vectors", help="Leave the vectors until a search needs them.")]
Confirm = Annotated[bool, typer.Option("--confirm", help="Accept that most of the notes are really gone.")]

_SKIPPED_SHOWN = 10


def sync(
    no_vectors: NoVectors = False,
    watch: Annotated[bool, typer.Option("--watch", help="Follow edits until Ctrl-C; one report for each.")] = False,
    confirm: Confirm = False,
    as_json: Json = False,
) -> None:
    """Read what changed in the vault.

    Example: memory-garden sync --watch
    """
    garden = session.open(as_json)
    if watch:
        for report in garden.watch(vectors=not no_vectors, accept_loss=confirm):
            session.emit(report, describe_report(report))
    else:
        report = garden.sync(vectors=not no_vectors, accept_loss=confirm)
        session.emit(report, describe_report(report))


def status(as_json: Json = False) -> None:
    """Count what was read, and name the engine.

    Example: memory-garden status
    """
    now = session.open(as_json).status()

    def show() -> None:
        from memory_garden.cli import render

        rows = {
            tr("Vault", "仓库"): now.vault,
            tr("Notes", "笔记"): tr(
                f"{now.notes:,} ({now.undated_notes:,} undated, {now.private_notes:,} private)",
                f"{now.notes:,}（无日期 {now.undated_notes:,}，私密 {now.private_notes:,}）",
            ),
            tr("Passages", "段落"): f"{now.passages:,}",
            tr("Snapshots", "观点快照"): f"{now.snapshots:,}",
            tr("Engine", "引擎"): now.engine,
        }
        render.table(("", ""), rows.items())

    session.emit(now, show)


def verify_vault(as_json: Json = False) -> None:
    """Prove that syncing leaves the vault untouched.

    Hashes the vault, syncs twice, checks each passage against its note, and hashes again.

    Example: memory-garden verify-vault
    """
    result = session.open(as_json).verify_vault()
    claims = {
        tr("The vault's hash is unchanged", "仓库的哈希没有变化"): result.vault_unchanged,
        tr("A second sync changes nothing", "再次同步没有任何改动"): result.sync_idempotent,
        tr("Every passage is exact", "每个段落都与原文一致"): result.quotes_exact,
    }
    if failed := [claim for claim, holds in claims.items() if not holds]:
        remedy = tr("Close whatever else edits the vault, and run this again.", "请关闭其他正在修改仓库的程序后重试。")
        session.fail(f"✗ {'; '.join(failed)}. {remedy}", result)
    session.emit(result, "\n".join([*(f"✓ {claim}" for claim in claims), result.fingerprint]))


def describe_report(report: SyncReport) -> str:
    counts = tr(
        f"{report.added:,} added, {report.changed:,} changed, {report.moved:,} moved, {report.removed:,} removed, "
        f"{report.unchanged:,} unchanged.",
        f"新增 {report.added:,}，修改 {report.changed:,}，移动 {report.moved:,}，删除 {report.removed:,}，未变 {report.unchanged:,}。",
    )
    skipped = [
        tr(f"skipped {each.path}: {each.reason}", f"已跳过 {each.path}：{each.reason}")
        for each in report.skipped[:_SKIPPED_SHOWN]
    ]
    if (more := len(report.skipped) - _SKIPPED_SHOWN) > 0:
        skipped.append(
            tr(f"and {more:,} more; `sync --json` lists them all.", f"另有 {more:,} 个，`sync --json` 可列出全部。")
        )
    return "\n  ".join([counts, *skipped])
