"""Listening on loopback."""

from __future__ import annotations

import secrets
import socket
import threading

import uvicorn

from memory_garden.errors import BadInput
from memory_garden.garden import Garden
from memory_garden.support.language import tr
from memory_garden.web.activity import Activity
from memory_garden.web.app import create_app
from memory_garden.web.served import ServedGarden

_LOOPBACK = "127.0.0.1"


class Server:
    """Serves from a thread while it is entered. Port 0 takes any free one."""

    def __init__(self, garden: Garden, activity: Activity, port: int = 0) -> None:
        listener = _listen(port)
        self.port: int = listener.getsockname()[1]
        self.token = secrets.token_urlsafe(24)
        self.served = ServedGarden(garden, activity)
        app = create_app(self.served, self.token, self.port)
        config = uvicorn.Config(
            app, log_level="error", lifespan="off", ws="none", proxy_headers=False, timeout_graceful_shutdown=1
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._uvicorn.run, args=([listener],), name="garden-http", daemon=True)

    @property
    def address(self) -> str:
        return f"http://{_LOOPBACK}:{self.port}"

    @property
    def link(self) -> str:
        """The token is in the fragment, which a browser sends to no server."""
        return f"{self.address}/#token={self.token}"

    def __enter__(self) -> Server:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._uvicorn.should_exit = True
        self.served.worker.stop()
        self._thread.join()

    def wait(self) -> None:
        while self._thread.is_alive():
            self._thread.join(0.5)  # An endless wait would not hear Ctrl-C on Windows.


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0].rstrip(".")  # `os.strerror` lacks Windows' socket errors.
        raise BadInput(
            tr(
                f"Cannot listen on port {port}: {reason}. Stop the program that holds it, or choose another with --port.",
                f"无法监听端口 {port}：{reason}。请停止占用它的程序，或用 --port 另选一个。",
            )
        ) from None
    # Connections inherit this. Without it each small reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
