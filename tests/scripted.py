"""An OpenAI-compatible endpoint on loopback that plays a script."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Response:
    body: bytes = b""
    code: int = 200
    headers: dict = field(default_factory=dict)
    hangs: bool = False
    trickles: bool = False


def raw(body, code=200, **headers):
    return Response(body if isinstance(body, bytes) else json.dumps(body).encode(), code, headers)


def message(finish_reason="stop", **fields):
    return raw({"choices": [{"message": {"role": "assistant", **fields}, "finish_reason": finish_reason}]})


def text(content, **fields):
    """A plain reply. Anything but a string is sent as its JSON."""
    return message(content=content if isinstance(content, str) else json.dumps(content, ensure_ascii=False), **fields)


def calls(*named, **fields):
    """Tool calls, each (name, arguments). Arguments given as a string are sent as they are."""
    functions = [{"name": name, "arguments": a if isinstance(a, str) else json.dumps(a)} for name, a in named]
    made = [{"id": f"call_{n}", "type": "function", "function": function} for n, function in enumerate(functions)]
    return message("tool_calls", content=None, tool_calls=made, **fields)


def status(code, complaint="scripted failure", **headers):
    return raw({"error": {"message": complaint}}, code, **headers)


def hang(trickle=False):
    """No answer until the endpoint closes. With `trickle`, blank lines keep the connection alive."""
    return Response(hangs=True, trickles=trickle)


class ScriptedEndpoint:
    """`replies` is a function of the request's body, or a list of replies and such functions whose last repeats."""

    def __init__(self, replies):
        self.replies = replies
        self.requests, self.headers, self.paths = [], [], []
        self.in_the_cloud = set()  # The names that it says are aliases of cloud models.
        self.closed = threading.Event()
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.script = self
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def settings(self):
        """Keyword arguments that point a Garden here."""
        return {"engine": "llm", "llm_base_url": self.url, "llm_model": "scripted"}

    @property
    def sent(self):
        """Every request as one string."""
        return json.dumps(self.requests, ensure_ascii=False)

    def answer(self, path, headers, body):
        with self._lock:
            turn = len(self.requests)
            self.requests.append(body)
            self.headers.append({name.lower(): value for name, value in headers.items()})
            self.paths.append(path)
        reply = self.replies if callable(self.replies) else self.replies[min(turn, len(self.replies) - 1)]
        return reply(body) if callable(reply) else reply


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        reply = self.server.script.answer(self.path, self.headers, None)
        self._begin(reply.code, {"Content-Length": len(reply.body)})
        self.wfile.write(reply.body)

    def do_POST(self):
        script = self.server.script
        if self.path == "/api/show":
            self._show(script.in_the_cloud)
            return
        reply = script.answer(self.path, self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        try:
            if reply.hangs:
                self._hang(reply.trickles, script.closed)
            else:
                self._begin(reply.code, {"Content-Length": len(reply.body), **reply.headers})
                self.wfile.write(reply.body)
        except ConnectionError:
            pass  # The client gave up first.

    def _show(self, in_the_cloud):
        """As Ollama describes a model."""
        model = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["model"]
        body = json.dumps({"remote_host": "https://ollama.example"} if model in in_the_cloud else {}).encode()
        self._begin(200, {"Content-Length": len(body)})
        self.wfile.write(body)

    def _hang(self, trickles, closed):
        if trickles:
            self._begin(200, {})
        while not closed.wait(0.05):
            self.wfile.write(b"\n" if trickles else b"")

    def _begin(self, code, headers):
        self.send_response(code)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()

    def log_message(self, *_):
        pass
