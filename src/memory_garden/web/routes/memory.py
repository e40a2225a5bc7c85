"""The derived memory: its cards, the review queue, governance, and the tool console."""

import asyncio
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from fastapi import APIRouter, Response

from memory_garden.garden import Garden
from memory_garden.memory.records import LIVE, STATUSES, Card, Layer, Relation, Signal, SkillKind
from memory_garden.records import to_json
from memory_garden.web.replies import reply
from memory_garden.web.routes import Body, Served

if TYPE_CHECKING:
    from memory_garden.mcp_server.console import Console

HostRole = Literal["read", "write", "review"]

router = APIRouter(prefix="/memory")

_QUEUE_SHOWN, _BATCHES_SHOWN = 20, 10


class Remembered(Body):
    text: str
    dry_run: bool
    layer: Layer | None = None
    private: bool = False
    supersedes: str | None = None
    override: bool = False


class Edited(Body):
    text: str
    skill_kind: SkillKind | None = None
    override: bool = False


class Linked(Body):
    relation: Relation
    target: str
    remove: bool = False
    override: bool = False


class Called(Body):
    role: HostRole
    arguments: dict[str, Any]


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
    memory = served.garden.memory
    return reply(to_json(memory.trace(card_id)) | {"related": memory.related(card_id)})


@router.get("/skills")
def skills(served: Served) -> Response:
    return reply({kind: [card.id for card in cards] for kind, cards in served.garden.memory.skills().items()})


@router.post("/cards")
def remember(served: Served, body: Remembered) -> Response:
    signal = Signal(body.text, body.layer, private=body.private, supersedes=body.supersedes)
    return reply(served.garden.memory.remember(signal, dry_run=body.dry_run, override=body.override))


@router.post("/cards/{card_id}/text")
def edit(served: Served, card_id: str, body: Edited) -> Response:
    return reply(served.garden.memory.edit(card_id, body.text, skill_kind=body.skill_kind, override=body.override))


@router.post("/cards/{card_id}/links")
def link(served: Served, card_id: str, body: Linked) -> Response:
    memory = served.garden.memory
    return reply(memory.link(card_id, body.relation, body.target, remove=body.remove, override=body.override))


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


@router.get("/tools")
def tools(served: Served, role: HostRole) -> Response:
    return reply({"tools": asyncio.run(_console(served.garden, role).tools())})


@router.post("/tools/{name}")
def call_tool(served: Served, name: str, body: Called) -> Response:
    return reply(asyncio.run(_console(served.garden, body.role).call(name, body.arguments)))


@lru_cache(maxsize=3)
def _console(garden: Garden, role: HostRole) -> "Console":
    from memory_garden.mcp_server.console import Console  # The MCP library takes a second to import.

    return Console(garden, role)


def _node(card: Card) -> dict[str, object]:
    """Only what the list and the rings show, since there may be many thousands."""
    return {
        name: getattr(card, name) for name in ("id", "layer", "status", "text", "protected", "private", "recorded_at")
    }
