"""Finding changes of view, and following their topics."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from memory_garden.garden.base import GardenBase
from memory_garden.records import Discovery, Extraction, Timeline, TopicSummary
from memory_garden.support.arguments import checked_text
from memory_garden.support.language import speaks_its_language

if TYPE_CHECKING:
    from memory_garden.discovery.host_reading import HostReading


@speaks_its_language
class DiscoveryMethods(GardenBase):
    def extract_snapshots(self, *, rebuild: bool = False) -> Extraction:
        return self._up_to_date("extract").pipeline.extract(rebuild)

    def discover(
        self, *, everything: bool = False, wait: bool = True, answered: bool = False, seconds: float | None = None
    ) -> Discovery:
        """This week's candidates and revisits, or with `everything` all that are open, which records nothing as shown.

        Without `wait` it does no syncing or extraction, and gives what is ready. `answered` keeps the denied ones.
        With `seconds`, reading stops after about that long; `pending` then says that a later call will go on.
        """
        until = time.monotonic() + (math.inf if seconds is None else seconds)
        services = self._up_to_date("extract") if wait else self._synced_once()
        limit = None if everything else self.settings.weekly_limit
        found = services.review.discover(limit, wait=wait, answered=answered, until=until)
        revisits = services.revisits.this_week(limit, not found.pending) if limit else services.revisits.unanswered()
        return replace(found, revisits=tuple(revisits))

    def timeline(self, topic: str, *, wait: bool = True) -> Timeline:
        """A topic by its name, or any subject in your own words. Without `wait` it gives what is ready."""
        topic = checked_text(topic)
        if wait:
            self._services.sync(vectors=False)
            if self._services.review.known_topic(topic):
                self.topics()  # A named topic is read from the last analysis, which may predate an edit or a merge.
        from memory_garden.discovery.feedback.said import with_what_was_said

        found = self._synced_once().review.timeline(topic)
        return with_what_was_said(
            found, self._services.revisits.all(), self._services.store.feedback.today().verdicts()
        )

    def topics(self, *, wait: bool = True) -> list[TopicSummary]:
        return (self._up_to_date("extract") if wait else self._synced_once()).review.summaries(wait)

    def rename_topic(self, topic: str, name: str) -> None:
        self._synced_once().review.edit_topics("rename", [topic], checked_text(name))

    def merge_topics(self, topics: Sequence[str], name: str | None = None) -> None:
        self._synced_once().review.edit_topics("merge", topics, name and checked_text(name))

    def preview_merge(self, topics: Sequence[str], name: str | None = None) -> list[str]:
        """What `merge_topics` would do to the names, the mutes and the user's answers, in sentences."""
        return self._synced_once().review.preview_merge(topics, name and checked_text(name))

    def unmerge_topic(self, topic: str) -> None:
        self._synced_once().review.undo_merges(topic)

    def mute_topic(self, topic: str, muted: bool = True) -> None:
        self._synced_once().review.edit_topics("mute" if muted else "unmute", [topic])

    def reading(self, client: str) -> HostReading:
        """Reading tasks for an outside host, and the place for its answers."""
        from memory_garden.discovery.host_reading import HostReading

        services = self._synced_once()
        return HostReading(services.store, services.pipeline, services.gate, client)
