"""Which old views are worth asking about: firmly held, clear with nothing around them, and never returned to."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from memory_garden.discovery.anchors import Holders
from memory_garden.discovery.changes import JudgedTopic
from memory_garden.engines.protocol import View
from memory_garden.records import Evidence
from memory_garden.support import clock
from memory_garden.text.normal import estimated_tokens, fold, plain
from memory_garden.text.terms import terms

_OLD_DAYS = 365
_SAME_SPELL_DAYS = 60  # Writing about it again so soon is not yet a return.
_FIRM = 0.5
_FEWEST_TOKENS, _MOST_TOKENS = 6, 60
_SAID_AGAIN = 0.7  # The share of a view's words that a later one must repeat.
_NAME_FROM_QUOTE = 60
_SAME_YEAR = 0.8  # For each view of that year that is already chosen.

_LEANS_ON_CONTEXT = re.compile(
    r"\W*(?:(?:i (?:think|believe|feel) (?:that )?)?(?:it|its|this|these|those|they|he|she|his|her|that's|that is)"
    r"|that|but|and|so|or|also|however|instead|otherwise|then|here|plus)\b"
    r"|\W*(?:我觉得|我认为|感觉)?(?:这|那|它|他|她|但|不过|而|所以|因此|另外|当然|然后|于是|也|其中|否则)"
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:this|these|those|here|above|below|it)\b|这[个些本部篇种样次]|那[个些]|它|上面|下面"
)
_CONVICTION = re.compile(
    r"\bi (?:\w+ )?(?:think|believe|prefer|love|hate|dislike)\b|\b(?:convinced|always|never|should|must|worth|only)\b"
    r"|我.{0,3}(?:觉得|认为|相信|喜欢|讨厌)|应该|永远|从不|一定|值得|才是|必须|不如"
)
_OF_ONE_DAY = re.compile(
    r"\b(?:was|were|made|did|had|spent|[a-z]{3,}(?<!e)ed|\d{4}|today|yesterday|(?:last|next) (?:week|month|year))\b"
    r"|今天|昨天|上周|本月|今年|此时|了[个一]"
)
_UNFINISHED = ("?", "？", ":", "：", ",", "，")


def worth_asking(
    views: Sequence[View], topics: Sequence[JudgedTopic], unwanted: Callable[[Evidence], bool]
) -> Iterator[tuple[Evidence, str]]:
    """Each with its topic's name, the best first, from different notes and topics, and spread over the years."""
    today, holders = clock.today(), Holders(topic.quotes for topic in topics)
    scores = {
        view: score
        for view in views
        if clock.days_between(view.date, today) >= _OLD_DAYS and (score := _score(view, today))
    }
    years: Counter[str] = Counter()
    used: set[str | int] = set()
    while scores:
        view = max(scores, key=lambda view: scores[view] * _SAME_YEAR ** years[view.date[:4]])
        del scores[view]
        quote = view.evidence
        places = holders.of(quote)
        own = [topics[index] for index in sorted(places)]
        if used & {quote.note_id, *places} or unwanted(quote) or any(_is_settled(topic, view) for topic in own):
            continue
        if not _said_again(view, views):
            used |= {quote.note_id, *places}
            years[view.date[:4]] += 1
            yield quote, own[0].name if own else view.mark.topic or plain(view.quote)[:_NAME_FROM_QUOTE]


def _score(view: View, today: str) -> float:
    """Zero for a view that cannot be put as "Do you still think so?"."""
    words = fold(plain(view.quote))
    fits = _FEWEST_TOKENS <= estimated_tokens(words) <= _MOST_TOKENS and not words.endswith(_UNFINISHED)
    if not fits or view.mark.strength < _FIRM or view.mark.former:
        return 0.0
    years = clock.days_between(view.date, today) / 365
    return (
        view.mark.strength
        * min(1.0, 0.8 + 0.04 * years)
        * (1.0 if _CONVICTION.search(words) else 0.7)
        * (0.4 if _LEANS_ON_CONTEXT.match(words) else 0.65 if _POINTS_ELSEWHERE.search(words) else 1.0)
        * (0.6 if _OF_ONE_DAY.search(words) else 1.0)
    )


def _is_settled(topic: JudgedTopic, view: View) -> bool:
    """The user silenced the topic, is asked about it as a change, or wrote about it again."""
    return topic.muted or bool(topic.changes) or any(_is_later(entry.date, view) for entry in topic.entries)


def _said_again(view: View, views: Sequence[View]) -> bool:
    """By words alone, for a return that the engine put in no topic."""
    words = terms(plain(view.quote))
    later = (other for other in views if _is_later(other.date, view))
    return any(len(words & terms(other.quote)) >= _SAID_AGAIN * len(words) for other in later)


def _is_later(day: str | None, view: View) -> bool:
    return clock.days_between(view.date, day or view.date) > _SAME_SPELL_DAYS
