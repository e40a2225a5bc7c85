"""Candidates, topics and verdicts."""

from fastapi import APIRouter, Response

from memory_garden.records import Reaction, VerdictKind
from memory_garden.web.replies import reply
from memory_garden.web.routes import Body, Served

router = APIRouter()


class Reacted(Body):
    candidate: str
    reaction: Reaction | None


class Judged(Body):
    subject: str
    kind: VerdictKind
    note: str | None = None
    now: str | None = None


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
def candidates(served: Served, everything: bool = False) -> Response:
    found, worker = served.garden.discover(everything=everything, wait=False, answered=True), served.worker
    if found.pending and not (worker.busy or worker.error):
        worker.catch_up()  # Another process synced an edit first, so the watch saw no change.
    can_download = found.engine == "rules" and served.garden.settings.engine != "rules"
    return reply({"discovery": found, "stalled": found.pending and not worker.busy, "can_download": can_download})


@router.post("/reactions")
def react(served: Served, body: Reacted) -> None:
    served.garden.react(body.candidate, body.reaction)


@router.get("/topics")
def topics(served: Served) -> Response:
    return reply(served.garden.topics(wait=False))


@router.get("/timeline")
def timeline(served: Served, topic: str) -> Response:
    return reply(served.garden.timeline(topic, wait=False))


@router.post("/topics/rename")
def rename_topic(served: Served, body: Renamed) -> None:
    served.garden.rename_topic(body.topic, body.name)


@router.post("/topics/merge")
def merge_topics(served: Served, body: Merged) -> None:
    served.garden.merge_topics(body.topics)
    served.worker.catch_up()


@router.post("/topics/merge/preview")
def preview_merge(served: Served, body: Merged) -> Response:
    return reply({"effects": served.garden.preview_merge(body.topics)})


@router.post("/topics/unmerge")
def unmerge_topic(served: Served, body: Unmerged) -> None:
    served.garden.unmerge_topic(body.topic)
    served.worker.catch_up()


@router.post("/topics/mute")
def mute_topic(served: Served, body: Muted) -> None:
    served.garden.mute_topic(body.topic, body.muted)


@router.get("/verdicts")
def verdicts(served: Served) -> Response:
    return reply({"verdicts": served.garden.verdicts(), "weeks": served.garden.weeks()})


@router.post("/verdicts")
def add_verdict(served: Served, body: Judged) -> Response:
    return reply(served.garden.add_verdict(body.subject, body.kind, body.note, now=body.now))


@router.delete("/verdicts/{verdict_id}")
def retract_verdict(served: Served, verdict_id: str) -> Response:
    return reply(served.garden.retract_verdict(verdict_id))


@router.post("/verdicts/{verdict_id}/restore")
def restore_verdict(served: Served, verdict_id: str) -> Response:
    return reply(served.garden.restore_verdict(verdict_id))
