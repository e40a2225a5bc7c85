"""What may leave the machine, and what did."""

from typing import Annotated

import typer

from memory_garden.cli.session import Json, session
from memory_garden.records import Purpose
from memory_garden.support.language import tr

consent = typer.Typer(rich_markup_mode=None, invoke_without_command=True)


@consent.callback()
def list_consents(context: typer.Context, as_json: Json = False) -> None:
    """Show, give or withdraw consent to send notes to a model.

    Example: memory-garden consent grant ask
    """
    if not context.invoked_subcommand:
        _show_consents(as_json)


@consent.command()
def grant(
    purpose: Annotated[
        Purpose,
        typer.Argument(
            help="ask: a few passages. extract: all. capture: conversation logs. private: private notes too."
        ),
    ],
    as_json: Json = False,
) -> None:
    """Allow notes to go to the configured host, for one purpose.

    Example: memory-garden consent grant extract
    """
    garden = session.open(as_json)
    session.notice(garden.describe_consent(purpose))
    garden.grant_consent(purpose)
    _show_consents(as_json)


@consent.command()
def withdraw(
    purpose: Annotated[Purpose | None, typer.Argument(help="All, if left out.")] = None, as_json: Json = False
) -> None:
    """Withdraw consent, for every host.

    Example: memory-garden consent withdraw
    """
    session.open(as_json).withdraw_consent(purpose)
    _show_consents(as_json)


def sent(as_json: Json = False) -> None:
    """List what went to any model or host, and when.

    Example: memory-garden sent
    """
    log = session.open(as_json).sent()
    lines = []
    for each in log:
        size = tr(
            f"{len(each.passages)} passages or cards, {each.characters:,} characters",
            f"{len(each.passages)} 个段落或卡片，{each.characters:,} 个字符",
        )
        lines.append(f"{each.at[:16].replace('T', ' ')}  {each.destination}  {each.purpose}  {size}")
    more = tr("`sent --json` names each one.", "`sent --json` 会逐一列出。")
    none = tr("Nothing has gone to a model or a host.", "还没有向任何模型或宿主发送过内容。")
    session.emit({"sent": log}, "\n".join([*lines, more]) if log else none)


def _show_consents(as_json: bool) -> None:
    consents = session.open(as_json).consents()
    lines = [f"{each.host}  {each.purpose}  {each.granted_at[:10]}" for each in consents]
    none = tr("No consent is given: no note goes to a remote model.", "尚未给出任何同意：笔记不会发送给远程模型。")
    session.emit({"consents": consents}, "\n".join(lines) or none)
