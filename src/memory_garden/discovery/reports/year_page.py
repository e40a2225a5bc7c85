"""A year as one HTML file. It has no script, loads nothing, and holds no path."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from html import escape, unescape
from importlib.resources import files

from memory_garden.discovery.reports.year import Entry, Year
from memory_garden.discovery.reports.year_picture import MONTHS, picture
from memory_garden.records import Evidence
from memory_garden.support import periods
from memory_garden.support.language import current, tr
from memory_garden.text.normal import is_chinese, plain


def year_page(year: Year) -> str:
    notes, title = sum(year.notes_by_month), tr("A year of my mind", "我这一年的想法")
    style = (files(__package__) / "year.css").read_text(encoding="utf-8")
    sections = [
        _section(
            "changed",
            tr("What changed", "变了的"),
            tr("Then and later, with no story told between them.", "先前与后来，中间不编故事。"),
            year.changed,
            tr("Perhaps a change. Not answered yet", "我改变想法了吗？还没回答"),
        ),
        _section(
            "held",
            tr("What held", "没变的"),
            tr("Said long before, and said again.", "很早就说过，后来又说了一遍。"),
            year.held,
            tr("It reads as the same view", "读起来是同一个看法"),
        ),
        _section(
            "silent",
            tr("What fell silent", "不再提起的"),
            tr("Once frequent, then no more. Silence is not a change.", "曾经常写，后来不写了。沉默不等于改变。"),
            year.silent,
            tr("The last word on it", "最后一次提起"),
        ),
    ]
    nothing = tr("No view was seen to change, hold or fall silent.", "这一年没有看到改变、延续或沉寂的看法。")
    caption = tr(
        f"{notes:,} {'note' if notes == 1 else 'notes'}. The more I wrote in a month, the taller its stem. "
        * bool(notes)
        + "Each flower is a change, and an unfilled one waits for my answer.",
        f"共 {notes:,} 篇笔记。一个月写得越多，茎就越高。" * bool(notes) + "每朵花是一次改变，空心的还等我回答。",
    )
    colophon = tr(
        "Made with Memory Garden. Every quote is from my own notes, and private notes are left out.",
        "由记忆花园生成。引文都出自我自己的笔记，私密笔记不在其中。",
    )
    return f"""<!doctype html>
<html lang="{"zh-CN" if current() == "zh" else "en"}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{year.number} · {title}</title>
<style>
{style}</style>
</head>
<body>
<header>
<h1><span>{title}</span> {year.number}</h1>
<figure>{picture(year)}<figcaption>{caption}</figcaption></figure>
</header>
<main>
{"".join(sections) or f'<p class="nothing">{nothing}</p>'}
</main>
<footer>{colophon}</footer>
</body>
</html>
"""


def _section(look: str, title: str, lead: str, entries: Sequence[Entry], unanswered: str) -> str:
    if not entries:
        return ""
    items = "\n".join(_entry(entry, unanswered) for entry in entries)
    return f'<section class="{look}">\n<div class="lead"><h2>{title}</h2><p>{lead}</p></div>\n{items}\n</section>\n'


def _entry(entry: Entry, unanswered: str) -> str:
    recalled = len(entry.quotes) == 2 and entry.quotes[0].date == entry.quotes[1].date and not entry.quotes[0].revision
    quotes = [_quote(quote, recalled and not index) for index, quote in enumerate(entry.quotes)]
    if entry.now:
        label = tr("What I think now, said in the garden", "我现在的想法（在花园里说的）")
        quotes.append(f'<div class="now"><small>{label}</small>{_words(entry.now)}</div>')
    answer = f'<p class="answer{" given" * bool(entry.answer)}">{entry.answer or unanswered}</p>'
    name = f"<h3>{escape(entry.topic)}</h3>" if entry.topic else ""
    return f'<article><div class="name">{name}{answer}</div><div class="quotes">{"".join(quotes)}</div></article>'


def _quote(quote: Evidence, recalled: bool) -> str:
    when = _day(quote.date) if quote.date and quote.precision == "day" else periods.when(quote)
    label = tr("Before, as I recalled it", "从前（我的回忆）") if recalled else when
    about = f"<cite>{escape(quote.about)}</cite>" if quote.about and not recalled else ""
    return f"<blockquote><small>{label}</small>{_words(unescape(plain(quote.quote)))}{about}</blockquote>"


def _words(text: str) -> str:
    return f'<p lang="{"zh-CN" if is_chinese(text) else "en"}">{escape(text, quote=False)}</p>'


def _day(text: str) -> str:
    day = date.fromisoformat(text)
    return tr(f"{day.day} {MONTHS[day.month - 1]} {day.year}", f"{day.year}年{day.month}月{day.day}日")
