"""The routes, the static page and the error replies, behind the guard."""

from __future__ import annotations

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from memory_garden.errors import BadInput, GardenError, ModelError, NotFound, Refused, VaultError
from memory_garden.support.language import speaking, tr
from memory_garden.web.guard import Guard
from memory_garden.web.replies import refusal
from memory_garden.web.routes import asking, discovery, memory, notes, setup, week
from memory_garden.web.served import ServedGarden
from memory_garden.web.worker import unexpected

STATIC = Path(__file__).with_name("static")

_STATUSES = {BadInput: 400, Refused: 403, NotFound: 404, VaultError: 409, ModelError: 502}


def create_app(served: ServedGarden, token: str, port: int) -> ASGIApp:
    # The Windows registry may give these other types, and browsers then refuse the files.
    for suffix, kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(kind, suffix)
    # Queries hold the user's words, so no OpenTelemetry setup on this machine may pick them up.
    app = FastAPI(
        openapi_url=None, telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False}
    )
    app.state.served = served
    for routes in (setup, discovery, week, notes, asking, memory):
        app.include_router(routes.router, prefix="/api")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    for family in (GardenError, OSError, RequestValidationError, Exception):
        app.add_exception_handler(family, _explain)
    guarded = Guard(app, token, port)

    async def in_its_language(scope: Scope, receive: Receive, send: Send) -> None:
        """The garden's language, or where that is `auto`, the browser's first choice."""
        with speaking(Headers(scope=scope).get("accept-language", "")[:2]), speaking(served.garden.language):
            await guarded(scope, receive, send)

    return in_its_language


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        # Names the field and never its value, which may be a key.
        first = error.errors()[0]
        field, problem = first["loc"][-1], first["msg"]
        return refusal(400, tr(f"Check {field}: {problem}.", f"请检查 {field}：{problem}。"))
    status = next((status for family, status in _STATUSES.items() if isinstance(error, family)), 500)
    return refusal(status, str(error) if isinstance(error, GardenError | OSError) else unexpected())
