"""The vault's own settings, from Obsidian's configuration folders."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from memory_garden.errors import GardenError
from memory_garden.records import Precision, Skipped
from memory_garden.support.language import tr
from memory_garden.text.normal import nfc
from memory_garden.vault.errors import Unreadable
from memory_garden.vault.eviction import evicted, is_evicted
from memory_garden.vault.note_text import note_text

_APP = "app.json"
_DAILY = "daily-notes.json"
_TEMPLATES = "templates.json"
_TEMPLATER = "plugins/templater-obsidian/data.json"
_PERIODIC = "plugins/periodic-notes/data.json"
_FILES = (_APP, _DAILY, _TEMPLATES, _TEMPLATER, _PERIODIC)
# Each period as Periodic Notes names it in `calendarSets`, and as it did before version 1.0.
_PERIODS: dict[Precision, str] = {
    "day": "daily",
    "week": "weekly",
    "month": "monthly",
    "quarter": "quarterly",
    "year": "yearly",
}


class PeriodicNotes(NamedTuple):
    folder: str
    format: str  # In Moment.js tokens.
    precision: Precision


class ObsidianConfig(NamedTuple):
    """Its paths count from the top of Obsidian's vault. `prefix` leads from there to the folder that is read."""

    prefix: str
    periodic_notes: tuple[PeriodicNotes, ...]
    template_folders: tuple[str, ...]
    template_notes: tuple[str, ...]
    ignored: tuple[re.Pattern[str], ...]
    ignored_prefixes: tuple[str, ...]
    problems: tuple[Skipped, ...]
    exclusions_unknown: bool
    has_app: bool  # Whether any `app.json`, which lists the excluded files, was read.

    def ignored_places(self) -> tuple[str, ...] | None:
        """The excluded files and folders within the folder that is read. None while the list is not to be had."""
        if self.exclusions_unknown or not self.has_app:
            return None
        inside = (item for item in self.ignored_prefixes if item.casefold().startswith(self.prefix.casefold()))
        return tuple(place for item in inside if (place := item[len(self.prefix) :].rstrip("/")))

    def date_order(self) -> str:
        """How the owner writes `03/04/2021`, if a daily-note format that ends in the year shows it."""
        for notes in self.periodic_notes:
            name = re.sub(r"\[[^\[\]]*\]", "", notes.format).rpartition("/")[2]
            order = "".join(dict.fromkeys(re.findall("[DMY]", name))).lower()
            if order in ("dmy", "mdy"):
                return order
        return "auto"


def read_config(root: Path) -> ObsidianConfig:
    """Each device may have a configuration folder of its own, and all of them count."""
    root = root.resolve()
    top, folders = next(((top, found) for top in (root, *root.parents) if (found := _config_folders(top))), (root, []))
    steps = root.relative_to(top).parts
    problems: list[Skipped] = []

    def load(name: str) -> Iterator[tuple[str, Any]]:
        for folder in folders:
            shown = f"{'../' * len(steps)}{folder}/{name}"
            yield shown, _load(top / folder / name, shown, problems)

    apps = list(load(_APP))
    exclusions_unknown = bool(problems)
    filters = [(shown, nfc(item.strip())) for shown, app in apps for item in _items(app, "userIgnoreFilters", str)]
    expressions = [(shown, item) for shown, item in filters if len(item) > 2 and item[0] == item[-1] == "/"]
    periods: list[tuple[Precision, Any]] = [("day", daily) for _, daily in load(_DAILY)]
    for _, plugin in load(_PERIODIC):
        periods += [(period, _field(plugin, old_name)) for period, old_name in _PERIODS.items()]
        periods += [(period, each.get(period)) for each in _items(plugin, "calendarSets", dict) for period in _PERIODS]
    template_folders = [_path(each, "folder") for _, each in load(_TEMPLATES)]
    template_folders += [_path(each, "templates_folder") for _, each in load(_TEMPLATER)]
    template_notes = (_path(each, key) for _, each in periods for key in ("template", "templatePath"))
    return ObsidianConfig(
        prefix=nfc("".join(f"{step}/" for step in steps)),
        periodic_notes=tuple(
            PeriodicNotes(_path(each, "folder"), _path(each, "format"), period)
            for period, each in periods
            if _path(each, "format")
        ),
        template_folders=tuple(filter(None, template_folders)),
        template_notes=tuple(filter(None, template_notes)),
        ignored=tuple(filter(None, [_compile(*expression, problems) for expression in expressions])),
        ignored_prefixes=tuple(item for shown, item in filters if item and (shown, item) not in expressions),
        problems=tuple(problems),
        exclusions_unknown=exclusions_unknown,
        has_app=any(app is not None for _, app in apps),
    )


def _config_folders(top: Path) -> list[str]:
    """The folder may be renamed to anything that begins with a dot. Other programs have an `app.json` too."""
    try:
        hidden = sorted({entry.name for entry in os.scandir(top) if entry.name.startswith(".")} - {".git", ".trash"})
    except OSError:
        return []
    return [
        name
        for name in hidden
        if (name.startswith(".obsidian") and (top / name).is_dir())
        or any((top / name / file).is_file() for file in _FILES)
    ]


def _load(file: Path, shown: str, problems: list[Skipped]) -> Any:
    try:
        if is_evicted(file.stat()) if file.is_file() else file.with_name(f".{file.name}.icloud").exists():
            raise Unreadable(evicted())
        # An empty file is one that Obsidian is about to write, so it is not taken for empty settings.
        return json.loads(note_text(file.read_bytes())) if file.is_file() else None
    except (OSError, ValueError, RecursionError, GardenError) as error:
        reason = tr(
            f"these Obsidian settings cannot be read ({error}); save them again in Obsidian",
            f"无法读取这份 Obsidian 设置（{error}），请在 Obsidian 中重新保存",
        )
        problems.append(Skipped(shown, reason))
        return None


def _field(settings: Any, key: str) -> Any:
    return settings.get(key) if isinstance(settings, dict) else None


def _items(settings: Any, key: str, kind: type) -> list[Any]:
    listed = _field(settings, key)
    return [item for item in listed if isinstance(item, kind)] if isinstance(listed, list) else []


def _path(settings: Any, key: str) -> str:
    value = _field(settings, key)
    return nfc(value).replace("\\", "/").strip().removeprefix("./").strip("/") if isinstance(value, str) else ""


def _compile(file: str, expression: str, problems: list[Skipped]) -> re.Pattern[str] | None:
    try:
        return re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", expression[1:-1]), re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        reason = tr(
            f"the excluded-files filter {expression} is not applied ({error}); use MG_EXCLUDED_FOLDERS",
            f"排除规则 {expression} 未生效（{error}），请改用 MG_EXCLUDED_FOLDERS",
        )
        problems.append(Skipped(file, reason))
        return None
