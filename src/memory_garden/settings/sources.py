"""Where settings come from: flag > process environment > `.env` > the home's `settings.toml` > default."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from memory_garden.errors import BadInput
from memory_garden.settings import KEY_FILE, NAMES, READERS, SETTINGS_FILE, Settings
from memory_garden.support.decoding import read_text
from memory_garden.support.files import locked, write_atomically
from memory_garden.support.language import speaking, tr
from memory_garden.support.paths import typed_path

_TYPO_LIKENESS = 0.85  # How alike a mistyped name and the real one are.


def load(home: Path | str | None = None, env_file: Path | str | None = None, **flags: Any) -> Settings:
    """An empty flag stands for the default, whatever the other layers say."""
    environment = _prefixed(os.environ)
    flags = {setting_name(name): value for name, value in flags.items() if value is not None}
    named = _from_env_file(Path(env_file)) if env_file else {}
    outer = named | environment | flags
    demo = _read("public_demo_mode", outer.get("public_demo_mode") or False)
    # MG_HOME holds someone's real garden, so only an explicit home can take the demo.
    folder = _home(home if demo else home or outer.get("home"), demo)
    if not env_file and (folder / ".env").is_file():
        named = _from_env_file(folder / ".env")

    layers = {SETTINGS_FILE: _saved(folder), ".env": named, "environment": environment, "flag": flags}
    origins = {name: origin for origin, layer in layers.items() for name in layer if name in READERS}
    origins = {name: origin for name, origin in origins.items() if layers[origin][name] != ""}
    with speaking(str((layers[SETTINGS_FILE] | named | outer).get("language"))):
        values = {name: _read(name, layers[origin][name], origin) for name, origin in origins.items()}
    if values.get("public_demo_mode") and not demo:
        return load(home, env_file, **flags | {"public_demo_mode": True})
    saved_key = _read_toml(folder / KEY_FILE)
    # A saved key belongs to the endpoint that it was entered for.
    if saved_key and not values.get("llm_api_key") and saved_key.get("endpoint") == values.get("llm_base_url"):
        values["llm_api_key"], origins["llm_api_key"] = saved_key.get("key"), KEY_FILE
    return Settings(folder, origins, **values)


def save(settings: Settings, changes: Mapping[str, Any]) -> None:
    """Write settings to the home's file, all or none. An empty value restores the default."""
    import tomli_w

    named = {setting_name(name): value for name, value in changes.items()}
    checked = {name: None if value in (None, "") else _read(name, value) for name, value in named.items()}
    endpoint = checked.get("llm_base_url", settings.llm_base_url)
    if key := checked.pop("llm_api_key", None):
        if not endpoint:
            raise BadInput(
                tr(
                    "Set llm_base_url first: a key is saved for one endpoint.",
                    "请先设置 llm_base_url：密钥只对一个地址生效。",
                )
            )
        write_atomically(settings.home / KEY_FILE, tomli_w.dumps({"endpoint": endpoint, "key": key}))
    elif "llm_api_key" in named:
        (settings.home / KEY_FILE).unlink(missing_ok=True)
    written = {name: str(value.resolve()) if isinstance(value, Path) else value for name, value in checked.items()}
    with locked(settings.home / ".settings.lock"):
        merged = {name: value for name, value in (_saved(settings.home) | written).items() if value is not None}
        write_atomically(settings.home / SETTINGS_FILE, tomli_w.dumps(merged))


def stamp(home: Path, env_file: Path | str | None) -> list[object]:
    """Differs once a file that settings come from has changed."""
    files = (home / SETTINGS_FILE, home / KEY_FILE, Path(env_file or home / ".env"))
    return [
        (status.st_mtime_ns, status.st_size, status.st_ino)
        for file in files
        if file.is_file() and (status := file.stat())
    ]


def setting_name(spelling: str, file: Path | None = None) -> str:
    if (name := _bare(spelling)) in READERS:
        return name
    where, meant = f"{file}: " if file else "", _meant(name)
    remedy = tr("Remove it.", "请删除它。") if file else tr("`config` lists them.", "可用 `config` 查看全部。")
    hint = tr(f"Did you mean {meant}?", f"是不是 {meant}？") if meant else remedy
    raise BadInput(where + tr(f"There is no setting {spelling!r}. {hint}", f"没有名为 {spelling!r} 的设置。{hint}"))


def _meant(name: str) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(name, NAMES, 1, _TYPO_LIKENESS)), None)


def _bare(spelling: str) -> str:
    return spelling.strip().lower().replace("-", "_").removeprefix("mg_")


def _read(name: str, value: Any, origin: str = "") -> Any:
    try:
        return READERS[name](value)
    except ValueError as expected:
        where = f" ({origin})" if origin not in ("", "flag") else ""
        raise BadInput(
            tr(f"MG_{name.upper()}{where} must be {expected}.", f"MG_{name.upper()}{where} 必须是{expected}。")
        ) from None


def _home(named: Path | str | None, demo: bool) -> Path:
    if named:
        return typed_path(named)
    from platformdirs import user_data_path

    return user_data_path("memory-garden-demo" if demo else "memory-garden", appauthor=False).resolve()


def _prefixed(variables: Mapping[str, str | None]) -> dict[str, Any]:
    return {_bare(name): value for name, value in variables.items() if value and name.upper().startswith("MG_")}


def _from_env_file(path: Path) -> dict[str, Any]:
    """Other programs may share the file. A line that is meant for us is never passed over: it may keep notes private."""
    from io import StringIO

    from dotenv.parser import parse_stream

    variables = {}
    for number, written in enumerate(read_text(path).split("\n"), 1):
        if not (line := re.match(r"""(?i)\s*(?:(?:export|set)\s+|\$env:)?(["']?MG_.*)""", written)):
            continue
        # Backslashes are Windows paths here, never escapes: "C:\notes" holds no newline.
        is_quoted = line[1].partition("=")[2].lstrip().startswith(('"', "'"))
        name, value, _, broken = next(parse_stream(StringIO(line[1].replace("\\", "\\\\") if is_quoted else line[1])))
        if broken or not name or not name.isidentifier():
            raise BadInput(
                tr(
                    f"Cannot read line {number} of {path}. Write it as MG_NAME=value.",
                    f"无法读取 {path} 的第 {number} 行，请写成 MG_NAME=值。",
                )
            )
        if _bare(name) not in READERS and _meant(_bare(name)):
            setting_name(name, path)
        variables[name] = value
    return _prefixed(variables)


def _saved(home: Path) -> dict[str, Any]:
    file = home / SETTINGS_FILE
    return {setting_name(name, file): value for name, value in _read_toml(file).items() if value != ""}


def _read_toml(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    import tomllib

    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise BadInput(
            tr(
                f"{path} is not valid TOML: {error}. Fix that line; Windows paths go in 'single quotes'.",
                f"{path} 不是有效的 TOML：{error}。请修改该行；Windows 路径要用 '单引号'。",
            )
        ) from None
