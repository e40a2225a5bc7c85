"""Search, sources and corrections."""

from dataclasses import replace

from fastapi import APIRouter, Response

from memory_garden.records import Authorship, SearchMode
from memory_garden.web.replies import reply
from memory_garden.web.routes import Body, Kept

router = APIRouter()

_RESULTS = 30


class Corrected(Body):
    target: str
    date: str | None = None
    authorship: Authorship | None = None
    private: bool | None = None
    clear: bool = False


@router.get("/search")
def search(
    kept: Kept, query: str, since: str | None = None, until: str | None = None, mode: SearchMode = "hybrid"
) -> Response:
    mode = mode if kept.worker.indexed else "keyword"
    results = kept.garden.search(query, limit=_RESULTS, mode=mode, since=since, until=until)
    return reply({"results": results, "mode": mode})


@router.get("/sources/{evidence_id}")
def source(kept: Kept, evidence_id: str) -> Response:
    found = kept.garden.source(evidence_id)
    return reply(replace(found, note=replace(found.note, passages=())))  # `text` already holds them.


@router.post("/corrections")
def correct(kept: Kept, body: Corrected) -> Response:
    note = kept.garden.correct(**body.model_dump())
    kept.worker.catch_up()
    return reply(note)
