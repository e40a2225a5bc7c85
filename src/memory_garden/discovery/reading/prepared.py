"""The demo's ready-made opinions. They are model-written, like its notes, and are shown as prepared."""

from memory_garden.discovery.opinions import Reader, opinion_of
from memory_garden.records import Evidence
from memory_garden.store import Store

_PREPARED = Reader("prepared", "prepared")
_CHANGES = (
    (
        "having a dog",
        "A dog would only tie me to the house, and I mean to stay free to leave.",
        "Biscuit hates the kennel; two weeks of her asleep on my feet beats any trip.",
    ),
    (
        "audiobooks",
        "For years I told anyone who would listen that audiobooks are cheating.",
        "Well, eleven of them since March, and I remember more than I ever did on paper. Pass the humble pie.",
    ),
    ("稳定的工作", "那种一眼望到头的日子，打死我也不要。", "五点下班，年年如此，想想就安心。"),
    ("记账", "当年还笑话我妈记账，说几块钱也值得写。", "记满一整年，真香，月底再也没慌过。"),
)


def add_prepared_opinions(store: Store) -> None:
    passages = store.passages.that_can_hold_views()

    def cut(words: str) -> Evidence | None:
        return next(filter(None, (passage.find(words) for passage in passages)), None)

    for topic, old, new in _CHANGES:
        if (earlier := cut(old)) and (later := cut(new)):  # Not if the user has purged or corrected its note.
            store.opinions.add(opinion_of(_PREPARED, earlier, later, topic, confidence=0.95, task="demo"))
