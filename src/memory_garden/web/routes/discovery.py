"""Candidates, topics and verdicts."""

from fastapi import APIRouter, Response

from memory_garden.records import Reaction, VerdictKind
from memory_garden.web.replies import reply
from memory_garden.web.routes import Body, Kept

router = APIRouter()


class Reacted(Body):
    candidate: str
    reaction: Reaction | None


class Judged(Body):
    subject: str
    kind: VerdictKind
    note: str | None = None


class Renamed(Body):
    topic: str
    name: str


class Merged(Body):
    topics: list[str]


class Unmerged(Body):
    topic: str


class Muted(Body):
    topic: str
    muted: bool


@router.get("/candidates")
def candidates(kept: Kept, everything: bool = False) -> Response:
    found, worker = kept.garden.discover(everything=everything, wait=False, answered=True), kept.worker
    if found.pending and not (worker.busy or worker.error):
        worker.catch_up()  # Another process synced an edit first, so the watch saw no change.
    return reply({"discovery": found, "stalled": found.pending and not worker.busy})


@router.post("/reactions")
def react(kept: Kept, body: Reacted) -> Response:
    kept.garden.react(body.candidate, body.reaction)
    return reply()


@router.get("/topics")
def topics(kept: Kept) -> Response:
    return reply(kept.garden.topics(wait=False))


@router.get("/timeline")
def timeline(kept: Kept, topic: str) -> Response:
    return reply(kept.garden.timeline(topic, wait=False))


@router.post("/topics/rename")
def rename_topic(kept: Kept, body: Renamed) -> Response:
    kept.garden.rename_topic(body.topic, body.name)
    return reply()


@router.post("/topics/merge")
def merge_topics(kept: Kept, body: Merged) -> Response:
    kept.garden.merge_topics(body.topics)
    kept.worker.catch_up()
    return reply()


@router.post("/topics/unmerge")
def unmerge_topic(kept: Kept, body: Unmerged) -> Response:
    kept.garden.unmerge_topic(body.topic)
    kept.worker.catch_up()
    return reply()


@router.post("/topics/mute")
def mute_topic(kept: Kept, body: Muted) -> Response:
    kept.garden.mute_topic(body.topic, body.muted)
    return reply()


@router.get("/verdicts")
def verdicts(kept: Kept) -> Response:
    return reply({"verdicts": kept.garden.verdicts(), "weeks": kept.garden.weeks()})


@router.post("/verdicts")
def add_verdict(kept: Kept, body: Judged) -> Response:
    return reply(kept.garden.add_verdict(body.subject, body.kind, body.note))


@router.delete("/verdicts/{verdict_id}")
def retract_verdict(kept: Kept, verdict_id: str) -> Response:
    return reply(kept.garden.retract_verdict(verdict_id))
