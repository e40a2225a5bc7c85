"""Whether a model at a loopback address is one that Ollama passes on to its own servers."""

from __future__ import annotations

import json
import re
from urllib.parse import urlsplit

_PORT = 11434
_TIMEOUT_SECONDS = 2
_LONGEST_REPLY = 10_000_000


def runs_in_the_cloud(base_url: str, model: str) -> bool | None:
    """None while nothing answers at that address. Only the model's name is sent."""
    if re.search(r"[:-]cloud(?::latest)?$", model, re.IGNORECASE):
        return True
    from http.client import HTTPConnection, HTTPException, HTTPSConnection  # These use no proxy.

    address = urlsplit(base_url)
    connect = HTTPSConnection if address.scheme == "https" else HTTPConnection
    connection = connect(address.netloc, timeout=_TIMEOUT_SECONDS)
    try:
        # An alias of a cloud model shows what it is only here.
        path = re.sub(r"/v1(?:/.*)?$", "", address.path) + "/api/show"
        connection.request("POST", path, json.dumps({"model": model}), {"Content-Type": "application/json"})
        shown = json.loads(connection.getresponse().read(_LONGEST_REPLY))
    except TimeoutError:
        return address.port == _PORT  # Other servers may leave an unknown path unanswered.
    except (ValueError, HTTPException):
        return False
    except OSError:
        return None
    finally:
        connection.close()
    return isinstance(shown, dict) and bool(shown.get("remote_host") or shown.get("remote_model"))
