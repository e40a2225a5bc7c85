"""The first two gates: a signal must be well-formed, and safe."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from memory_garden.errors import BadInput, Refused
from memory_garden.memory.cards import cardfile
from memory_garden.memory.cards.secrets import find_secret
from memory_garden.memory.cards.wording import fingerprint
from memory_garden.memory.recall.reader import IDENTITY_CHARACTERS
from memory_garden.memory.records import Actor, Layer, Signal
from memory_garden.memory.writing.derivation import Piece
from memory_garden.support.arguments import check_choice, checked_period, checked_text
from memory_garden.support.language import tr

_MOST_CARDS = 100


def checked(signal: Signal, actor: Actor) -> Signal:
    text = checked_text(signal.text.replace("\r\n", "\n").replace("\r", "\n"))
    applies_when, conversation = (
        " ".join(checked_text(given).split()) if given else None for given in (signal.applies_when, signal.conversation)
    )
    whole = "\n".join(filter(None, (text, applies_when, conversation)))
    _check_safe(whole)
    if not any(character.isalnum() for character in text):
        raise BadInput(tr("The text has no words. Write a statement.", "内容里没有文字，请写一句陈述。"))
    if signal.layer is not None:
        check_choice(signal.layer, Layer)
    if signal.importance is not None:
        cardfile.checked_importance(signal.importance)
    if signal.identity:
        _check_identity(text, actor)
    since, until = checked_period(signal.valid_from, signal.valid_until)
    private = signal.private or cardfile.is_tagged_private(whole)
    return replace(
        signal,
        text=text,
        valid_from=since,
        valid_until=until,
        applies_when=applies_when,
        conversation=conversation,
        private=private,
    )


def checked_pieces(pieces: Sequence[Piece]) -> list[Piece]:
    """Each thing once. A piece is checked alone too, since that is how its file will be read."""
    unique = list({(piece.layer, fingerprint(piece.text)): piece for piece in pieces}.values())
    if len(unique) > _MOST_CARDS:
        raise BadInput(
            tr(
                f"The text makes more than {_MOST_CARDS} cards. Split it.",
                f"这段内容会生成超过 {_MOST_CARDS} 张卡片，请拆分。",
            )
        )
    for piece in unique:
        _check_safe(piece.text)
        _check_safe(piece.said or "")
    return unique


def _check_safe(text: str) -> None:
    if secret := find_secret(text):
        raise Refused(
            tr(
                f"Not saved: the text holds {secret}. Say where it is kept instead.",
                f"未保存：内容里含有{secret}。请改为记下它存放在哪里。",
            )
        )


def _check_identity(text: str, actor: Actor) -> None:
    if not actor.is_person:
        raise Refused(
            tr(
                "Only the person can write an identity card, with `memory remember --identity`.",
                "身份卡片只能由本人通过 `memory remember --identity` 写入。",
            )
        )
    if len(text) > IDENTITY_CHARACTERS:
        raise BadInput(
            tr(
                f"An identity card holds at most {IDENTITY_CHARACTERS} characters. Shorten it.",
                f"身份卡片最多 {IDENTITY_CHARACTERS} 个字符，请缩短。",
            )
        )
