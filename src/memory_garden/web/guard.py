"""What every request must pass. The server holds a diary, and any web page can send requests to loopback.

The token travels in a header and never in a cookie, since browsers hand a host's cookies to all of its ports.
"""

from __future__ import annotations

from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memory_garden.support.language import tr
from memory_garden.web.replies import refusal

LARGEST_REQUEST = 1024 * 1024

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app = app
        self._authorization = f"Bearer {token}".encode()
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        handler = self._objection(Headers(scope=scope), scope["path"]) or self._app
        await handler(scope, receive, send_with_headers)

    def _objection(self, headers: Headers, path: str) -> Response | None:
        host = headers.get("host", "").lower()
        if host not in self._hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return refusal(403, tr("Only the garden's own page may call it.", "只有花园自己的页面可以访问。"))
        if path.startswith("/api") and not compare_digest(
            headers.get("authorization", "").encode(), self._authorization
        ):
            return refusal(401, tr("Open the link that `serve` printed.", "请打开 `serve` 显示的链接。"))
        if "transfer-encoding" in headers:
            return refusal(411, tr("A request must state its length.", "请求必须声明长度。"))
        if int(headers.get("content-length", 0)) > LARGEST_REQUEST:
            return refusal(413, tr("The request is larger than 1 MB. Shorten it.", "请求超过 1 MB，请缩短。"))
        return None
