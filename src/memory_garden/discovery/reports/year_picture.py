"""The year as a flower bed: a stem for each month, and a flower for each change."""

from __future__ import annotations

import math
from collections.abc import Sequence

from memory_garden.discovery.reports.year import Entry, Year
from memory_garden.support.language import tr

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

_BED, _GROUND = 72, 230  # A month's width, and the height of the soil.
_SHORTEST, _TALLEST = 36, 175
_LEAF_GAP = 21
_SWAY = (5, -7, 9, -4, 7, -9, 4, 8, -6, 6, -8, 3)
_FLOWER_PLACES = ((0, -9), (-21, 13), (21, 17), (-15, -31), (16, -33))  # From the tip. More would be a blot.


def picture(year: Year) -> str:
    most = max(*year.notes_by_month, 1)
    beds = [
        _month(index, notes / most, [entry for entry in year.changed if int(entry.day[5:7]) == index + 1])
        for index, notes in enumerate(year.notes_by_month)
    ]
    soil = f'<path class="soil" d="M0 {_GROUND}h{12 * _BED}"/>'
    return f'<svg viewBox="0 0 {12 * _BED} {_GROUND + 30}" aria-hidden="true">{"".join(beds)}{soil}</svg>'


def _month(index: int, share: float, changes: Sequence[Entry]) -> str:
    height = _SHORTEST + (_TALLEST - _SHORTEST) * math.sqrt(share) if share or changes else 0
    sway = _SWAY[index] * height / 100
    parts = [f'<text y="24">{tr(MONTHS[index], f"{index + 1}月")}</text>']
    if height:
        parts.append(f'<path class="stem" d="M0 0Q0 {-height / 2:.0f} {sway:.1f} {-height:.0f}"/>')
        parts += [
            _leaf(sway * (up / height) ** 2, -up, (-1) ** (n + index), 1.1 - 0.5 * up / height)
            for n, up in enumerate(range(14, int(height) - 10, _LEAF_GAP))
        ]
        if not changes:
            parts.append(f'<circle class="bud" cx="{sway:.1f}" cy="{-height:.0f}" r="2.6"/>')
    for change, (x, y) in zip(changes, _FLOWER_PLACES, strict=False):
        parts.insert(
            1, f'<path class="stem" d="M{sway * 0.6:.1f} {-height * 0.78:.0f}L{sway + x:.1f} {y - height:.0f}"/>'
        )
        parts.append(_flower(sway + x, y - height, bool(change.answer)))
    return f'<g transform="translate({(index + 0.5) * _BED:.0f} {_GROUND})">{"".join(parts)}</g>'


def _leaf(x: float, y: float, side: int, size: float) -> str:
    place = f"translate({x:.1f} {y:.0f}) scale({side * size:.2f} {size:.2f})"
    return f'<path class="leaf" transform="{place}" d="M0 0C3-13 14-19 25-19C23-8 13 0 0 0"/>'


def _flower(x: float, y: float, answered: bool) -> str:
    petals = "".join(f'<ellipse cy="-8" rx="4.2" ry="6" transform="rotate({turn})"/>' for turn in range(0, 360, 60))
    look = "flower" if answered else "flower open"
    return f'<g class="{look}" transform="translate({x:.1f} {y:.0f})">{petals}<circle r="3.4"/></g>'
