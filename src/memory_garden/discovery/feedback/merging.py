"""What merging topics would do, worked out by the same rules that will apply afterwards."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from memory_garden.discovery.anchors import Holders
from memory_garden.discovery.changes import JudgedTopic
from memory_garden.discovery.ranking import Ranking
from memory_garden.store.feedback import Feedback
from memory_garden.support.language import tr


def effects(feedback: Feedback, parts: Sequence[JudgedTopic], name: str) -> Iterator[str]:
    """A sentence for each: on the names, the mutes and the user's answers."""
    changes = sorted((change for part in parts for change in part.changes), key=lambda each: -each.confidence)
    whole = JudgedTopic(name, tuple(entry for part in parts for entry in part.entries), tuple(changes))
    in_whole, views = Holders([whole.quotes]), len(whole.entries)
    lost = _listed([part.name for part in parts if part.name != name])
    yield tr(
        f"The topic will be called “{name}” and hold {views} views. {lost} will no longer be listed.",
        f"话题将叫作“{name}”，共 {views} 条看法。{lost}不再单独列出。",
    )

    mutes = [edit for edit in feedback.topic_edits() if edit.action in ("mute", "unmute")]
    mutes = [edit for edit in mutes if any(map(in_whole.of, chain(*edit.anchors)))]
    if mutes and mutes[-1].action == "mute":
        yield tr("All of it will be muted, so you will not be asked about it.", "整个话题都会静音，不会再来问你。")
    elif muted := _listed([part.name for part in parts if part.muted]):
        yield tr(f"{muted} will no longer be muted.", f"{muted}将不再静音。")

    reactions = [each.reaction for each in feedback.reactions() if in_whole.of(each.later)]
    if answers := len(reactions) + sum(bool(each.later and in_whole.of(each.later)) for each in feedback.verdicts()):
        yield tr(f"Your answers ({answers}) stay with their quotes.", f"你的 {answers} 条回答仍跟着原来的引文。")
    if reactions[-1:] in (["boring"], ["false"]):
        yield tr(
            "Your last answer here was no or boring, so the whole topic will come up less.",
            "你上次在这里的回答是“没有”或“没意思”，因此整个话题会少出现。",
        )
    ranking = Ranking(feedback)
    still_open = {change.id for change in ranking.undenied(whole)}
    if denied := sum(change.id not in still_open for part in parts for change in ranking.turns(part)):
        yield tr(
            f"A no that you gave in one part will also close {denied} of the open questions.",
            f"你在其中一个话题里的否认，会同时关闭 {denied} 个未回答的问题。",
        )
    yield tr(
        "The views are compared again, which may bring new questions. The merge can be undone.",
        "这些看法会重新比较，可能带来新的问题。合并可以撤销。",
    )


def _listed(names: Sequence[str]) -> str:
    return tr(", ", "、").join(f"“{name}”" for name in names)
