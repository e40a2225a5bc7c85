"""Which views are worth a strong reader's tokens. It goes by their order, since each extractor has its own scale."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memory_garden.engines.protocol import View
from memory_garden.engines.reading import TASK_TOKENS, Excerpt, tokens_of
from memory_garden.records import Passage
from memory_garden.text.normal import estimated_tokens

_SHARE = 0.37  # Of the own text. The overlap of tasks and their rules come on top.
_SURE = 0.85


def worth_reading(views: Sequence[View], text: Iterable[Passage]) -> list[View]:
    """Told changes and sure views always go. The strongest of the rest fill the share, or one task if that is more."""
    room = max(TASK_TOKENS, _SHARE * sum(estimated_tokens(passage.text) for passage in text))
    chosen, above = set(), dict[tuple[str, str], Excerpt]()
    # Among equals the digest decides, so that no year or note is cut off as a whole.
    for view in sorted(views, key=lambda view: (not view.mark.declared, -view.mark.strength, view.passage.digest)):
        excerpts = [Excerpt(view.passage, *view.mark.span)]
        if view.mark.former:
            excerpts.append(Excerpt(view.other_passage or view.passage, *view.mark.former))
        section = view.passage.note_id, view.passage.about
        first = [above[section]] if section in above else []  # A heading is sent only once.
        above.setdefault(section, excerpts[0])
        room -= tokens_of(first + excerpts) - tokens_of(first)
        if room < 0 and not view.mark.declared and view.mark.strength < _SURE:
            break
        chosen.add(id(view))
    return [view for view in views if id(view) in chosen]
