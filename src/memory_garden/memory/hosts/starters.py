"""A few skills and rules on using the memory itself."""

from __future__ import annotations

from memory_garden.memory.cards.folder import FOLDER
from memory_garden.memory.operations import Operations
from memory_garden.memory.records import PERSON, STARTER, Card, Layer, Written
from memory_garden.support import clock
from memory_garden.support.files import write_atomically
from memory_garden.support.language import tr

_MARKER = "starters.txt"


def install(operations: Operations) -> Written:
    """Once: a starter that the user has forgotten or deleted does not come back."""
    marker = operations.settings.home / FOLDER / _MARKER
    if marker.exists():
        return Written(False, reasons=(tr("The starters were installed before.", "入门卡片之前已经安装过了。"),))
    with operations.folder.writing():
        cards = [
            Card(f"Mstarter{number}", layer, text, author=STARTER, recorded_at=clock.now())
            for number, (layer, text) in enumerate(_starters(), 1)
        ]
        saved = tuple(operations.folder.save(card) for card in cards if not operations.folder.find(card.id))
        operations.audit_log.log(PERSON, "written", [card.id for card in saved], "starters")
        write_atomically(marker, "The starter cards were installed. Delete this file to install them again.\n")
    return Written(bool(saved), saved)


def _starters() -> list[tuple[Layer, str]]:
    return [
        (
            "skill",
            tr(
                "To save a lesson to the memory: state the fact and the rule in a sentence each, preview the cards "
                "with a dry run, then write them and check that `committed` is true.",
                "把经验存入记忆的步骤：先用一句话写事实、一句话写规则，再用 dry run 预览卡片，最后写入并确认 `committed` 为 true。",
            ),
        ),
        (
            "skill",
            tr(
                "To tidy the memory: run governance without applying it, show the user the suggestions, then apply "
                "them and go through the review queue.",
                "整理记忆的步骤：先运行治理但不应用，把建议给用户看，然后应用，最后处理待审卡片。",
            ),
        ),
        (
            "rule",
            tr(
                "When recall reports a blindspot, say that nothing is remembered. Never invent a recollection.",
                "召回结果是 blindspot 时，必须直说没有相关记忆，不要编造回忆。",
            ),
        ),
        (
            "rule",
            tr(
                "Before saving a memory card, ask whether it will matter in a month. Never save secrets or guesses.",
                "保存记忆卡片之前，先想想一个月后它是否还有用。不要保存密钥或猜测。",
            ),
        ),
    ]
