"""A weekly appointment, as a calendar file (RFC 5545). It holds nothing from the vault."""

from datetime import UTC, date, datetime, time, timedelta
from typing import get_args

from memory_garden.errors import BadInput
from memory_garden.records import Weekday
from memory_garden.support import clock
from memory_garden.support.language import tr


def calendar_file(day: Weekday, at: str) -> str:
    today = date.fromisoformat(clock.today())
    first = today + timedelta((get_args(Weekday).index(day) - today.weekday()) % 7)
    title = tr("Memory Garden: did you change your mind?", "记忆花园：你改变想法了吗？")
    # Each line stays within 75 bytes, so none needs folding.
    lines = [
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        "PRODID:-//Memory Garden//Weekly reminder//EN",
        "BEGIN:VEVENT",
        "UID:memory-garden-weekly-reminder",  # Always the same, so that a new file replaces the old appointment.
        f"DTSTAMP:{datetime.now(UTC):%Y%m%dT%H%M%SZ}",
        f"DTSTART:{datetime.combine(first, _time(at)):%Y%m%dT%H%M%S}",  # No zone: it follows the user's own clock.
        "DURATION:PT10M",
        "RRULE:FREQ=WEEKLY",
        f"SUMMARY:{title}",
        "DESCRIPTION:" + tr("Start your garden with: memory-garden serve", "打开花园：memory-garden serve"),
        "TRANSP:TRANSPARENT",
        "BEGIN:VALARM",
        "ACTION:DISPLAY",
        "TRIGGER:PT0M",
        f"DESCRIPTION:{title}",
        "END:VALARM",
        "END:VEVENT",
        "END:VCALENDAR",
    ]
    return "".join(f"{line}\r\n" for line in lines)


def _time(at: str) -> time:
    try:
        return datetime.strptime(at.strip().replace("：", ":"), "%H:%M").time()
    except ValueError:
        raise BadInput(
            tr(f"{at!r} is not a time of day. Write it as 18:30.", f"{at!r} 不是时间，请写成 18:30。")
        ) from None
