"""The user's side of discovery: what is offered, and what they say about it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from memory_garden.discovery import weekly
from memory_garden.discovery.anchors import Holders, same_words
from memory_garden.discovery.changes import JudgedTopic
from memory_garden.discovery.denials import DENYING, Denials
from memory_garden.discovery.pipeline import Pipeline
from memory_garden.discovery.ranking import CONFIRMING, Ranking
from memory_garden.discovery.subject import timeline
from memory_garden.discovery.subject.context import Context
from memory_garden.discovery.turns import Ends, same_turn
from memory_garden.errors import BadInput, NotFound
from memory_garden.records import Claim, Discovery, Evidence, Reaction, Timeline, TopicSummary, Verdict, VerdictKind
from memory_garden.search.ranking import Search
from memory_garden.store import Store
from memory_garden.store.feedback import Reacted, TopicAction, TopicEdit
from memory_garden.support import clock
from memory_garden.support.ids import new_id
from memory_garden.support.language import tr


class _Subject(NamedTuple):
    id: str
    topic: str
    earlier: Evidence | None
    later: Evidence | None
    claim: Claim = "change"


class Review:
    def __init__(self, store: Store, search: Search, pipeline: Pipeline) -> None:
        self._store, self._search, self._pipeline = store, search, pipeline

    def discover(self, weekly_limit: int | None, *, wait: bool, answered: bool, until: float) -> Discovery:
        """This week's candidates, or every open one when there is no limit."""
        if wait:
            topics, engine, pending = self._pipeline.topics(until)
        else:
            (topics, pending), engine = self._pipeline.ready_topics(), self._pipeline.readers().name
        if weekly_limit is None:
            candidates = Ranking(self._store.feedback).open_candidates(topics)
        else:
            week = weekly.this_week(self._store, topics, weekly_limit, top_up=not pending)
            denied = Denials(self._store.feedback).within()
            # One that was answered here stays in sight for its undo. One denied elsewhere just goes.
            candidates = [
                each
                for each in week
                if not denied(each.earlier, each.later, by_hand=each.reader == "user")
                or (answered and (each.reaction or each.verdict))
            ]
            if pending:
                candidates += weekly.best_so_far(self._store.feedback, topics, candidates, weekly_limit)
        why_empty = None if candidates else self._why_empty(topics, engine, pending)
        return Discovery(tuple(candidates), engine, why_empty, pending)

    def react(self, candidate_id: str, reaction: Reaction | None) -> None:
        topics, feedback = self._pipeline.ready_topics()[0], self._store.feedback.today()
        subject = self._subject(candidate_id, topics)
        if not (subject.claim == "change" and subject.earlier and subject.later):
            raise BadInput(
                tr(
                    "That answer traces no change, so give it a verdict instead.",
                    "这条回答没有指出变化，请改用 verdict。",
                )
            )
        same = _same_reading(subject, self._store)
        with self._store.db.transaction():
            replaced = [old for old in feedback.reactions() if same(old)]
            if not (reaction or replaced):
                replaced = _inherited(Ends(subject.earlier, subject.later), subject.topic, topics, feedback.reactions())
            for old in replaced:
                feedback.drop_reaction(old.candidate_id)
            if reaction:
                feedback.react(subject.id, reaction, subject.earlier, subject.later)

    def add_verdict(self, subject_id: str, kind: VerdictKind, note: str | None, now: str | None) -> Verdict:
        topics, feedback = self._pipeline.ready_topics()[0], self._store.feedback.today()
        subject = self._subject(subject_id, topics)
        same = _same_reading(subject, self._store)
        if not now and kind in CONFIRMING:  # Changing "yes" to "partly" does not unsay it.
            now = next((old.now for old in feedback.verdicts() if old.subject_id == subject.id), None)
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
            now,
        )
        contradicted = "false" if kind in CONFIRMING else "true" if kind in DENYING else None
        with self._store.db.transaction():
            for old in feedback.verdicts():
                if old.subject_id == subject.id or (same(old) and self._are_candidates(old.subject_id, subject.id)):
                    feedback.retract_verdict(old.id)
            for reacted in feedback.reactions():
                if reacted.reaction == contradicted and same(reacted):
                    feedback.drop_reaction(reacted.candidate_id)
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

    def restore_verdict(self, verdict_id: str) -> Verdict:
        """Under a new id, since an export that holds the retraction would otherwise take it back again."""
        feedback = self._store.feedback
        with self._store.db.transaction():
            if not (old := feedback.retracted_verdict(verdict_id.strip().capitalize())):
                raise NotFound(tr(f"No verdict {verdict_id} was taken back.", f"没有被撤回的判定 {verdict_id}。"))
            for newer in (each for each in feedback.verdicts() if each.subject_id == old.subject_id):
                feedback.retract_verdict(newer.id)
            feedback.add_verdict(restored := replace(old, id=new_id("V")))
        return restored

    def known_topic(self, name: str) -> JudgedTopic | None:
        return next(
            (topic for topic in self._pipeline.ready_topics()[0] if topic.name.casefold() == name.casefold()), None
        )

    def timeline(self, subject: str) -> Timeline:
        known = self.known_topic(subject)
        trace = self._pipeline.trace(known.name if known else subject)
        context = Context(self._store, self._search, trace.engine)
        change = Ranking(self._store.feedback).standing(trace.topic)
        return timeline.timeline(trace.topic, change, trace.record.closest(), context)

    def summaries(self, wait: bool) -> list[TopicSummary]:
        """Topics with a change first, then by how often they were written about."""
        topics = self._pipeline.topics().topics if wait else self._pipeline.ready_topics()[0]
        ranking, last_written = Ranking(self._store.feedback), self._store.passages.latest_date()
        summaries = [timeline.summary(topic, ranking.standing(topic), last_written) for topic in topics]
        return sorted(summaries, key=lambda topic: (topic.muted, not topic.turning_date, -len(topic.dates), topic.name))

    def edit_topics(self, action: TopicAction, names: Sequence[str], new_name: str | None = None) -> None:
        chosen = self._editable(action, names, new_name)
        anchors = [list(topic.entries) for topic in chosen]
        self._store.feedback.edit_topic(TopicEdit(new_id("T"), action, new_name or chosen[0].name, anchors))

    def preview_merge(self, names: Sequence[str], new_name: str | None) -> list[str]:
        from memory_garden.discovery.feedback.merging import effects

        chosen = self._editable("merge", names, new_name)
        return list(effects(self._store.feedback.today(), chosen, new_name or chosen[0].name))

    def undo_merges(self, name: str) -> None:
        holders = Holders(topic.entries for topic in self._named([name]))
        merges = [edit for edit in self._store.feedback.today().topic_edits() if edit.action == "merge"]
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

    def _are_candidates(self, *ids: str) -> bool:
        """Each answer keeps a verdict of its own, whatever it quotes."""
        return not any(map(self._store.conversations.answer, ids))

    def _editable(self, action: TopicAction, names: Sequence[str], new_name: str | None) -> list[JudgedTopic]:
        chosen = self._named(names)
        if action == "merge" and len({topic.name for topic in chosen}) < 2:
            raise BadInput(tr("Name at least two topics to merge.", "请至少给出两个要合并的话题。"))
        others = {t.name.casefold() for t in self._pipeline.ready_topics()[0]} - {t.name.casefold() for t in chosen}
        if new_name and new_name.casefold() in others:
            raise BadInput(
                tr(
                    f"Another topic is called {new_name!r}. Choose a different name, or merge the two.",
                    f"已有名为 {new_name!r} 的话题。请换一个名称，或把两者合并。",
                )
            )
        return chosen

    def _named(self, names: Sequence[str]) -> list[JudgedTopic]:
        topics = {topic.name.casefold(): topic for topic in self._pipeline.ready_topics()[0]}
        if unknown := [name for name in names if name.casefold() not in topics]:
            raise NotFound(
                tr(
                    f"There is no topic {unknown[0]!r}. `topics` lists them.",
                    f"没有名为 {unknown[0]!r} 的话题，可用 `topics` 查看。",
                )
            )
        return [topics[name.casefold()] for name in names]

    def _subject(self, subject_id: str, topics: Sequence[JudgedTopic]) -> _Subject:
        wanted, feedback = subject_id.strip().capitalize(), self._store.feedback
        if answer := self._store.conversations.answer(wanted):
            if not answer.offers_verdict:
                raise BadInput(
                    tr("That answer draws no conclusion, so it takes no verdict.", "这条回答没有下结论，不需要判定。")
                )
            claim: Claim = "no_change" if answer.answer_type == "no_change" else "change"
            return _Subject(wanted, answer.topic, answer.earlier, answer.later, claim)
        known = [
            *(_Subject(f.id, t.name, f.earlier, f.later) for t in topics for f in t.changes),
            *(_Subject(s.candidate_id, s.topic, s.earlier, s.later) for s in feedback.showings()),
            # What was answered can still be changed, though no engine finds it any more.
            *(_Subject(v.subject_id, v.topic, v.earlier, v.later, v.claim) for v in feedback.verdicts()),
            *(_Subject(r.candidate_id, "", r.earlier, r.later) for r in feedback.reactions()),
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
        if any(topic.changes for topic in topics):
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


def _same_reading(subject: _Subject, store: Store) -> Callable[[Reacted | Verdict], bool]:
    """A test of whether something was said of this very change. Ids will not do, since an edit gives it a new one."""

    def same(said: Evidence | None, end: Evidence | None) -> bool:
        today = end and store.quotes.today(end)
        return bool(said and today and said.quote == today.quote and same_words(said, today))

    return lambda said: (
        subject.claim == "change" and same(said.earlier, subject.earlier) and same(said.later, subject.later)
    )


def _inherited(change: Ends, name: str, topics: Sequence[JudgedTopic], reactions: Sequence[Reacted]) -> list[Reacted]:
    """The reaction that a candidate shows although it was given to other quotes of its topic, if there is one."""
    topic = Holders(each.quotes for each in topics if each.name == name)
    written = change.later.date or ""
    in_topic = [r for r in reactions if written <= r.created_at[:10] and topic.of(r.earlier) and topic.of(r.later)]
    return [reacted for reacted in in_topic if same_turn(change, reacted)][-1:]
