"""How long whole commands take, as a person would run them: in throwaway homes, on a copy of a vault."""

from __future__ import annotations

import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median
from typing import IO, Any, NamedTuple

from memory_garden import __version__
from memory_garden.errors import BadInput, GardenError
from memory_garden.evaluation.benchmark import memory, pages, timed
from memory_garden.evaluation.benchmark.baseline import index_bare
from memory_garden.evaluation.benchmark.generated import write_vault
from memory_garden.evaluation.sets import check_out, engine_settings, save
from memory_garden.garden import Garden
from memory_garden.settings import Settings, sources
from memory_garden.store import Store
from memory_garden.store.database import engine_version
from memory_garden.store.passages import Scope
from memory_garden.support.language import tr
from memory_garden.support.paths import typed_path
from memory_garden.sync.update import SETTLING_NS
from memory_garden.vault import Vault
from memory_garden.vault.conventions import folder_prefixes

Figures = dict[str, Any]

PARTS = ("sync", "discover", "web", "memory")

_SLOW_RUNS, _QUICK_RUNS, _COPIES = 3, 7, 10
_EARLY_SECONDS = 20
_NEW_NOTE = "I have come to think that a slow morning is worth more than an early start.\n"


class _Run(NamedTuple):
    seconds: float
    peak_mb: int | None  # Windows does not tell.
    output: str


def run(own: Garden, vault: Path | None, notes: int, parts: Collection[str], out: Path) -> Figures:
    """Without a vault, one of `notes` notes is generated."""
    if unknown := sorted(set(parts) - set(PARTS)):
        known = ", ".join(PARTS)
        raise BadInput(
            tr(f"There is no part {unknown[0]!r}. Choose from {known}.", f"没有 {unknown[0]!r} 这一项，可选：{known}。")
        )
    check_out(out, vault, own.vault)
    with tempfile.TemporaryDirectory(prefix="memory-garden-") as scratch:
        benchmark = _Benchmark(own, Path(scratch))
        figures: Figures = {"version": __version__, "machine": _machine(), "vault": benchmark.make_vault(vault, notes)}
        models = own.models()
        with_models = models.ready and own.settings.engine != "rules"
        measures: dict[str, Callable[[], Figures]] = {
            "sync": benchmark.sync,
            "discover": benchmark.discover,
            "web": benchmark.web,
            "memory": partial(memory.measure, models=Path(models.folder) if with_models else None),
        }
        for part in (part for part in PARTS if part in parts):
            own.reporter.notice(tr(f"Measuring {part}.", f"正在测量 {part}。"))
            figures[part] = measures[part]()
    save(figures, out, "benchmark")
    return figures


