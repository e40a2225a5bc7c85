"""A seeded diary of any size, for timing. A quarter of it is Chinese, and one sentence in eight states a view."""

from __future__ import annotations

import random
from datetime import date, timedelta
from itertools import accumulate, product
from pathlib import Path
from typing import NamedTuple

_FIRST_DAY, _DAYS = date(2015, 1, 1), 3650
_SHARE_OF_CHINESE, _SHARE_OF_VIEWS = 0.25, 0.125


class _Language(NamedTuple):
    words: list[str]
    events: tuple[str, ...]
    views: tuple[str, ...]
    space: str


_ENGLISH = _Language(
    [
        "".join(parts)
        for parts in product(*[("tor", "mi", "pel", "an", "ves", "ku", "ril", "do", "sen", "ha", "bri", "lo")] * 3)
    ],
    (
        "We took the {} past the {} and had time for some {}.",
        "The {} was late again, so the {} had to wait until the {} came.",
        "Spent the afternoon sorting {} and {} with the neighbours.",
        "Someone at work asked about the {}, and the talk turned to {} and {}.",
    ),
    ("I love {}.", "I hate {}.", "I think {} is worth the effort.", "I used to like {}, but now I avoid it."),
    " ",
)
_CHINESE = _Language(
    ["".join(parts) for parts in product("山河石竹松茶陶铜麦棉舟灯桥园琴墨云田泉窗砚枫", repeat=2)],
    ("上午去看了{}，顺路买了些{}。", "下午整理{}和{}，忙到天黑。", "同事问起{}，后来又聊到{}和{}。"),
    ("我很喜欢{}。", "我讨厌{}。", "我觉得{}值得花时间。", "以前我喜欢{}，现在不喜欢了。"),
    "",
)


def write_vault(root: Path, notes: int) -> None:
    rng = random.Random(0)
    # Zipf's law: a few words are everywhere, and most are rare.
    weights = list(accumulate(1 / rank for rank in range(1, len(_ENGLISH.words) + 1)))

    def sentence(language: _Language) -> str:
        frame = rng.choice(language.views if rng.random() < _SHARE_OF_VIEWS else language.events)
        return frame.format(*rng.choices(language.words, cum_weights=weights[: len(language.words)], k=3))

    for number in range(notes):
        language = _CHINESE if rng.random() < _SHARE_OF_CHINESE else _ENGLISH
        day = _FIRST_DAY + timedelta(days=number * _DAYS // notes)
        paragraphs = (
            language.space.join(sentence(language) for _ in range(rng.randint(1, 4))) for _ in range(rng.randint(2, 8))
        )
        file = root / str(day.year) / f"{day} entry {number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("---\ntags: [diary]\n---\n\n" + "\n\n".join(paragraphs) + "\n", encoding="utf-8", newline="\n")
