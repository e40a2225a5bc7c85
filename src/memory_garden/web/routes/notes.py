"""Search, sources and corrections."""

from dataclasses import replace

from fastapi import APIRouter, Response

from memory_garden.records import Authorship, SearchMode
from memory_garden.web.replies import reply
from memory_garden.web.routes import Body, Served

router = APIRouter()

_RESULTS = 30


class Corrected(Body):
    target: str
    date: str | None = None
    authorship: Authorship | None = None
    private: bool | None = None


class Uncorrected(Body):
    path: str
    quote: str
    field: str


@router.get("/search")
def search(
    served: Served, query: str, since: str | None = None, until: str | None = None, mode: SearchMode = "hybrid"
) -> Response:
    mode = mode if served.worker.indexed else "keyword"
    results = served.garden.search(query, limit=_RESULTS, mode=mode, since=since, until=until)
    return reply({"results": results, "close": results.close, "mode": mode})


@router.get("/sources/{evidence_id}")
def source(served: Served, evidence_id: str) -> Response:
    found = served.garden.source(evidence_id)
    return reply(replace(found, note=replace(found.note, passages=())))  # `text` already holds them.


@router.post("/corrections")
def correct(served: Served, body: Corrected) -> Response:
    note = served.garden.correct(**body.model_dump())
    served.worker.catch_up()
    return reply(note)


@router.post("/corrections/remove")
def remove_correction(served: Served, body: Uncorrected) -> None:
    served.garden.remove_correction(body.path, body.quote, body.field)
    served.worker.catch_up()
