"""Records and errors as HTTP responses."""

import json
from typing import Any

from starlette.responses import Response

from memory_garden.records import to_json


def encoded(value: Any) -> str:
    return json.dumps(to_json(value), separators=(",", ":"))


def reply(value: Any = None, status: int = 200) -> Response:
    return Response(encoded(value), status, media_type="application/json")


def refusal(status: int, message: str) -> Response:
    return reply({"error": message}, status)
