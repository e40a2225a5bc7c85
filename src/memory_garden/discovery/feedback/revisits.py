"""Old views put to their author, in the week's places that no candidate fills. Each is asked in one week only."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from memory_garden.discovery.anchors import Holders
from memory_garden.discovery.denials import Denials
from memory_garden.discovery.pipeline import Pipeline
from memory_garden.errors import NotFound
from memory_garden.records import Revisit, RevisitAnswer
from memory_garden.store import GENERATION, Store
from memory_garden.support import clock
from memory_garden.support.language import tr
from memory_garden.text.normal import digest

_LAST_LOOK = "looked for revisits"  # A fact.


class Revisits:
    def __init__(self, store: Store, pipeline: Pipeline) -> None:
        self._store, self._pipeline = store, pipeline

    def all(self) -> list[Revisit]:
        """An answered one lasts whatever becomes of its note. An open one goes when its words do."""
        found = []
        for revisit in self._store.revisits.all():
            passage, words = self._store.quotes.find(revisit.view) or (None, "")
            view = passage and passage.authorship == "own" and passage.date and passage.find(words)
            if view or revisit.answer:
                found.append(replace(revisit, view=view or revisit.view))
        return found

    def unanswered(self) -> list[Revisit]:
        return [revisit for revisit in self.all() if not revisit.answer]

    def this_week(self, limit: int, top_up: bool) -> list[Revisit]:
        """Answered ones included. An open one gives way to a candidate that is found later in the week."""
        week = clock.monday_of(clock.today())
        places = max(0, limit - sum(showing.week == week for showing in self._store.feedback.showings()))
        if top_up and places > len(self._of(week)):
            self._top_up(week, places)
        asked = self._of(week)
        kept = sorted(asked, key=lambda revisit: not revisit.answer)[:places]
        return [revisit for revisit in asked if revisit.answer or revisit in kept]

    def answer(self, revisit_id: str, answer: RevisitAnswer | None, now: str | None) -> Revisit:
        """A new answer keeps the words that went with the last one, unless it brings its own."""
        wanted = revisit_id.strip().capitalize()
        if not (revisit := next((each for each in self.all() if each.id == wanted), None)):
            raise NotFound(
                tr(
                    f"You were asked about no old view {revisit_id}. `discover --all` shows the ids.",
                    f"没有编号为 {revisit_id} 的回访。可用 `discover --all` 查看。",
                )
            )
        self._store.revisits.answer(revisit, answer, answer and (now or revisit.now))
        return next((each for each in self.all() if each.id == wanted), replace(revisit, answer=None, now=None))

    def _of(self, week: str) -> list[Revisit]:
        return [revisit for revisit in self.all() if revisit.week == week]

    def _top_up(self, week: str, places: int) -> None:
        # Choosing reads every view, so a week that stays short is not filled again until something has changed.
        look = repr((week, places, self._store.fact(GENERATION), self._pipeline.readers().extractors))
        if self._store.fact(_LAST_LOOK) == look:
            return
        from memory_garden.discovery.feedback.old_views import worth_asking

        views, topics = self._pipeline.views(), self._pipeline.ready_topics()[0]
        asked, denials = self._store.revisits.all(), Denials(self._store.feedback)
        seen = Holders([self._store.quotes.today(revisit.view)] for revisit in asked)
        chosen = list(islice(worth_asking(views, topics, lambda q: bool(seen.of(q)) or denials.disowns(q)), places))
        with self._store.db.transaction():  # Counted again under the lock, so two processes cannot both fill the week.
            for view, topic in chosen[: max(0, places - len(self._of(week)))]:
                self._store.revisits.ask(Revisit(f"Q{digest(view.quote)[:8]}", view, topic, week))
            self._store.set_fact(_LAST_LOOK, look)
