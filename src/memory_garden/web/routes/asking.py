"""Conversations. An answer arrives as JSON lines: its steps while they happen, then the answer or an error."""

from collections.abc import Iterator
from queue import SimpleQueue

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from memory_garden.models.chat_endpoint import in_background
from memory_garden.web.replies import encoded, reply
from memory_garden.web.routes import Body, Served
from memory_garden.web.served import ServedGarden
from memory_garden.web.worker import failure_of

router = APIRouter()


class Question(Body):
    question: str
    conversation: str | None = None


@router.get("/conversations")
def conversations(served: Served) -> Response:
    return reply(served.garden.conversations())


@router.get("/conversations/{conversation}")
def turns(served: Served, conversation: str) -> Response:
    return reply(served.garden.turns(conversation))


@router.post("/ask")
def ask(served: Served, body: Question) -> Response:
    return StreamingResponse(_events(served, body), media_type="application/x-ndjson")


def _events(served: ServedGarden, asked: Question) -> Iterator[str]:
    events: SimpleQueue[dict[str, object] | None] = SimpleQueue()

    def answer() -> None:
        with served.activity.heard_by(lambda step: events.put({"step": step})), served.garden as garden:
            events.put({"answer": garden.ask(asked.question, conversation=asked.conversation)})

    def run() -> None:
        if error := failure_of(answer):  # The status line has been sent, so even a bug must be told in the stream.
            events.put({"error": error})
        events.put(None)

    # In its own thread, so that the answer is finished and saved even if the page is closed.
    in_background(run)
    for event in iter(events.get, None):
        yield encoded(event) + "\n"
