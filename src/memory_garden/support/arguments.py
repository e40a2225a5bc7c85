"""Checks on what a person or program passes in."""

from datetime import date
from typing import Any, get_args

from memory_garden.errors import BadInput
from memory_garden.records import LONGEST_REQUEST
from memory_garden.support import clock
from memory_garden.support.language import tr

_FIRST_DAY = "1900-01-01"


def checked_text(text: str) -> str:
    """A question, query or note: present, within the limit, and storable."""
    if not text.replace("\0", " ").strip():
        raise BadInput(tr("The text is empty. Give at least one word.", "内容为空，请至少输入一个词。"))
    if len(text) > LONGEST_REQUEST:
        raise BadInput(
            tr(
                f"The text has {len(text):,} characters; the limit is {LONGEST_REQUEST:,}. Shorten it.",
                f"内容有 {len(text):,} 个字符，上限是 {LONGEST_REQUEST:,}，请缩短。",
            )
        )
    return text.encode("utf-8", "replace").decode().replace("\0", " ").strip()


def checked_date(day: str) -> str:
    try:
        return date.fromisoformat(day.strip()).isoformat()
    except ValueError:
        raise BadInput(
            tr(f"{day!r} is not a date. Write it as YYYY-MM-DD.", f"{day!r} 不是日期，请写成 YYYY-MM-DD。")
        ) from None


def checked_writing_date(day: str) -> str:
    """A day on which something can have been written."""
    if not _FIRST_DAY <= (day := checked_date(day)) <= clock.today():
        raise BadInput(
            tr(
                f"Nothing in your notes was written on {day}. Give a day between {_FIRST_DAY} and today.",
                f"笔记不可能写于 {day}。请填写 {_FIRST_DAY} 到今天之间的日期。",
            )
        )
    return day


def checked_period(since: str | None, until: str | None) -> tuple[str | None, str | None]:
    since, until = since and checked_date(since), until and checked_date(until)
    if since and until and since > until:
        raise BadInput(tr(f"{since} is after {until}. Swap the dates.", f"{since} 晚于 {until}，请对调两个日期。"))
    return since or None, until or None


def check_choice(value: str, literal: Any) -> None:
    if value not in (choices := get_args(literal)):
        raise BadInput(
            tr(f"{value!r} is not one of: {', '.join(choices)}.", f"{value!r} 不在可选范围内：{'、'.join(choices)}。")
        )
