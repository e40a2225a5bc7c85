"""The vault's own settings, from `.obsidian`."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from memory_garden.errors import GardenError
from memory_garden.records import Skipped
from memory_garden.support.language import tr
from memory_garden.text.normal import nfc
from memory_garden.vault.note_text import note_text

_APP = ".obsidian/app.json"
_PERIODS = ("daily", "weekly", "monthly", "quarterly", "yearly")


class DailyNotes(NamedTuple):
    folder: str
    format: str  # In Moment.js tokens.


class ObsidianConfig(NamedTuple):
    daily_notes: tuple[DailyNotes, ...]
    template_folders: tuple[str, ...]
    template_notes: tuple[str, ...]
    ignored: tuple[re.Pattern[str], ...]
    ignored_prefixes: tuple[str, ...]
    problems: tuple[Skipped, ...]

    def date_order(self) -> str:
        """How the owner writes `03/04/2021`, if a daily-note format that ends in the year shows it."""
        for daily in self.daily_notes:
            name = re.sub(r"\[[^\[\]]*\]", "", daily.format).rpartition("/")[2]
            order = "".join(dict.fromkeys(re.findall("[DMY]", name))).lower()
            if order in ("dmy", "mdy"):
                return order
        return "auto"


def read_config(root: Path) -> ObsidianConfig:
    problems: list[Skipped] = []
    app = _load(root, _APP, problems)
    daily = _load(root, ".obsidian/daily-notes.json", problems)
    templates = _load(root, ".obsidian/templates.json", problems)
    templater = _load(root, ".obsidian/plugins/templater-obsidian/data.json", problems)
    periodic = _load(root, ".obsidian/plugins/periodic-notes/data.json", problems)

    dailies = (daily, _field(periodic, "daily"))
    periods = (daily, *(_field(periodic, period) for period in _PERIODS))
    listed = _field(app, "userIgnoreFilters")
    filters = [nfc(item.strip()) for item in listed if isinstance(item, str)] if isinstance(listed, list) else []
    expressions = [item for item in filters if len(item) > 2 and item[0] == item[-1] == "/"]
    ignored = tuple(filter(None, (_compile(item, problems) for item in expressions)))
    return ObsidianConfig(
        daily_notes=tuple(DailyNotes(_path(d, "folder"), _path(d, "format")) for d in dailies if _path(d, "format")),
        template_folders=tuple(filter(None, (_path(templates, "folder"), _path(templater, "templates_folder")))),
        template_notes=tuple(filter(None, (_path(period, "template") for period in periods))),
        ignored=ignored,
        ignored_prefixes=tuple(item.casefold() for item in filters if item and item not in expressions),
        problems=tuple(problems),
    )


def _load(root: Path, name: str, problems: list[Skipped]) -> Any:
    try:
        return json.loads(note_text((root / name).read_bytes()).strip() or "{}") if (root / name).is_file() else None
    except (OSError, ValueError, RecursionError, GardenError) as error:
        reason = tr(
            f"these Obsidian settings are not applied ({error}); save them again in Obsidian",
            f"这份 Obsidian 设置未生效（{error}），请在 Obsidian 中重新保存",
        )
        problems.append(Skipped(name, reason))
        return None


def _field(settings: Any, key: str) -> Any:
    return settings.get(key) if isinstance(settings, dict) else None


def _path(settings: Any, key: str) -> str:
    value = _field(settings, key)
    return nfc(value).replace("\\", "/").strip().removeprefix("./").strip("/") if isinstance(value, str) else ""


def _compile(expression: str, problems: list[Skipped]) -> re.Pattern[str] | None:
    try:
        return re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", expression[1:-1]), re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        reason = tr(
            f"the excluded-files filter {expression} is not applied ({error}); use MG_EXCLUDED_FOLDERS",
            f"排除规则 {expression} 未生效（{error}），请改用 MG_EXCLUDED_FOLDERS",
        )
        problems.append(Skipped(_APP, reason))
        return None
