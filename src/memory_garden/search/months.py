"""The month or year that a query names. A diary's passage seldom spells out its own date."""

from memory_garden.text.normal import fold
from memory_garden.text.patterns import lazy

_ENGLISH = "january february march april may june july august september october november december"
_CHINESE = "一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月"
_NUMBERS = {
    name: number
    for names in (_ENGLISH.split(), _CHINESE.split(), [f"{number}月" for number in range(1, 13)])
    for number, name in enumerate(names, 1)
}
_MONTH = lazy(rf"(?<![a-z\d])(?:{'|'.join(_NUMBERS)})(?![a-z])")
# "May" and "march" are verbs too, so they need a preposition or a number beside them.
_VERB = lazy(r"(?<!\bin )(?<!\bof )(?<!\d )\b(?:may|march)\b(?!,? \d)")
_YEAR = lazy(r"(?<![a-z\d])(?:19|20)\d\d(?![a-z\d])")


def named_in(query: str) -> list[str]:
    """As YYYY-MM, with question marks for the part that is left open."""
    text = _VERB.sub("", fold(query))
    years = sorted(set(_YEAR.findall(text)))
    months = sorted({f"{_NUMBERS[name]:02}" for name in _MONTH.findall(text)})
    return [f"{year}-{month}" for year in years or ["????"] for month in months or ["??"]] if years or months else []
