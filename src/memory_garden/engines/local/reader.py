"""The work of the `local` engine. It is apart from the engine so that NumPy loads only when there is work."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from memory_garden.engines.local import stances, told, topics, verdicts
from memory_garden.engines.local.calibration import Calibration
from memory_garden.engines.local.links import Link, Linker, Pair
from memory_garden.engines.local.names import Namer
from memory_garden.engines.local.readings import Readings
from memory_garden.engines.local.views import Landscape, View, decode, encode, loose_views, views_of
from memory_garden.engines.protocol import Judgement, Memo, Snapshot, Stance, Topic
from memory_garden.models.local import LocalModels
from memory_garden.records import Passage
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import plain

_GROUPING_SHARE = 0.8  # Of the pair budget; the rest fills in the timelines.
_PAIRS_PER_VIEW = 3
_LONGLIST, _SHORTLIST = 500, 20
_ANCHORS = 2
_SURE_ANCHOR = 0.5
_NEAR_AN_ANCHOR = 5
_STANCE_CHARACTERS = 80


class _Match(NamedTuple):
    direct: float  # The chance that a view answers the question,
    overall: float  # and that it does so or shares its subject with one that does.


class Reader:
    def __init__(self, models: LocalModels, memo: Memo, reporter: Reporter, pair_budget: int) -> None:
        self._models, self._budget = models, pair_budget
        self._readings = Readings(models, memo, reporter)
        self._calibration = Calibration.read(models.shelf.adapters)
        self._namer = Namer(models, memo)
        # Nearness is measured against the vault as `group` or `match` last saw it.
        self.linker = Linker(Landscape([]), self._readings, self._calibration)
        self._asked: dict[str, dict[Snapshot, _Match]] = {}

    def extract(self, passages: Sequence[Passage]) -> list[list[Stance]]:
        texts = [passage.text for passage in passages]
        found = [(row, each) for row, in_text in enumerate(self._find(texts)) for each in in_text]
        wordings = [stances.wording(texts[row], each.span, each.former) for row, each in found]
        contexts = [stances.surroundings(texts[row], each.span) for row, each in found]
        encoded = encode(self._models, wordings, contexts)
        guesses = self._namer.guesses(
            [
                (text, decode(features)[0], passages[row])
                for (row, _), text, features in zip(found, wordings, encoded, strict=True)
            ]
        )
        extracted: list[list[Stance]] = [[] for _ in passages]
        for (row, each), name, features in zip(found, guesses, encoded, strict=True):
            position = stances.wording(texts[row], each.span)[:_STANCE_CHARACTERS]
            extracted[row].append(
                Stance(each.span, name, position, each.strength, True, each.declared, each.former, features)
            )
        return extracted

    def group(self, snapshots: Sequence[Snapshot]) -> list[Topic]:
        self._asked = {}
        self._readings.begin_run()
        views = self.survey(snapshots)
        chosen = self.linker.most_promising(self.linker.landscape.neighbours(), round(self._budget * _GROUPING_SHARE))
        links = self.linker.link(chosen)
        groups = topics.cluster(views, links, self.linker)
        kept = [group for group in groups if len(group) > 1 or _snapshots(group)[0].stance.declared]
        return [
            Topic(name, _snapshots(group)) for name, group in zip(self._namer.names(kept, links), kept, strict=True)
        ]

    def judge(self, timelines: Sequence[Topic]) -> list[list[Judgement]]:
        views = [views_of(self._models, topic.timeline) for topic in timelines]
        telling = [s for topic in timelines for s in topic.timeline if s.stance.declared]
        declared = dict(zip(telling, self.declared_signals(telling), strict=True))
        judged = []
        for topic, timeline, links in zip(timelines, views, self.links_within(views), strict=True):
            links = [self._given_question(topic.name, link) for link in links]
            searched = len(timeline if topic.name in self._asked else self.linker.landscape.views)
            pairs = list(verdicts.pair_judgements(timeline, links, self._calibration, searched))
            own = [s for s in topic.timeline if s in declared]
            found = pairs + [told.judgement(s, declared[s], pairs, self._calibration) for s in own]
            judged.append([self._as_an_answer(topic.name, judgement) for judgement in found])
        return judged

    def match(self, subject: str, snapshots: Sequence[Snapshot]) -> list[float]:
        """A view answers the question itself, or shares its subject with one of the views that answer it best."""
        views = self.survey(snapshots)
        direct = {link.later: self._calibration.asked_about(link.signals) for link in self.links_to(subject, views)}
        chances = dict(direct)
        for anchor in sorted(direct, key=lambda view: -direct[view])[:_ANCHORS]:
            if direct[anchor] >= _SURE_ANCHOR:
                for link in self._nearest(anchor, [v for v in views if v.occasion != anchor.occasion], _NEAR_AN_ANCHOR):
                    through = direct[anchor] * link.same_subject
                    chances[link.later] = max(
                        chances.get(link.later, 0), 1 - (1 - direct.get(link.later, 0)) * (1 - through)
                    )
        matches = [_Match(direct.get(view, 0.0), chances.get(view, 0.0)) for view in views]
        self._asked = {subject: dict(zip(snapshots, matches, strict=True))}
        return [match.overall for match in matches]

    def agreement(self, statement: str, texts: Sequence[str]) -> list[float]:
        claim, *others = loose_views(
            self._models, [stances.wording(text, (0, len(text))) for text in (statement, *texts)]
        )
        return [
            link.agreement for link in replace(self.linker, landscape=Landscape([])).link([(claim, o) for o in others])
        ]

    def survey(self, snapshots: Sequence[Snapshot]) -> list[View]:
        views = views_of(self._models, snapshots)
        self.linker = replace(self.linker, landscape=Landscape(views))
        return views

    def links_to(self, subject: str, views: Sequence[View]) -> list[Link]:
        [question] = loose_views(self._models, [subject])
        return self._nearest(question, views, _SHORTLIST)

    def links_within(self, timelines: Sequence[Sequence[View]]) -> list[list[Link]]:
        wanted: list[Pair] = []
        for timeline in timelines:
            pairs = [
                (one, other)
                for one, other in combinations(timeline, 2)
                if one.occasion != other.occasion or _is_edit(one)
            ]
            wanted += self.linker.most_promising(pairs, _PAIRS_PER_VIEW * len(timeline), least=0)
        budget = max(1, round(self._budget * (1 - _GROUPING_SHARE)))
        owner = {view: index for index, timeline in enumerate(timelines) for view in timeline}
        links: list[list[Link]] = [[] for _ in timelines]
        for link in self.linker.link(self.linker.most_promising(wanted, budget, least=0)):
            links[owner[link.earlier]].append(link)
        return links

    def declared_signals(self, snapshots: Sequence[Snapshot]) -> list[dict[str, float]]:
        parts = list(map(told.own_parts, snapshots))
        readings = iter(self._readings.read([each for each in parts if each]))
        return [told.signals_of(s, next(readings) if each else None) for s, each in zip(snapshots, parts, strict=True)]

    def _nearest(self, origin: View, views: Sequence[View], count: int) -> list[Link]:
        by_subject = sorted(views, key=lambda view: -float(origin.subject @ view.setting))
        pairs = [(origin, view) for view in by_subject[:_LONGLIST]]
        ranked = sorted(zip(self.linker.promise(pairs), pairs, strict=True), key=lambda scored: -scored[0])
        return self.linker.link([pair for _, pair in ranked[:count]])

    def _given_question(self, subject: str, link: Link) -> Link:
        """Two views that both answer one question share a subject, however unlike they are."""
        earlier, later = map(self._asked.get(subject, {}).get, _snapshots([link.earlier, link.later]))
        both = earlier.direct * later.direct if earlier and later else 0.0
        return replace(link, same_subject=max(link.same_subject, both))

    def _as_an_answer(self, subject: str, judgement: Judgement) -> Judgement:
        earlier, later = map(self._asked.get(subject, {}).get, (judgement.earlier, judgement.later))
        return verdicts.on_the_subject(judgement, earlier.overall, later.overall) if earlier and later else judgement

    def _find(self, texts: Sequence[str]) -> list[list[stances.Found]]:
        clauses = list(map(stances.clauses_of, texts))
        tags = self._models.tagger.tag(
            [[plain(t[slice(*c.span)]) for c in cs] for t, cs in zip(texts, clauses, strict=True)]
        )
        return [
            stances.find(
                text,
                [
                    stances.Clause(c.span, c.sentence, c.previous, *row)
                    for c, row in zip(cs, rows.tolist(), strict=True)
                ],
            )
            for text, cs, rows in zip(texts, clauses, tags, strict=True)
        ]


def _snapshots(views: Sequence[View]) -> tuple[Snapshot, ...]:
    return tuple(view.snapshot for view in views if view.snapshot)


def _is_edit(view: View) -> bool:
    return bool(view.snapshot and view.snapshot.passage.revision)
