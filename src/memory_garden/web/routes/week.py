"""What the user adds to the week, and what they take from it."""

from fastapi import APIRouter, Response

from memory_garden.records import RevisitAnswer, Weekday
from memory_garden.web.replies import reply
from memory_garden.web.routes import Body, Served

router = APIRouter()


class Revisited(Body):
    revisit: str
    answer: RevisitAnswer | None
    now: str | None = None


class Paired(Body):
    earlier: str
    later: str
    topic: str | None = None
    earlier_quote: str | None = None
    later_quote: str | None = None


@router.post("/pairs")
def pair(served: Served, body: Paired) -> Response:
    return reply(served.garden.pair(**body.model_dump()))


@router.delete("/pairs/{candidate_id}")
def unpair(served: Served, candidate_id: str) -> None:
    served.garden.unpair(candidate_id)


@router.post("/revisits")
def revisit(served: Served, body: Revisited) -> Response:
    return reply(served.garden.revisit(body.revisit, body.answer, body.now))


@router.get("/answers")
def answers(served: Served) -> Response:
    answered = [revisit for revisit in served.garden.revisits() if revisit.answer]
    return reply({"reactions": served.garden.reactions(), "revisits": answered})


@router.post("/digest")
def digest(served: Served) -> Response:
    return reply({"markdown": served.garden.digest(wait=False)})


@router.get("/reminder")
def reminder(served: Served, day: Weekday, at: str) -> Response:
    return reply({"calendar": served.garden.reminder(day, at)})


@router.get("/years")
def years(served: Served) -> Response:
    return reply(served.garden.years())


@router.get("/year")
def year(served: Served, year: int) -> Response:
    return reply({"html": served.garden.year(year, wait=False)})
