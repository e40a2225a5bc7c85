"""Whether two texts are the same words, give or take an edit."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from memory_garden.text.normal import UNSPACED, fold, plain
from memory_garden.text.patterns import lazy
from memory_garden.text.sentences import clause_spans, trimmed

_UNIT = lazy(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_NEGATION = lazy(r"^(?:not|no|never|t|cannot|dont|nothing|without|[不没别无非未勿])$")
_TAKES_A_SIDE = lazy(
    r"lov|hat(?:e|ing)|lik(?:e|ing)|enjoy|prefer|dread|avoid|agree|good|bad|great|better|wors[et]|best|right|wrong|true|false"
    r"|terribl|awful|wonderful|fun|boring|easy|hard|more|less|always|rarely|should|worth|waste|use(?:ful|less)|against"
    r"|un|dis|over|[喜爱讨厌恨好坏差对错值烦愿该难易真假优劣赞反]"
)
_NEGATING_PREFIXES = ("un", "in", "im", "ir", "dis", "non")
_LONGEST_COMPARED = 600


def units(text: str) -> list[str]:
    """Words, or single characters in Chinese, without case, markup or punctuation."""
    return _UNIT.findall(fold(plain(text)))


def likeness(first: str, second: str) -> float:
    """From 0 to 1, the share of words that two texts have in the same order."""
    if first == second:
        return 1.0
    return SequenceMatcher(None, units(first)[:_LONGEST_COMPARED], units(second)[:_LONGEST_COMPARED], False).ratio()


def runs_like(quote: str, text: str) -> Iterator[str]:
    """Each run of the text's clauses that has about as many as the quote."""
    clauses, count = clause_spans(text), len(clause_spans(quote))
    for first, (start, _) in enumerate(clauses):
        for _, end in clauses[first + max(count - 2, 0) : first + count + 1]:
            yield text[slice(*trimmed(text, (start, end)))]


def is_touch_up(old: str, new: str) -> bool:
    """Whether an edit only fixes spelling, punctuation or markup. A single added "not" is more than that."""
    before = units(old)
    edits = _edits(before, units(new))
    return len(edits) <= 2 + len(before) // 20 and all(_is_typo(*edit) for edit in edits)


def is_polish(old: str, new: str) -> bool:
    """Whether an edit changes one word, or one in fifteen, and none that negates or takes a side."""
    before = units(old)
    edits = _edits(before, units(new))
    most = max(1 if old.isascii() else 2, len(before) // 15)
    return sum(max(map(len, edit)) for edit in edits) <= most and not any(
        _NEGATION.match(word) or _TAKES_A_SIDE.match(word) for was, now in edits for word in (*was, *now)
    )


def _edits(before: list[str], after: list[str]) -> list[tuple[list[str], list[str]]]:
    opcodes = SequenceMatcher(None, before, after, len(before) > _LONGEST_COMPARED).get_opcodes()
    return [(before[i:j], after[k:m]) for operation, i, j, k, m in opcodes if operation != "equal"]


def _is_typo(before: list[str], after: list[str]) -> bool:
    old, new = "".join(before), "".join(after)
    if old == new:
        return True
    if any(map(_NEGATION.match, before + after)) or any(p + old == new or p + new == old for p in _NEGATING_PREFIXES):
        return False
    if not (old + new).isascii():
        return max(len(old), len(new)) == 1
    return (
        sorted(old) == sorted(new)
        or SequenceMatcher(None, old, new).ratio() >= 0.75
        or {old, new} <= {"", "a", "an", "the"}
    )
