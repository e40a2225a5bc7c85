"""One turn is shown once, whichever tasks and ends it came from."""

import pytest

from memory_garden.discovery.opinions import Reader, opinion_of

DAYS = {
    "2018-01-05.md": "Nothing would get me out of the city. Parks are plenty.",
    "2019-01-05.md": "Give me pavements and noise.",
    "2021-01-05.md": "We signed for the orchard today. The quiet suits me.",
    "2022-01-05.md": "Fields are all the company I need.",
    "2024-01-05.md": "Back among the towers, and glad of it.",
}


@pytest.mark.parametrize(
    ("first", "second", "shown"),
    [
        (("T1", "where to live", "city", "orchard"), ("T2", "places to live", "Parks", "Fields"), 1),
        (("T1", "city life", "city", "orchard"), ("T2", "living in a city", "Parks", "Fields"), 1),
        (("T1", "city living", "city", "orchard"), ("T2", "living in a city", "pavements", "Fields"), 1),
        (("T1", "居住的城市", "city", "orchard"), ("T2", "城市居住", "pavements", "Fields"), 1),
        (("T1", "home", "city", "orchard"), ("T2", "the countryside", "Parks", "quiet"), 1),
        (("T1", "home", "city", "orchard"), ("T2", "the countryside", "pavements", "orchard"), 1),
        (("T1", "home", "city", "orchard"), ("T1", "home", "pavements", "quiet"), 1),
        (("T1", "home", "city", "Parks"), ("T2", "home", "city", "orchard"), 1),
        # A second turn.
        (("T1", "home", "city", "orchard"), ("T2", "home", "orchard", "towers"), 2),
        (("T1", "home", "city", "orchard"), ("T1", "home", "Fields", "towers"), 2),
        # Another subject.
        (("T1", "home", "city", "orchard"), ("T1", "noise", "Parks", "quiet"), 2),
        (("T1", "city life", "city", "orchard"), ("T2", "social life", "pavements", "Fields"), 2),
    ],
)
def test_two_opinions(notes, garden, first, second, shown):
    for path, words in DAYS.items():
        notes.write(path, words)
    garden.sync()
    store = garden._services.store

    def sentence(word):
        (passage,) = (each for each in store.passages.that_can_hold_views() if word in each.text)
        return passage.find(next(part for part in passage.text.split(". ") if word in part))

    for task, topic, *ends in (first, second):
        store.opinions.add(opinion_of(Reader("claude", "host"), *map(sentence, ends), topic, task=task))
    assert len(garden.discover(everything=True).candidates) == shown
