"""Reading one setting's value as it was typed. A ValueError says what was expected."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from memory_garden.support.language import tr


def text(value: Any) -> str:
    if min(typed := str(value).strip(), default=" ") < " ":
        # In TOML's double quotes, "D:\notes" holds a line break.
        raise ValueError(
            tr(
                "free of tabs and line breaks; in TOML, a Windows path goes in 'single quotes'",
                "不含制表符和换行的文字；TOML 中的 Windows 路径要用 '单引号'",
            )
        )
    return typed


def path(value: Any) -> Path:
    try:
        return Path(text(value)).expanduser()
    except RuntimeError:
        raise ValueError(tr("a path, with `~/` for your own folder", "一个路径，用户目录写作 `~/`")) from None


def switch(value: Any) -> bool:
    return one_of("true", "false", "yes", "no", "on", "off", "1", "0")(value) in ("true", "yes", "on", "1")


def names(value: Any) -> tuple[str, ...]:
    if isinstance(value, str) and re.match(r"""\s*\[\s*["']""", value):  # A list as TOML and JSON write it.
        value = [name for _, name in re.findall(r"""(["'])(.*?)\1""", value)]
    items = value if isinstance(value, list | tuple) else text(value).replace("，", ",").split(",")
    return tuple(filter(None, map(text, items)))


def one_of(*choices: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if (choice := text(value).lower()) not in choices:
            raise ValueError(tr(f"one of {', '.join(choices)}", f"{'、'.join(choices)} 之一"))
        return choice

    return read


def between(low: int, high: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        if not (text(value).isdecimal() and low <= int(value) <= high):
            raise ValueError(tr(f"a whole number from {low} to {high}", f"{low} 到 {high} 之间的整数"))
        return int(value)

    return read


def url(value: Any) -> str:
    from urllib.parse import urlsplit

    with suppress(ValueError):
        parts = urlsplit(text(value))
        if parts.scheme in ("http", "https") and parts.hostname and not parts.username and parts.port != 0:
            return text(value).rstrip("/")
    raise ValueError(tr("an http(s) address with no password in it", "不含密码的 http(s) 地址"))
