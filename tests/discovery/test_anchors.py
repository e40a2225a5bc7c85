import pytest

AGAINST, FOR = "I think {} is pure punishment.", "I love {} these days."
LAYOUTS = {
    "other days": "## 2019-04-08\n\n{0}\n\n## 2019-06-08\n\n{1}\n\n## 2023-04-02\n\n{2}\n\n## 2023-09-02\n\n{3}",
    "one day": "## 2019-04-08\n\n{0}\n\n{1}\n\n## 2023-04-02\n\n{2}\n\n{3}",
    "one paragraph": "## 2019-04-08\n\n{0} {1}\n\n## 2023-04-02\n\n{2} {3}",
}


def open_topics(garden):
    return {candidate.topic: candidate.id for candidate in garden.discover(everything=True).candidates}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", ["not_a_change", "accurate", "not_my_view"])
def test_a_verdict_covers_its_own_subject_through_an_edit_and_never_a_similar_sentence(garden, notes, layout, kind):
    views = [view.format(subject) for view in (AGAINST, FOR) for subject in ("running", "cooking")]
    journal = LAYOUTS[layout].format(*views)
    notes.write("Journal.md", journal)
    garden.add_verdict(open_topics(garden)["running"], kind)
    assert list(open_topics(garden)) == ["cooking"]
    notes.write(
        "Journal.md", journal.replace("running is pure", "running is sheer").replace("running these", "running, these")
    )
    assert list(open_topics(garden)) == ["cooking"]
    notes.write("Journal.md", journal.replace(views[0], "").replace(views[2], ""))
    assert list(open_topics(garden)) == ["cooking"]
