"""Configuration: flag > process environment > `.env` > the home's `settings.toml` > default.

Plain dataclasses, because importing a validation library would take longer than a whole `search`.
"""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from memory_garden import language
from memory_garden.errors import BadInput
from memory_garden.files import write_atomically
from memory_garden.language import tr
from memory_garden.paths import typed_path

SETTINGS_FILE = "settings.toml"
KEY_FILE = "key.toml"

_SLIP_OF_THE_PEN = 0.85  # How alike a mistyped name and the real one are.


def _setting(default: Any, read: Callable[[Any], Any], secret: bool = False) -> Any:
    return field(default=default, metadata={"read": read}, repr=not secret)


def _text(value: Any) -> str:
    if min(text := str(value).strip(), default=" ") < " ":
        # In TOML's double quotes, "D:\notes" holds a line break.
        raise ValueError(
            tr(
                "free of tabs and line breaks; in TOML, a Windows path goes in 'single quotes'",
                "不含制表符和换行的文字；TOML 中的 Windows 路径要用 '单引号'",
            )
        )
    return text


def _path(value: Any) -> Path:
    try:
        return Path(_text(value)).expanduser()
    except RuntimeError:
        raise ValueError(tr("a path, with `~/` for your own folder", "一个路径，用户目录写作 `~/`")) from None


def _switch(value: Any) -> bool:
    return _one_of("true", "false", "yes", "no", "on", "off", "1", "0")(value) in ("true", "yes", "on", "1")


def _names(value: Any) -> tuple[str, ...]:
    if isinstance(value, str) and re.match(r"""\s*\[\s*["']""", value):  # A list as TOML and JSON write it.
        value = [name for _, name in re.findall(r"""(["'])(.*?)\1""", value)]
    items = value if isinstance(value, list | tuple) else _text(value).replace("，", ",").split(",")
    return tuple(filter(None, map(_text, items)))


