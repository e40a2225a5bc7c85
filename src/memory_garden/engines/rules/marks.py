"""Views from cue phrases, a sentence at a time."""

from memory_garden.engines.protocol import Mark
from memory_garden.engines.rules import cues
from memory_garden.records import LONGEST_QUOTE
from memory_garden.text.normal import plain
from memory_garden.text.sentences import Span, clause_spans, sentence_spans, trimmed
from memory_garden.text.terms import content_words, stem

_BOTH_SIDES_TOLD, _ONE_SIDE_TOLD = 0.8, 0.6
_LEXICONS = ((cues.FAVOUR, 1), (cues.DISFAVOUR, -1))
_MARKED_VIEW, _UNMARKED_VIEW = 0.8, 0.55


def find_marks(text: str) -> list[Mark]:
    sentences = [span for span in sentence_spans(text) if span[1] - span[0] <= LONGEST_QUOTE]
    marks: list[Mark] = []
    for index, span in enumerate(sentences):
        if marks and span[0] < marks[-1].span[1]:
            continue
        if mark := _declared_change(text, span, sentences[index + 1 : index + 3]) or _view(text, span):
            marks.append(mark)
    return marks


def polarity(text: str) -> int:
    """1 in favour, -1 against, 0 when the words do not say."""
    total = 0
    for clause in (text[start:end] for start, end in clause_spans(text)):
        found = [(word.start(), sign) for words, sign in _LEXICONS if (word := words.search(clause))]
        if found:  # The first word sets the tone: "a waste of a good morning".
            position, sign = min(found)
            total += -sign if cues.NEGATION.search(clause, 0, position) else sign
    return (total > 0) - (total < 0)


def subject_words(text: str) -> dict[str, str]:
    """What a view is about: its content words without the cues, as stem to spelling."""
    text = plain(text)
    for cue in cues.ALL:
        text = cue.sub(" ", text)
    return {stem(word): word for word in content_words(text)}


def _declared_change(text: str, span: Span, following: list[Span]) -> Mark | None:
    sentence = text[slice(*span)]
    if cues.REPORTED.search(sentence) or sentence.endswith(("?", "？")):
        return None
    if former := cues.FORMER.search(sentence):
        if turn := cues.PRESENT.search(sentence, former.end()):
            old, new = (span[0], span[0] + turn.start()), (span[0] + turn.start(), span[1])
        elif later := next((s for s in following if cues.PRESENT.search(text[slice(*s)])), None):
            old, new = span, later
        else:
            return None
        if cues.UNCHANGED.search(text[slice(*new)]):
            return None
        return _mark(text, trimmed(text, new), _BOTH_SIDES_TOLD, _BOTH_SIDES_TOLD, trimmed(text, old))
    return _mark(text, span, _ONE_SIDE_TOLD, _ONE_SIDE_TOLD) if cues.CHANGED.search(sentence) else None


def _view(text: str, span: Span) -> Mark | None:
    sentence = plain(text[slice(*span)])
    if sentence.endswith(("?", "？", ":", "：")) or cues.FORMER.search(sentence):
        return None
    if cues.OPINION.search(sentence):
        return _mark(text, span, _MARKED_VIEW)
    return _mark(text, span, _UNMARKED_VIEW) if cues.GENERAL.search(sentence) and polarity(sentence) else None


def _mark(text: str, span: Span, strength: float, declared: float = 0.0, former: Span | None = None) -> Mark | None:
    quote = text[slice(*span)]
    words = list(subject_words(text[slice(*(former or span))]).values())
    if not words:
        return None
    side = ("states", "for", "against")[polarity(quote)]
    return Mark(span, " ".join(words[:2]), side, strength, not cues.REPORTED.search(plain(quote)), declared, former)
