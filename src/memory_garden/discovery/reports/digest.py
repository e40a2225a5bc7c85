"""The week as Markdown for Obsidian.

Every line lies in a quote callout, and there is no heading. So wherever it is pasted, none of it is read as a new view,
and its dates do not pass to the lines below it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from memory_garden.discovery.reports.sharing import Sharing
from memory_garden.discovery.reports.wording import answer_to_revisit, standing
from memory_garden.records import Candidate, Discovery, Evidence, Revisit, Verdict
from memory_garden.support import clock, periods
from memory_garden.support.language import tr
from memory_garden.text.normal import plain

Link = Callable[[str], str]

_SYNTAX = re.compile(r"[\\`*_\[\]<>%$^|~=]")
_NOT_IN_A_WIKILINK = re.compile(r"[\[\]|#^%`<]")


def digest(week: Discovery, verdicts: Sequence[Verdict], sharing: Sharing, link: Link) -> str:
    candidates = [each for each in week.candidates if sharing.quotes(each.earlier, each.later)]
    revisits = [each for each in week.revisits if sharing.quotes(each.view)]
    monday = clock.monday_of(clock.today())
    remarks = [tr("Only you can say whether these are changes.", "是不是变了，只有你能说。")]
    if not (week.candidates or week.revisits):
        remarks = [tr("There is nothing to answer this week.", "本周没有要回答的。")]
    if left_out := len(week.candidates) + len(week.revisits) - len(candidates) - len(revisits):
        remarks.append(tr(f"Left out as private: {left_out}.", f"另有 {left_out} 条涉及私密笔记，未列出。"))
    blocks = [
        _callout(tr(f"Memory Garden, the week of {monday}", f"记忆花园 · {monday} 这一周"), remarks),
        *(_change(each, verdicts, sharing, link) for each in candidates),
        *(_revisit(each, sharing, link) for each in revisits),
    ]
    return "\n".join(blocks)


def _change(change: Candidate, verdicts: Sequence[Verdict], sharing: Sharing, link: Link) -> str:
    ends = {end.quote: end for end in (change.earlier, change.later)}.values()
    now = next((each.now for each in verdicts if each.subject_id == change.id), None)
    question = tr("Did you change your mind?", "你改变想法了吗？")
    title = " · ".join(filter(None, (_text(sharing.topic(change.later)), question)))
    answer = standing(change.verdict, change.reaction)
    return _callout(title, [*(_quote(end, link) for end in ends), _answer(answer, sharing.words(now))])


def _revisit(revisit: Revisit, sharing: Sharing, link: Link) -> str:
    year = (revisit.view.date or "")[:4]
    title = tr(f"In {year} you wrote this. Do you still think so?", f"{year} 年你写下这句话。现在还这么想吗？")
    answer = revisit.answer and answer_to_revisit(revisit.answer)
    return _callout(title, [_quote(revisit.view, link), _answer(answer, sharing.words(revisit.now))])


def _quote(evidence: Evidence, link: Link) -> str:
    note, when = evidence.path.removesuffix(".md"), periods.when(evidence)
    place = f"[{when}]({link(evidence.path)})" if _NOT_IN_A_WIKILINK.search(note) else f"[[{note}|{when}]]"
    return f"{place} · {_text(plain(evidence.quote))}"


def _answer(answer: str | None, now: str | None) -> str:
    said = f"**{answer}**" if answer else ""
    return said + (tr(" · What I think now: ", " · 我现在的想法：") + _text(now) if now else "")


def _text(words: str) -> str:
    """On one line, and with nothing that Obsidian would take for a tag, link, comment or formula."""
    return _SYNTAX.sub(r"\\\g<0>", " ".join(words.split())).replace("#", "&num;")


def _callout(title: str, paragraphs: Sequence[str]) -> str:
    return f"> [!quote] {title}\n" + ">\n".join(f"> {paragraph}\n" for paragraph in paragraphs if paragraph)