class _Benchmark:
    def __init__(self, own: Garden, scratch: Path) -> None:
        self._own, self._scratch = own, scratch
        self._vault, self._analysed_home = scratch / "vault", scratch / "analysed"
        settings = engine_settings(own) | {"history": "false"}
        self._settings = {name: value for name, value in settings.items() if value}
        self._environment = {name: value for name, value in os.environ.items() if not name.upper().startswith("MG_")}
        self._environment |= {f"MG_{name.upper()}": str(value) for name, value in self._settings.items()}

    def make_vault(self, source: Path | None, notes: int) -> Figures:
        if source:
            self._copy(typed_path(source))
        else:
            write_vault(self._vault, notes)
        if not (sizes := [note.stat().st_size for note in self._notes()]):
            raise BadInput(tr(f"{source} holds no notes to measure.", f"{source} 里没有可供测量的笔记。"))
        _let_settle()
        return {"generated": not source, "notes": len(sizes), "megabytes": round(sum(sizes) / 1e6, 2)}

    def sync(self) -> Figures:
        """Each command takes turns with its baseline, so that a busy spell slows both."""
        home, notes = self._new_folder(), self._notes()
        self._init(home, self._vault)
        baseline, init = _medians(
            _SLOW_RUNS,
            lambda: timed(index_bare, notes, self._new_folder() / "baseline.db"),
            lambda: self._init(self._new_folder(), self._vault).seconds,
        )
        start, resync, search, help_ = _medians(
            _QUICK_RUNS,
            lambda: self._process("-c", "import typer, sqlite3").seconds,
            lambda: self._command(home, "sync", "--no-vectors", "--json").seconds,
            lambda: self._command(home, "search", "time", "--mode", "keyword", "--json").seconds,
            lambda: self._command(home, "--help").seconds,
        )
        large = self._tenfold(notes)
        ratios = {"init": init / baseline, "resync": resync / start, "search": search / start, "help": help_ / start}
        seconds = {"floor_s": baseline, "init_s": init, "start_s": start, "resync_s": resync, "search_s": search}
        return _rounded(ratios | {"growth": large["tenfold_init_s"] / (_COPIES * init)} | seconds | large)

    def discover(self) -> Figures:
        """The first run is made in two parts, so that what the first part shows can be counted."""
        home, discover = self._analysed_home, ("discover", "--all", "--json")
        init = self._command(home, "init", str(self._vault), "--json")
        unread_home = Path(shutil.copytree(home, self._scratch / "unread"))
        early, rest = self._command(home, *discover, "--seconds", str(_EARLY_SECONDS)), self._command(home, *discover)
        questions = iter(pages.ASKED)
        repeat, search, ask = _medians(
            _SLOW_RUNS,
            lambda: self._command(home, *discover).seconds,
            lambda: self._command(home, "search", pages.QUESTION, "--json").seconds,
            lambda: self._command(home, "ask", next(questions), "--json").seconds,
        )
        ask_unread = self._command(unread_home, "ask", pages.ASKED[0], "--json").seconds
        _write(self._vault / "2031-01-01 new.md", _NEW_NOTE.encode())
        found = json.loads(rest.output)
        return _rounded(
            {"engine": found["engine"], "candidates": len(found["candidates"]), "init_with_vectors_s": init.seconds}
            | {"early_s": early.seconds, "early_candidates": len(json.loads(early.output)["candidates"])}
            | {"first_s": early.seconds + rest.seconds, "first_peak_mb": rest.peak_mb, "repeat_s": repeat}
            | {"after_one_note_s": self._command(home, *discover).seconds, "hybrid_search_s": search}
            | {"ask_s": ask, "ask_before_extraction_s": ask_unread}
        )

    def web(self) -> Figures:
        settings: dict[str, Any] = self._settings | {
            "vault_path": self._vault,
            "language": self._own.settings.language,
        }
        with Garden(self._analysed_home, reporter=self._own.reporter, public_demo_mode=False, **settings) as garden:
            garden.init()
            garden.discover(everything=True)
            return {f"{page}_ms": milliseconds for page, milliseconds in pages.measure(garden).items()}

    def _copy(self, source: Path) -> None:
        """The new homes know nothing of what the user made private, and a chat model may read all that they hold."""
        own = self._own
        files = Vault(source, own.settings).scan().files
        if own.settings.llm_base_url and source == own.vault:
            shareable = _shareable_paths(own)
            files = [file for file in files if file.path in shareable]
        for file in files:
            _write(self._vault / file.path, Path(file.location).read_bytes())
        private_folders = [prefix or "." for prefix in folder_prefixes(source, own.settings.private_folders)]
        sources.save(Settings(self._analysed_home), {"private_folders": private_folders})

    def _tenfold(self, notes: Sequence[Path]) -> Figures:
        home, vault = self._new_folder(), self._new_folder()
        for copy in range(_COPIES):
            for note in notes:
                _write(vault / str(copy) / note.relative_to(self._vault), note.read_bytes() + b"\n\nTake %d.\n" % copy)
        _let_settle()
        init, sync = self._init(home, vault), ("sync", "--no-vectors", "--json")
        figures = {"peak_mb": init.peak_mb, "tenfold_init_s": init.seconds}
        figures["tenfold_resync_s"] = self._command(home, *sync).seconds
        _write(vault / "0" / notes[0].relative_to(self._vault), _NEW_NOTE.encode())
        figures["tenfold_one_edit_s"] = self._command(home, *sync).seconds
        (vault / "1").rename(vault / "renamed")
        return figures | {"tenfold_rename_a_tenth_s": self._command(home, *sync).seconds}

    def _notes(self) -> list[Path]:
        return sorted(path for path in self._vault.rglob("*") if path.is_file())

    def _new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def _init(self, home: Path, vault: Path) -> _Run:
        return self._command(home, "init", str(vault), "--no-vectors", "--json")

    def _command(self, home: Path, *words: str) -> _Run:
        return self._process("-m", "memory_garden", "--home", str(home), *words)

    def _process(self, *words: str) -> _Run:
        # Files and not pipes, which would fill while we wait for the process's memory figure.
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            started, argv = time.perf_counter(), [sys.executable, *words]
            process = subprocess.Popen(
                argv, env=self._environment, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
            )
            peak_mb = _wait(process)
            seconds = time.perf_counter() - started
            if process.returncode:
                cause = "".join(_read_back(errors).splitlines()[-1:])
                raise GardenError(tr(f"A measured command failed: {cause}", f"被测的命令失败了：{cause}"))
            return _Run(seconds, peak_mb, _read_back(output))


def _shareable_paths(own: Garden) -> set[str]:
    """The notes that hold no private word. A purged one is not among them."""
    own.sync(vectors=False)
    store = Store(own.settings.home, own.reporter)
    with closing(store.db):
        private = {passage.path for passage in store.passages.within(Scope()) if passage.private}
        return set(store.notes.live_paths().values()) - private


def _read_back(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")


def _wait(process: subprocess.Popen[bytes]) -> int | None:
    """Returns its peak memory in MB."""
    if sys.platform == "win32":
        process.wait()
        return None
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)


def _medians(runs: int, *measures: Callable[[], float]) -> list[float]:
    rounds = [[measure() for measure in measures] for _ in range(runs)]
    return [median(times) for times in zip(*rounds, strict=True)]


def _let_settle() -> None:
    """Sync hashes a file again while it is fresh, which a real vault's files seldom are."""
    time.sleep(SETTLING_NS / 1e9)


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _rounded(figures: Figures) -> Figures:
    return {name: round(value, 2) if isinstance(value, float) else value for name, value in figures.items()}


def _machine() -> Figures:
    described = Path("/proc/cpuinfo")
    lines = described.read_text(encoding="utf-8").splitlines() if described.is_file() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return {
        "processor": next(names, platform.processor() or platform.machine()),
        "cores": len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count(),
        "memory_gb": round(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30)
        if os.name != "nt"
        else None,
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "sqlite": engine_version(),
    }
