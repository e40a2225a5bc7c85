"""Rarer spellings of a day, rewritten as usual ones so that no other pattern need know them."""

import re

from memory_garden.text.patterns import lazy

# German, French, Spanish, Portuguese, Italian and Dutch.
_MONTHS = (
    *("januar janvier enero janeiro gennaio januari", "februar février febrero fevereiro febbraio februari"),
    *("märz mars marzo março maart", "avril abril aprile", "mai mayo maio maggio mei", "juni juin junio junho giugno"),
    *("juli juillet julio julho luglio", "août agosto augustus", "septembre septiembre setembro settembre"),
    *("oktober octobre octubre outubro ottobre", "novembre noviembre novembro"),
    "dezember décembre diciembre dezembro dicembre",
)
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
_WEEKDAY = (
    r"\w+(?:tag|di|dì|dag|-feira)|mittwoch|dimanche|lunes|martes|miércoles|jueves|viernes|s[áa]ba[dt]o|domingo|domenica"
)
_FOREIGN = lazy(
    rf"(?i)(?:(?:{_WEEKDAY}),? (?:den |le )?)?(\d\d?)(?:\.|er)? (?:de )?([^\W\d]{{3,10}}) (?:de )?(\d{{4}})"
)
_REWRITES = (
    (r"^(\W*)\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?[-–—·,| ]+(?=.*\d{4})(?=\d{4}|\w+\.?,? \w+,? \d{4})", r"\1"),
    (r"([A-Z][a-z]{2} \d\d?) \d\d:\d\d:\d\d (?:[A-Z]{3,4} |[+-]\d{4} )?(\d{4})", r"\1, \2"),  # As `date` prints it.
    (r"(\d{4})년 ?(\d\d?)월 ?(\d\d?)일(?: .요일)?", r"\1-\2-\3"),
    (r"(?<!\d)([012]\d年\d\d?月\d\d?[日号])", r"20\1"),
    (r"(?<=\d日) ?(?:\([日月火水木金土]\)|[日月火水木金土]曜日)", ""),
)
MAY_BE_RARE = lazy(r"\d(?::\d\d|(?:\.|er)? (?:de )?[^\W\d]{3,10} (?:de )?\d{4}|년|年\d\d?月\d)")


def respelled(label: str) -> str:
    if not MAY_BE_RARE.search(label):
        return label
    for pattern, usual in _REWRITES:
        label = re.sub(pattern, usual, label)
    return _FOREIGN.sub(_in_figures, label)


def _in_figures(found: re.Match[str]) -> str:
    month = _MONTH_NUMBERS.get(found[2].lower())
    return f"{found[3]}-{month}-{found[1]}" if month else f"{found[1]} {found[2]} {found[3]}"
