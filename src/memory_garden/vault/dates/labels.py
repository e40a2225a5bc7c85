"""Dates that label the text around them, on a line or in a heading. A date within a sentence labels nothing."""

import re
from typing import Literal, NamedTuple

from memory_garden.support.periods import last_day
from memory_garden.text.patterns import lazy
from memory_garden.vault.dates.note_date import NoteDate
from memory_garden.vault.dates.periods import WEEK_OF, day_within, named_period, period_at, weekday_within
from memory_garden.vault.dates.respelling import MAY_BE_RARE
from memory_garden.vault.dates.spellings import MONTH_NAME, WEEKDAY, DateReader, ordinary
from memory_garden.vault.parsed import When

Kind = Literal[
    "line",  # Nothing else stands on the line.
    "created",  # The same, under a name that tools stamp on import.
    "opening",  # Words follow.
    "update",  # "Update (2023-04-02):" and the words.
    "update line",  # The same, with the words below.
    "modified",  # "Updated: 2023-04-02", which most often says when the file was last saved.
]

_DATE_WORD = (
    r"(?:(?:journal|entry)[-_ ]?)?date|day|time ?stamp|time|written|posted|日期|时间|[写记作]于"
    r"|(?:your (?:highlight|note)|您在).{0,80}(?:added on|添加于)"
)
_CREATED_WORD = r"(?:date[-_ ]?)?creat(?:ed?|ion)(?:[-_ ]?(?:at|time|date))?|创建(?:时间|日期|于)"
_UPDATE_WORD = (
    r"(?:update[ds]?|edit(?:ed)?|addendum|added(?: later)?|postscript|afterword|p\.? ?s\.?"
    r"|later(?: \w+)??(?= ?[(:,])|later|follow[- ]?up"
    r"|correction|revisited|looking back(?= ?[(,]| (?:in|from) \d{4}[*_]*:)"
    r"|in hindsight|note(?: added)?|upd|nachtrag"
    r"|re-?read(?:ing)?(?: this)?|(?:note from )?future (?:me|self)|comment|retrospective(?= ?\())(?![a-z])"
    r"|[补補追后後附再][记記]|[补補]充(?:说明)?|更新|追加|又及|重读|回[头过]?看|[补按注]"
)
_SEASON = "early|mid|late|spring|summer|autumn|fall|winter"
_MARKS = r"[^\w\"“'‘「`<#$]|_"
_LEAD = (
    rf"(?:{_MARKS})*+(?:(?:(?P<created>{_CREATED_WORD})|(?P<key>{_DATE_WORD})|(?P<update>{_UPDATE_WORD})"
    rf"(?: #?\d\b(?! {MONTH_NAME}|[-/.]\d))?)"
    rf"(?:{_MARKS}|(?:on|in|from|as of|{_SEASON})\b|于)*+)?(?:{WEEKDAY}(?:{_MARKS})*+)?"
)
_FIGURES = r"\d\d?(?!\d)|(?:19|20|１９|２０)\d\d|1\d{9}"
_LEAD_OF_DATE = lazy(rf"{_LEAD}(?={_FIGURES}|{MONTH_NAME}|[一二三四五六七八九十][〇零○一二九月])", re.IGNORECASE)
_VAGUELY_LATER = lazy(
    rf"(?i)(?:{_MARKS})*+(?:(?:{_UPDATE_WORD})\W++(?:\w++ ){{0,3}}(?:years?|months) later[*_]*[):]"
    rf"|(?:(?:{_UPDATE_WORD})\W++)?(?:\w++ ){{0,3}}(?:years?|months?|decades?) (?:later|on)(?:[*_.…]*$|[*_]*:| \()"
    r"|(?:(?:补记|后记|写[在于])\W?)?[\d一两二三四五六七八九十几多半]{1,3} ?(?:年|个月)[以之]?后"
    r"(?:的?(?:补记|补充|更新|追记|后记|再看|回[头过]?看|重读)(?:\W|$)|\W*$))"
)
_APPOINTMENT = lazy(r"(?i)\bat \d\d? ?[ap]m\b")  # No clock stamps an entry with a bare hour.
_EARLY_FIGURE = lazy(r"[^0-9０-９年月\n]*+[0-9０-９年月]")
_LABEL_REACH = 60

