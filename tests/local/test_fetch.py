import hashlib
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from memory_garden.errors import ModelError
from memory_garden.models.local import LocalModels, download
from memory_garden.models.local.catalogue import (
    BASES,
    ENCODER,
    GRANITE,
    SHIPPED,
    BaseFile,
)
from memory_garden.support.reporting import Reporter

CONTENT = b"weights " * 1000
FILE = BaseFile("model.safetensors", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


class Heard(Reporter):
    def __init__(self):
        self.notices = []

    def notice(self, message):
        self.notices.append(message)


@contextmanager
def mirror(content, ranges=True, cut_after=None):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.path, self.headers["Range"], self.headers["Authorization"]))
            first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
            body = content[first : last + 1] if ranges else content
            self.send_response(206 if ranges else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:cut_after])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def test_a_folder_with_a_wrong_hash_is_refused_and_left_alone(tmp_path):
    genuine = GRANITE.tokenizer
    forged = tmp_path / "source" / GRANITE.repo / genuine.name
    forged.parent.mkdir(parents=True)
    forged.write_bytes(bytes(genuine.size))
    models = LocalModels(tmp_path / "cache", str(tmp_path / "source"), Reporter())

    with pytest.raises(ModelError, match="expected hash"):
        models.fetch()
    assert forged.exists()
    assert not models.ready()


def test_a_folder_that_lacks_a_file_names_it(tmp_path):
    with pytest.raises(ModelError, match=r"tokenizer\.json is missing"):
        LocalModels(tmp_path / "cache", str(tmp_path), Reporter()).fetch()


@pytest.mark.parametrize("place", [GRANITE.repo, GRANITE.name])
def test_a_folder_may_leave_out_the_publisher(tmp_path, place):
    (tmp_path / place).mkdir(parents=True)
    (tmp_path / place / FILE.name).write_bytes(CONTENT)
    assert download.from_folder(GRANITE, FILE, tmp_path) == tmp_path / place / FILE.name


def test_a_mirror_is_asked_once_with_progress_and_no_token(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "not-for-mirrors")
    received = []
    with mirror(CONTENT) as (url, requests):
        for _ in range(2):
            assert download.from_hub(GRANITE, FILE, tmp_path, url + "/", received.append).read_bytes() == CONTENT
    assert requests == [(f"/{GRANITE.repo}/resolve/{GRANITE.revision}/model.safetensors", "bytes=0-7999", None)]
    assert max(received) == len(CONTENT)


@pytest.mark.parametrize(("ranges", "asked"), [(True, ["bytes=0-999", "bytes=3000-7999"]), (False, ["bytes=0-999"])])
def test_the_unused_part_of_a_file_is_not_asked_for(tmp_path, ranges, asked):
    file = BaseFile("a", len(CONTENT), hashlib.sha256(CONTENT[:1000] + CONTENT[3000:]).hexdigest(), range(1000, 3000))
    with mirror(CONTENT, ranges) as (url, requests):
        assert download.from_hub(GRANITE, file, tmp_path, url, lambda _: None).read_bytes()[3000:] == CONTENT[3000:]
    assert [wanted for _, wanted, _ in requests] == asked


def test_a_download_that_was_cut_off_goes_on_where_it_stopped(tmp_path):
    content = CONTENT * 400
    file = BaseFile("a", len(content), hashlib.sha256(content).hexdigest())
    with mirror(content, cut_after=2**21 + 5) as (url, _), pytest.raises(ModelError, match="try again"):
        download.from_hub(GRANITE, file, tmp_path, url, lambda _: None)
    with mirror(content) as (url, requests):
        assert download.from_hub(GRANITE, file, tmp_path, url, lambda _: None).read_bytes() == content
    assert requests[0][1].startswith(f"bytes={2**21}-")


def test_the_download_stays_under_seven_hundred_megabytes(tmp_path):
    assert 0 < LocalModels(tmp_path, None, Reporter()).download_megabytes <= 700


def test_a_wrong_download_is_not_kept(tmp_path):
    with mirror(CONTENT.upper()) as (url, _), pytest.raises(ModelError, match="expected hash"):
        download.from_hub(GRANITE, FILE, tmp_path, url, lambda _: None)
    assert not list(tmp_path.rglob(FILE.name))


def test_with_no_answer_the_size_is_stated_and_the_error_is_one_line(tmp_path):
    reporter = Heard()
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        models = LocalModels(tmp_path, f"http://127.0.0.1:{unanswered.getsockname()[1]}", reporter)
        with pytest.raises(ModelError, match="MG_MODELS_SOURCE") as raised:
            models.fetch()
    assert "\n" not in str(raised.value)
    assert f"{models.download_megabytes} MB" in reporter.notices[0]


def test_damaged_models_say_how_to_get_them_back(tmp_path):
    models = LocalModels(tmp_path, None, Reporter())
    models.cache.folder.mkdir()
    models.cache.graph(ENCODER).write_bytes(b"half a file")
    with pytest.raises(ModelError, match="models download"):
        models.search_encoder().encode_query("anything")


def test_making_the_engine_loads_nothing_heavy(tmp_path):
    script = """
import sys, pathlib
from memory_garden.engines.local import LocalEngine
from memory_garden.models.local import LocalModels
models = LocalModels(pathlib.Path(sys.argv[1]), None, None)
LocalEngine(models, None, None, 10), models.ready(), models.search_encoder().space
print(*{"numpy", "onnxruntime", "httpx2"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script, str(tmp_path)], text=True).strip() == ""


def test_what_ships_stays_under_sixty_megabytes():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.iterdir()) < 60_000_000


@pytest.mark.models
def test_only_the_assembled_models_stay_in_the_cache(base_files, tmp_path):
    left_over = [
        "assembled/judge-0123456789ab.onnx",
        "downloads/cross-encoder/mmarco-mMiniLMv2-L12-H384-v1/model.safetensors",
    ]
    for name in [*left_over, "downloads/my own file"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    for base in BASES:
        shutil.copytree(base_files[base][base.weights].parent, tmp_path / "downloads" / base.repo)
    models = LocalModels(tmp_path, None, Reporter())
    models.fetch()
    kept = {path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".lock"}
    assert kept == {*(path for base in BASES for path in models.cache.files(base)), tmp_path / "downloads/my own file"}
    assert (models.ready(), models.download_megabytes) == (True, 0)
    shutil.rmtree(models.cache.folder)
