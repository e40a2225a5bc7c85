"""What `get_user_verdicts` tells a host of the answers to revisits."""

from gardening import OLD_VIEWS


def test_an_answer_about_an_old_view_is_given_until_its_note_is_private(notes, garden):
    notes.write("2018-01-06.md", OLD_VIEWS[0])
    (asked,) = garden.discover().revisits

    def told(topic):
        found = garden.tools("claude").call("get_user_verdicts", {"topic": topic}).revisits
        return [(each.view.quote, each.answer, each.now) for each in found]

    assert not told("city")
    garden.revisit(asked.id, "changed", "Villages suit children.")
    assert told("city") == [(OLD_VIEWS[0], "changed", "Villages suit children.")]
    assert not told("breakfast")
    garden.correct("2018-01-06.md", private=True)
    assert not told("city")