_TIME = r"T?\d\d?[:点时](?:\d\d[:.分]?){0,2}\d*+Z?|(?:at|[ap]\.?m|gmt|utc|(?-i:[A-Z]{1,3}T))(?![a-z])(?:[+-]\d+)?"
_WEATHER = r"天气|[晴阴雾]天?|多云|[小中大暴阵雷]*[雨雪]|转|sunny|cloudy|rainy?|\d+ ?°[cf]"
_PART_OF_DAY = r"morning|afternoon|evening|night|[上中下]午|[早晚]上?|深?夜|凌晨"
_BESIDE = rf"(?:#[\w/-]+|[\W_]|{WEEKDAY}|{_TIME}|{_WEATHER}|{_PART_OF_DAY})*+"
_NOTHING_MORE = lazy(
    rf"{_BESIDE}(?:[写记]?于 ?\w{{1,8}}\W*|发表想法|(?<=, )(?-i:[A-Z][a-z]++,? ?){{1,3}}[*_]*)?", re.IGNORECASE
)
_CLOSES_LABEL = lazy(rf"(?:[ ,]|{WEEKDAY}|{_TIME})*+(?:$|[^\w\s'’]|_|(?<=, ))", re.IGNORECASE)
_UPDATE_AFTER = lazy(rf"(?i){_BESIDE}的?(?:{_UPDATE_WORD})(?= ?(?:$|[^\w\s]|_))")
_UPDATE_NEARBY = lazy(rf"(?<![a-z])(?:{_UPDATE_WORD})", re.IGNORECASE)
_UPDATE_ALONE = lazy(rf"(?i)\W*(?:an |my )?(?:{_UPDATE_WORD}|in retrospect|looking back)\W*")
_BOOKKEEPING = lazy(r"\W*(?:updated|edited|added|更新于)", re.IGNORECASE)
_SETS_OFF = lazy(rf"(?:,? ?{WEEKDAY})?(?:{_WEATHER})?(?:[ :|*_)\]】]|[-–—]+(?![\da-z]))", re.IGNORECASE)
_GOES_ON = lazy(
    r"[\s*_\]]*+(?:(?-i:(?:is|was|will|would|has|marks|marked|to|through|until|and|or)\b)|['’]s"
    r"|[是的到至起,]|那天|这天|[之以][前后]|[-–—~|<>←→\s\[]++\d{4}\D)"
)
_LOGGED = lazy(r"\d{4}-\d\d-\d\d, (?!I |we )|\d{4}[-./]\d\d?[-./]\d\d?(?![发版前后])[^\W\x00-\x7f]")
_LINK_TARGET = lazy(r"\]\([^()]*\)|(?<=\[\[)[^\[\]|]*/(?=\d{4})|(?<=\d)\|[^\[\]]*(?=\]\])")
_FIELD = lazy(rf"[\[(](?:{_CREATED_WORD}|{_DATE_WORD}) ?:: ?([^()\n]{{6,40}})", re.IGNORECASE)

_ENDING_REACH = 60
_ENDING = lazy(
    rf"(?i)(?:(?<=[.!?。！？]) ?(?:[—–]+ ?|[(（])|➕ )(?P<before>(?:{_UPDATE_WORD})(?: on)?\W{{0,2}})?"
    rf"(?P<day>\d[\d年月日 :./-]{{7,19}})(?P<after>{_UPDATE_WORD})?[)）]?$"
)
_MAY_END_IN_A_DAY = lazy(r"\d{4}[-/.年]\d\d?[-/.月]\d[^(（]*$")

_ENTRY_WORD = r"date|entry|log|journal|diary|notes?|meeting|memo|day \d+|(?:page )?\w+ ?@|日记|日期|写于|于"
_BEFORE_HEADING_DATE = lazy(rf"(?:[\W_]|{WEEKDAY}|{_ENTRY_WORD}|{_UPDATE_WORD})*+", re.IGNORECASE)
_SET_OFF_IN_HEADING = lazy(r"(?:--|[—–|·(]| -|, on) ?\[*$")
_FIGURE = lazy(r"[\d年]")


class Label(NamedTuple):
    when: When
    kind: Kind
    is_named: bool = False  # As in "Date: …", so it is no wrapped sentence or link.


def may_be_label(text: str, start: int, end: int) -> bool:
    """Every line is asked this, so the cheapest test comes first."""
    head = text[start : min(end, start + _LABEL_REACH)]
    if _may_be_vague(head):
        return True
    if not _EARLY_FIGURE.match(head):
        return False
    return bool(_LEAD_OF_DATE.match(text, start, end) or "[[" in head or MAY_BE_RARE.search(head))


def is_vaguely_later(heading: str) -> bool:
    """Such as "Five years later"."""
    return _may_be_vague(heading) and bool(_VAGUELY_LATER.match(heading))


def names_an_update(heading: str) -> bool:
    """Such as "Postscript" or "A year later", with no date."""
    return bool(_UPDATE_ALONE.fullmatch(heading)) or is_vaguely_later(heading)


def _may_be_vague(line: str) -> bool:
    return (
        " later" in line or " Later" in line or "ears on" in line or ("后" in line and ("年" in line or "月" in line))
    )


