"""The user's side of discovery: what is offered, and what they say about it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from memory_garden import clock
from memory_garden.discovery import timeline, weekly
from memory_garden.discovery.anchors import Holders
from memory_garden.discovery.context import Context
from memory_garden.discovery.denials import Denials
from memory_garden.discovery.finder import Finder
from memory_garden.discovery.findings import JudgedTopic
from memory_garden.discovery.ranking import Ranking
from memory_garden.engines.rules import RulesEngine
from memory_garden.errors import BadInput, NotFound
from memory_garden.ids import new_id
from memory_garden.language import tr
from memory_garden.records import Claim, Discovery, Evidence, Reaction, Timeline, TopicSummary, Verdict, VerdictKind
from memory_garden.search.ranking import Search
from memory_garden.store import Store
from memory_garden.store.feedback import TopicAction, TopicEdit


class _Subject(NamedTuple):
    id: str
    topic: str
    earlier: Evidence | None
    later: Evidence | None
    claim: Claim = "change"


class Review:
    def __init__(self, store: Store, search: Search, finder: Finder) -> None:
        self._store, self._search, self._finder = store, search, finder

    def discover(self, weekly_limit: int | None, *, wait: bool, answered: bool) -> Discovery:
        """This week's candidates, or every open one when there is no limit."""
        if wait:
            (topics, engine), pending = self._finder.topics(), False
        else:
            (topics, pending), engine = self._finder.ready_topics(), self._finder.readers().best.name
        if weekly_limit is None:
            candidates = Ranking(self._store.feedback).open_candidates(topics)
        else:
            week = weekly.this_week(self._store, topics, weekly_limit, top_up=not pending)
            denied = Denials(self._store.feedback).within()
            # One that was answered here stays in sight for its undo. One denied elsewhere just goes.
            candidates = [c for c in week if not denied(c.earlier, c.later) or (answered and (c.reaction or c.verdict))]
        why_empty = None if candidates else self._why_empty(topics, engine, pending)
        return Discovery(tuple(candidates), engine, why_empty, pending)

    def react(self, candidate_id: str, reaction: Reaction | None) -> None:
        subject = self._subject(candidate_id)
        if reaction and subject.claim == "change" and subject.earlier and subject.later:
            self._store.feedback.react(subject.id, reaction, subject.earlier, subject.later)
        elif reaction:
            raise BadInput(
                tr(
                    "That answer traces no change, so give it a verdict instead.",
                    "这条回答没有指出变化，请改用 verdict。",
                )
            )
        else:
            self._store.feedback.drop_reaction(subject.id)

    def add_verdict(self, subject_id: str, kind: VerdictKind, note: str | None) -> Verdict:
        subject, feedback = self._subject(subject_id), self._store.feedback
        verdict = Verdict(
            new_id("V"),
            subject.id,
            subject.topic,
            kind,
            note,
            subject.earlier,
            subject.later,
            clock.now(),
            subject.claim,
        )
        with self._store.db.transaction():
            for old in feedback.verdicts():
                if old.subject_id == subject.id:
                    feedback.retract_verdict(old.id)
            feedback.add_verdict(verdict)
        return verdict

    def retract_verdict(self, verdict_id: str) -> Verdict:
        verdict = next((v for v in self._store.feedback.verdicts() if v.id == verdict_id.capitalize()), None)
        if not verdict:
            raise NotFound(
                tr(
                    f"There is no verdict {verdict_id}. `verdict list` shows them.",
                    f"没有判定 {verdict_id}，可用 `verdict list` 查看。",
                )
            )
        self._store.feedback.retract_verdict(verdict.id)
        return verdict

    def timeline(self, subject: str) -> Timeline:
        named = (topic for topic in self._finder.ready_topics()[0] if topic.name.casefold() == subject.casefold())
        topic = next(named, None) or self._finder.trace(subject).topic
        change = Ranking(self._store.feedback).standing(topic)
        # By keywords and cue phrases alone, so that a timeline opens at once.
        return timeline.timeline(topic, change, Context(self._store, self._search, RulesEngine(), mode="keyword"))

    def summaries(self, wait: bool) -> list[TopicSummary]:
        """Topics with a change first, then by how often they were written about."""
        topics = (self._finder.topics() if wait else self._finder.ready_topics())[0]
        ranking, last_written = Ranking(self._store.feedback), self._store.passages.latest_date()
        summaries = [timeline.summary(topic, ranking.standing(topic), last_written) for topic in topics]
        return sorted(summaries, key=lambda topic: (topic.muted, not topic.turning_date, -len(topic.dates), topic.name))

    def edit_topics(self, action: TopicAction, names: Sequence[str], new_name: str | None = None) -> None:
        chosen = self._named(names)
        anchors = [list(topic.entries) for topic in chosen]
        self._store.feedback.edit_topic(TopicEdit(new_id("T"), action, new_name or chosen[0].name, anchors))

    def undo_merges(self, name: str) -> None:
        holders = Holders(topic.entries for topic in self._named([name]))
        merges = [edit for edit in self._store.feedback.topic_edits() if edit.action == "merge"]
        if not (made_it := [e.id for e in merges if any(holders.of(quote) for topic in e.anchors for quote in topic)]):
            raise BadInput(tr(f"{name!r} was not made by a merge.", f"{name!r} 不是合并得到的话题。"))
        self._store.feedback.drop_topic_edits(made_it)

    def verdicts(self) -> list[Verdict]:
        """Newest first. The quotes are as they were judged, under the paths that their notes have today."""
        paths = self._store.notes.live_paths()

        def moved(quote: Evidence | None) -> Evidence | None:
            return replace(quote, path=paths.get(quote.note_id, quote.path)) if quote else None

        return [
            replace(v, earlier=moved(v.earlier), later=moved(v.later)) for v in self._store.feedback.verdicts()[::-1]
        ]

    def _named(self, names: Sequence[str]) -> list[JudgedTopic]:
        topics = {topic.name.casefold(): topic for topic in self._finder.ready_topics()[0]}
        if unknown := [name for name in names if name.casefold() not in topics]:
            raise NotFound(
                tr(
                    f"There is no topic {unknown[0]!r}. `topics` lists them.",
                    f"没有名为 {unknown[0]!r} 的话题，可用 `topics` 查看。",
                )
            )
        return [topics[name.casefold()] for name in names]

    def _subject(self, subject_id: str) -> _Subject:
        wanted, feedback = subject_id.strip().capitalize(), self._store.feedback
        if answer := self._store.conversations.answer(wanted):
            if not answer.offers_verdict:
                raise BadInput(
                    tr("That answer draws no conclusion, so it takes no verdict.", "这条回答没有下结论，不需要判定。")
                )
            claim: Claim = "no_change" if answer.answer_type == "no_change" else "change"
            return _Subject(wanted, answer.topic, answer.earlier, answer.later, claim)
        known = [
            *(_Subject(f.id, t.name, f.earlier, f.later) for t in self._finder.ready_topics()[0] for f in t.findings),
            *(_Subject(s.candidate_id, s.topic, s.earlier, s.later) for s in feedback.showings()),
        ]
        if subject := next((subject for subject in known if subject.id == wanted), None):
            return subject
        raise NotFound(
            tr(
                f"There is no candidate or answer {subject_id}. `discover --all` shows the ids.",
                f"没有编号为 {subject_id} 的候选或回答，可用 `discover --all` 查看。",
            )
        )

    def _why_empty(self, topics: Sequence[JudgedTopic], engine: str, pending: bool) -> str:
        notes, undated, _ = self._store.notes.counts()
        waiting = Ranking(self._store.feedback).open_candidates(topics)
        if pending:
            return tr("The notes are still being read.", "笔记还在读取中。")
        if not notes:
            return tr(
                "The vault holds no notes. `sync` lists what was skipped.",
                "仓库里没有笔记，`sync` 会列出被跳过的文件。",
            )
        if waiting:
            return tr(
                f"Nothing more this week. `discover --all` lists the {len(waiting)} still open.",
                f"本周没有更多了。`discover --all` 可列出尚未处理的 {len(waiting)} 条。",
            )
        if any(topic.findings for topic in topics):
            return tr(
                "You have answered or muted every change found. New writing may bring more.",
                "找到的变化你都已回应或静音，继续写作也许会带来新的。",
            )
        reasons = [
            tr(
                f"No change of view was clear enough in {notes:,} notes.",
                f"在 {notes:,} 篇笔记里没有找到足够明确的观点变化。",
            )
        ]
        if undated:
            reasons.append(
                tr(
                    f"{undated:,} of them have no date, so they cannot be compared: give them a `date:` property or a "
                    "dated name, or use `correct PATH --date`.",
                    f"其中 {undated:,} 篇没有日期，无法比较：可以加上 `date:` 属性、在文件名里写日期，或使用 `correct PATH --date`。",
                )
            )
        if engine == "rules":
            reasons.append(
                tr(
                    "The rules engine finds little but announced changes; `models download` adds the local engine.",
                    "rules 引擎基本只能找到明说的变化；`models download` 可启用本地引擎。",
                )
            )
        return " ".join(reasons)
