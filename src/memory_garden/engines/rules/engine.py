from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from memory_garden.engines.protocol import Judgement, Mark, Matches, Section, Topic, View, timeline_pairs
from memory_garden.engines.rules import cues
from memory_garden.engines.rules.marks import find_marks, polarity, subject_words
from memory_garden.records import Relation
from memory_garden.support.periods import is_before
from memory_garden.text.asking import keywords
from memory_garden.text.normal import fold, plain
from memory_garden.text.terms import terms

_SAME_SUBJECT = 0.45
_HEAD_WEIGHT = 3
_TOPICS_TRIED_PER_WORD = 50  # Keeps grouping linear when one word is everywhere.
_NEARLY_THE_SAME_WORDS = 0.6

_subject = lru_cache(maxsize=50_000)(subject_words)


class RulesEngine:
    name = "rules"
    extractor_version = "rules-1"
    judge_version = "rules-2"
    threshold = 0.6
    beyond_chance = 0.6
    batch_size = 2000
    reads_context = False

    def extract(self, sections: Sequence[Section]) -> list[list[Mark]]:
        return [find_marks(passage.text) for section in sections for passage in section]

    def group(self, views: Sequence[View], until: float = math.inf) -> list[Topic]:
        """Each view joins the topic whose first view shares the most rare words with it."""
        views = [view for view in views if _subject(_whole(view))]
        subjects = [_subject(_whole(view)) for view in views]
        frequency = Counter(word for subject in subjects for word in subject)
        weight = {word: math.log(1 + len(subjects) / count) for word, count in frequency.items()}
        members: dict[int, list[int]] = {}
        founders_by_word: dict[str, list[int]] = defaultdict(list)
        for index, subject in enumerate(subjects):
            near = {founder for word in subject for founder in founders_by_word[word][-_TOPICS_TRIED_PER_WORD:]}
            score, founder = max(((_overlap(subject, subjects[f], weight), f) for f in near), default=(0.0, index))
            if score >= _SAME_SUBJECT:
                members[founder].append(index)
                continue
            members[index] = [index]
            for word in subject:
                founders_by_word[word].append(index)
        timelines = (tuple(views[index] for index in indexes) for indexes in members.values())
        return [Topic(_name(timeline), timeline) for timeline in timelines]

    def related(self, views: Sequence[View]) -> list[list[int]]:
        """Rules know a subject only by its words."""
        return [[] for _ in views]

    def judge(self, topics: Sequence[Topic]) -> list[list[Judgement]]:
        return [
            [_judge_pair(*pair) for pair in _pairs(topic.timeline)]
            + [_judge_declared(view, topic.timeline) for view in topic.timeline if view.mark.declared]
            for topic in topics
        ]

    def match(self, subject: str, views: Sequence[View]) -> list[float]:
        wanted = terms(keywords(subject))
        found = (wanted & (terms(_whole(view)) | terms(view.passage.about)) for view in views)
        # Steeply, since half of a subject's words are seldom that subject: "type" is not "blood type".
        return [(len(words) / max(len(wanted), 1)) ** 3 for words in found]

    def reconsider(self, subject: str, matches: Matches, sections: Sequence[Section], places: int) -> Matches:
        return {}

    def agreement(self, statement: str, texts: Sequence[str]) -> list[float]:
        return [_same_side(statement, text) * _shared(statement, text) ** 0.5 for text in texts]


def _whole(view: View) -> str:
    return f"{view.former_quote or ''} {view.quote}"


def _overlap(first: dict[str, str], second: dict[str, str], weight: dict[str, float]) -> float:
    """The cosine of two subjects. The first word counts more: it is what is liked, or what is said to be."""
    one, other = (
        {word: weight[word] * (1 if i else _HEAD_WEIGHT) for i, word in enumerate(s)} for s in (first, second)
    )
    shared = sum(value * other.get(word, 0) for word, value in one.items())
    return shared / (math.hypot(*one.values()) * math.hypot(*other.values()))


def _shared(first: str, second: str) -> float:
    one, other = _subject(first), _subject(second)
    return _overlap(one, other, dict.fromkeys(one | other, 1.0)) if one and other else 0.0


def _name(views: Sequence[View]) -> str:
    """The commonest one or two words, with whatever short words join them in the first view that has both."""
    subjects = [_subject(_whole(view)) for view in views]
    counts = Counter(word for subject in subjects for word in subject)
    stems = [word for word, count in counts.most_common(2) if 2 * count > len(views)] or list(counts)[:1]
    view, subject = max(zip(views, subjects, strict=True), key=lambda pair: len(pair[1].keys() & stems))
    words = [word for stem, word in subject.items() if stem in stems]
    words = [word for word in words if len(word) > 1] or words  # A lone character is mostly the start of a predicate.
    phrase = re.search(r"(?: \w{1,4} | ?)".join(map(re.escape, words)), fold(plain(_whole(view))))
    return phrase[0] if phrase else words[0]


def _same_side(first: str, second: str) -> int:
    """1 when two texts lean the same way and -1 when they do not; by bare negation where neither evaluates."""
    first, second = plain(first), plain(second)
    if sides := polarity(first) * polarity(second):
        return sides
    if _spelling_likeness(first, second) < _NEARLY_THE_SAME_WORDS:
        return 0
    return 1 if bool(cues.NEGATION.search(first)) == bool(cues.NEGATION.search(second)) else -1


def _spelling_likeness(first: str, second: str) -> float:
    from memory_garden.models.hashed import HashedEncoder

    one, other = HashedEncoder().encode([first, second])
    return float(one @ other)


def _pairs(timeline: Sequence[View]) -> list[tuple[View, View]]:
    """Also among the clearest views alone, so that a faint one between them hides nothing."""
    clearest = max((view.mark.strength for view in timeline), default=0)
    clear = [view for view in timeline if view.mark.strength == clearest]
    return list(dict.fromkeys(timeline_pairs(timeline) + timeline_pairs(clear)))


def _judge_pair(earlier: View, later: View) -> Judgement:
    old, new = plain(earlier.quote), plain(later.quote)
    signals = {"shared_subject": _shared(old, new), "strength": min(earlier.mark.strength, later.mark.strength)}
    side = _same_side(old, new)
    relation: Relation
    if not signals["shared_subject"]:
        relation = "unrelated"
    elif cues.ALSO.search(new):
        relation = "parallel_stance"
    elif side < 0:
        relation = "contextual_stance" if cues.SITUATION.search(old) and cues.SITUATION.search(new) else "true_change"
    elif side > 0:
        relation = "deepening" if cues.REASONS.search(new) or len(new) > 2 * len(old) else "wording_drift"
    else:
        relation = "unrelated"
    return Judgement(earlier, later, relation, 0.3 * signals["shared_subject"] + 0.5 * signals["strength"], signals)


def _judge_declared(view: View, timeline: Sequence[View]) -> Judgement:
    """Where an older note voices the view that was given up, that note is the earlier end."""
    former = view.former_quote or ""
    older = (
        o
        for o in timeline
        if is_before(o.passage, view.passage)
        and not o.mark.declared
        and 2 * len(_subject(former).keys() & _subject(o.quote)) > len(_subject(former))
    )
    earlier = next((other for other in older if _same_side(former, other.quote) > 0), view)
    return Judgement(earlier, view, "true_change", view.mark.declared, {"declared": view.mark.declared})