class Labels:
    """The note's own date gives its year to an update that names none."""

    def __init__(self, dates: DateReader, note: NoteDate) -> None:
        self._dates, self._written, self._is_firm = dates, note.when, note.is_firm

    def of_line(self, line: str, within: When | None) -> Label | None:
        """`within` is the year, month or week that the note or its section is for."""
        line = self._dates.with_century(_LINK_TARGET.sub("", ordinary(line)))
        if _may_be_vague(line) and (vague := _VAGUELY_LATER.match(line)):
            return _update(When(""), line[vague.end() :])
        if not (lead := _LEAD_OF_DATE.match(line)):
            return None
        if (lead["update"] or _UPDATE_NEARBY.search(line, 0, _LABEL_REACH)) and (
            update := self._update(line, lead, within)
        ):
            return update
        if lead["update"] or not (found := self._day_at(line, lead, within)):
            return None
        rest, is_named = line[found[1] :], bool(lead["key"] or lead["created"])
        if _NOTHING_MORE.fullmatch(rest):
            kind: Kind = "created" if lead["created"] else "line"
        elif _is_logged(line, found[1]) or (_SETS_OFF.match(rest) and not _GOES_ON.match(rest) and not lead["created"]):
            kind = "opening"
        else:
            return None
        when = self._dates.settled(found[0])
        is_ahead = self._is_firm and self._written and when.date > self._written.date
        return None if is_ahead and not is_named and _APPOINTMENT.search(rest) else Label(when, kind, is_named)

    def of_field(self, text: str) -> When | None:
        """An inline field, such as `[date:: 2021-03-04]`, or a stamp after the last sentence."""
        if "::" in text and (field := _FIELD.search(text)):
            date = self._dates.find(field[1])
        elif _MAY_END_IN_A_DAY.search(ending := text[-_ENDING_REACH:]) and (stamp := _ENDING.search(ending)):
            # In a note that has its day, a bare date is more likely that of a source.
            date = self._dates.find(stamp["day"]) if stamp["before"] or stamp["after"] or not self._is_firm else None
        else:
            return None
        return When(date) if date else None

    def of_heading(self, heading: str, within: When | None) -> tuple[When | None, When | None]:
        """The date that a heading opens with or sets off at its end, and else the period that it names."""
        if not (within or _FIGURE.search(heading)):
            return None, None
        heading = _LINK_TARGET.sub("", ordinary(heading))
        if found := self._dates.search(heading):
            before, after = heading[: found.start()], heading[found.end() :]
            if WEEK_OF.fullmatch(before) and (first := self._dates.settled(found).date):
                return None, When(first, "week")
            is_set_off = _SET_OFF_IN_HEADING.search(before) and (
                _NOTHING_MORE.fullmatch(after) or _UPDATE_AFTER.match(after)
            )
            return self._dates.settled(found) if is_set_off or _BEFORE_HEADING_DATE.fullmatch(before) else None, None
        if period := named_period(heading, within):
            return None, period
        if is_vaguely_later(heading):
            return None, None  # That depends on whether it is the note's title.
        if label := self.of_line(f"{heading}:" if heading.isdecimal() else heading, within):
            return label.when, None
        return weekday_within(heading, within) if within and within.precision == "week" else None, None

    def _day_at(self, line: str, lead: re.Match[str], within: When | None) -> tuple[re.Match[str] | When, int] | None:
        if found := self._dates.match(line, lead.end()):
            return found, found.end()
        if (lead["key"] or lead["created"]) and (date := self._dates.of_epoch(line[lead.end() :])):
            return When(date), len(line)
        # A number on a line of its own is seldom a day.
        is_figure = line.strip("*_ .").isdecimal()
        return day_within(line, lead.end(), within, self._dates) if within and not is_figure else None

    def _update(self, line: str, lead: re.Match[str], within: When | None) -> Label | None:
        found = self._day_at(line, lead, within) or period_at(line, lead.end()) or self._next_such_day(line, lead.end())
        if not found:
            return None
        is_past = (
            self._is_firm and self._written and isinstance(found[0], When) and last_day(*found[0]) < self._written.date
        )
        if is_past:
            return None  # "2023 update" in January 2024 reports on the year.
        rest = line[found[1] :]
        if after := _UPDATE_AFTER.match(rest):
            return _update(self._dates.settled(found[0]), rest[after.end() :])
        is_day = isinstance(found[0], re.Match)
        if not lead["update"] or not (_CLOSES_LABEL.match(rest) or (is_day and not _GOES_ON.match(rest))):
            return None
        label = _update(self._dates.settled(found[0]), rest)
        is_stamp = label.kind == "update line" and _BOOKKEEPING.match(line) and not rest.rstrip("*_").endswith(":")
        return label._replace(kind="modified") if is_stamp else label

    def _next_such_day(self, line: str, start: int) -> tuple[When, int] | None:
        if not self._written:
            return None
        for year in (int(self._written.date[:4]) + ahead for ahead in (0, 1)):
            found = day_within(line, start, When(f"{year}-01-01", "year"), self._dates)
            if found and found[0].date >= self._written.date:
                return found
        return None


def _is_logged(line: str, date_end: int) -> bool:
    """A comma after `March 4, 2021` leads into a story about that day. A day in figures opens a line of a log."""
    return bool(_LOGGED.match(line)) and not _GOES_ON.match(line, date_end + line.startswith(",", date_end))


def _update(when: When, rest: str) -> Label:
    return Label(when, "update line" if _NOTHING_MORE.fullmatch(rest) else "update", is_named=True)