def _one_of(*choices: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if (choice := _text(value).lower()) not in choices:
            raise ValueError(tr(f"one of {', '.join(choices)}", f"{'、'.join(choices)} 之一"))
        return choice

    return read


def _between(low: int, high: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        if not (_text(value).isdecimal() and low <= int(value) <= high):
            raise ValueError(tr(f"a whole number from {low} to {high}", f"{low} 到 {high} 之间的整数"))
        return int(value)

    return read


def _url(value: Any) -> str:
    from urllib.parse import urlsplit

    with suppress(ValueError):
        parts = urlsplit(_text(value))
        if parts.scheme in ("http", "https") and parts.hostname and not parts.username and parts.port != 0:
            return _text(value).rstrip("/")
    raise ValueError(tr("an http(s) address with no password in it", "不含密码的 http(s) 地址"))


@dataclass(frozen=True)
class Settings:
    """Each field is `MG_<NAME>` in the environment, and is described in docs/settings.md."""

    home: Path
    origins: Mapping[str, str] = field(default_factory=dict, compare=False)

    vault_path: Path | None = _setting(None, _path)
    language: str = _setting("auto", _one_of("auto", "en", "zh"))
    public_demo_mode: bool = _setting(False, _switch)

    owner_names: tuple[str, ...] = _setting((), _names)
    date_order: str = _setting("auto", _one_of("auto", "dmy", "mdy"))
    quoted_folders: tuple[str, ...] = _setting((), _names)
    private_folders: tuple[str, ...] = _setting((), _names)
    excluded_folders: tuple[str, ...] = _setting((), _names)
    follow_symlinks: bool = _setting(False, _switch)
    history: bool = _setting(True, _switch)

    engine: str = _setting("auto", _one_of("auto", "rules", "local", "llm"))
    weekly_limit: int = _setting(5, _between(3, 5))
    pair_budget: int = _setting(3000, _between(1, 10_000_000))
    models_dir: Path | None = _setting(None, _path)
    models_source: str | None = _setting(None, _text)

    llm_base_url: str | None = _setting(None, _url)
    llm_model: str | None = _setting(None, _text)
    llm_api_key: str | None = _setting(None, _text, secret=True)
    llm_api_key_file: Path | None = _setting(None, _path)
    llm_remote: bool = _setting(False, _switch)
    llm_timeout: int = _setting(120, _between(1, 3600))
    llm_concurrency: int = _setting(4, _between(1, 64))
    llm_embedding_model: str | None = _setting(None, _text)

    assistant_name: str | None = _setting(None, _text)
    agent_steps: int = _setting(8, _between(1, 100))
    agent_tool_calls: int = _setting(16, _between(1, 200))
    agent_seconds: int = _setting(180, _between(1, 7200))

    memory_gate: str = _setting("warn", _one_of("off", "warn", "enforce"))
    memory_identity: bool = _setting(False, _switch)

    def api_key(self) -> str | None:
        if self.llm_api_key or not self.llm_api_key_file:
            return self.llm_api_key
        return read_text(self.home / self.llm_api_key_file).strip()

    def shown(self) -> dict[str, Any]:
        """Every setting's value, with the key masked."""
        return {name: getattr(self, name) for name in NAMES} | {"llm_api_key": self.llm_api_key and "********"}


_READERS: dict[str, Callable[[Any], Any]] = {f.name: f.metadata["read"] for f in fields(Settings) if f.metadata}
NAMES = tuple(_READERS)


def load(home: Path | str | None = None, env_file: Path | str | None = None, **flags: Any) -> Settings:
    """An empty flag stands for the default, whatever the other layers say."""
    environment = _prefixed(os.environ)
    flags = {setting_name(name): value for name, value in flags.items() if value is not None}
    if "language" in environment:
        language.use(environment["language"].strip().lower())  # Already for what may be wrong with the files.
    named = _from_env_file(Path(env_file)) if env_file else {}
    outer = named | environment | flags
    demo = _read("public_demo_mode", outer.get("public_demo_mode") or False)
    # MG_HOME holds someone's real garden, so only an explicit home can take the demo.
    folder = _home(home if demo else home or outer.get("home"), demo)
    if not env_file and (folder / ".env").is_file():
        named = _from_env_file(folder / ".env")

    layers = {SETTINGS_FILE: _saved(folder), ".env": named, "environment": environment, "flag": flags}
    language.use(str((layers[SETTINGS_FILE] | named | outer).get("language")).strip().lower())
    origins = {name: origin for origin, layer in layers.items() for name in layer if name in _READERS}
    origins = {name: origin for name, origin in origins.items() if layers[origin][name] != ""}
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
    merged = _saved(settings.home) | {n: str(v.resolve()) if isinstance(v, Path) else v for n, v in checked.items()}
    write_atomically(settings.home / SETTINGS_FILE, tomli_w.dumps({n: v for n, v in merged.items() if v is not None}))


def stamp(home: Path, env_file: Path | str | None) -> list[object]:
    """Differs once a file that settings come from has changed."""
    files = (home / SETTINGS_FILE, home / KEY_FILE, Path(env_file or home / ".env"))
    return [
        (status.st_mtime_ns, status.st_size, status.st_ino)
        for file in files
        if file.is_file() and (status := file.stat())
    ]


def setting_name(spelling: str, file: Path | None = None) -> str:
    if (name := _bare(spelling)) in _READERS:
        return name
    where, meant = f"{file}: " if file else "", _meant(name)
    remedy = tr("Remove it.", "请删除它。") if file else tr("`config` lists them.", "可用 `config` 查看全部。")
    hint = tr(f"Did you mean {meant}?", f"是不是 {meant}？") if meant else remedy
    raise BadInput(where + tr(f"There is no setting {spelling!r}. {hint}", f"没有名为 {spelling!r} 的设置。{hint}"))


def _meant(name: str) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(name, NAMES, 1, _SLIP_OF_THE_PEN)), None)


def _bare(spelling: str) -> str:
    return spelling.strip().lower().replace("-", "_").removeprefix("mg_")


def _read(name: str, value: Any, origin: str = "") -> Any:
    try:
        return _READERS[name](value)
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
        if _bare(name) not in _READERS and _meant(_bare(name)):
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


def read_text(path: Path) -> str:
    """Notepad and PowerShell save UTF-16, UTF-8 with a mark, or the system's code page."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(tr(f"Cannot read {path}: {error.strerror}.", f"无法读取 {path}：{error.strerror}。")) from None
    if "\0" in (text := _decoded(data)):
        raise BadInput(
            tr(
                f"{path} mixes two encodings, as PowerShell's `>>` leaves it. Write it anew as UTF-8.",
                f"{path} 混用了两种编码（PowerShell 的 `>>` 会造成这种情况），请用 UTF-8 重新写一份。",
            )
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if b"\0" in data[:2]:  # With no mark, UTF-16 shows in its first character, which is ASCII in such files.
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        return str(from_bytes(data, cp_isolation=["gb18030", "cp1252"]).best() or data.decode("cp1252", "replace"))
