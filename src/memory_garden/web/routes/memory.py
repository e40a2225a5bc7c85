"""The derived memory: its graph, the review queue, previews and governance."""

from typing import Literal

from fastapi import APIRouter, Response

from memory_garden.memory.records import LIVE, STATUSES, Card
from memory_garden.web.replies import reply
from memory_garden.web.routes import Body, Served

router = APIRouter(prefix="/memory")

_QUEUE_SHOWN, _BATCHES_SHOWN = 20, 10


class Remembered(Body):
    text: str
    dry_run: bool


class Decided(Body):
    action: Literal["approve", "keep_both", "reject", "forget", "restore"]
    override: bool = False


class Governed(Body):
    apply: bool


@router.get("")
def overview(served: Served, retired: bool = False) -> Response:
    memory = served.garden.memory
    graph = memory.graph(STATUSES if retired else LIVE)
    return reply(
        {
            "graph": {"cards": list(map(_node, graph.cards)), "links": graph.links, "conflicts": graph.conflicts},
            "health": memory.health(),
            "queue": memory.review_queue()[:_QUEUE_SHOWN],
            "batches": memory.batches()[:_BATCHES_SHOWN],
        }
    )


@router.get("/cards/{card_id}")
def trace(served: Served, card_id: str) -> Response:
    return reply(served.garden.memory.trace(card_id))


@router.post("/cards")
def remember(served: Served, body: Remembered) -> Response:
    return reply(served.garden.memory.remember(body.text, dry_run=body.dry_run))


@router.post("/cards/{card_id}")
def decide(served: Served, card_id: str, body: Decided) -> Response:
    memory = served.garden.memory
    match body.action:
        case "approve" | "keep_both":
            return reply(memory.approve(card_id, keep_both=body.action == "keep_both", override=body.override))
        case "reject":
            return reply(memory.reject(card_id))
        case "forget":
            return reply(memory.forget(card_id, override=body.override))
        case "restore":
            return reply(memory.restore(card_id))


@router.post("/govern")
def govern(served: Served, body: Governed) -> Response:
    return reply(served.garden.memory.govern(apply=body.apply))


def _node(card: Card) -> dict[str, object]:
    """Only what the graph draws and searches, since there may be many thousands."""
    return {"id": card.id, "layer": card.layer, "status": card.status, "text": card.text, "protected": card.protected}
