"""`Garden`, the one public object. It checks arguments and hands the work to the services."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memory_garden.errors import BadInput, GardenError
from memory_garden.records import (
    Answer,
    Authorship,
    Candidate,
    Check,
    Consent,
    Conversation,
    Discovery,
    Extraction,
    Found,
    GivenReaction,
    ModelStatus,
    Note,
    Provider,
    Purge,
    Purpose,
    Reaction,
    Revisit,
    RevisitAnswer,
    SearchMode,
    Sent,
    Source,
    Status,
    Survey,
    SyncReport,
    Timeline,
    TopicSummary,
    Transfer,
    Verdict,
    VerdictKind,
    Verification,
    Week,
    Weekday,
)
from memory_garden.search.ranking import any_close
from memory_garden.services import Services, check_apart
from memory_garden.settings import Settings, sources
from memory_garden.store import READER
from memory_garden.store.passages import Scope
from memory_garden.support.arguments import check_choice, checked_period, checked_text
from memory_garden.support.language import speaking, speaks_its_language, tr
from memory_garden.support.paths import obsidian_link, typed_path
from memory_garden.support.reporting import Reporter
from memory_garden.support.resources import DEMO_VAULT

if TYPE_CHECKING:
    from memory_garden.agent.toolbox import Toolbox
    from memory_garden.discovery.host_reading import HostReading
    from memory_garden.memory import Memory


@speaks_its_language
class Garden:
    """One vault's garden, kept in `home`. Keyword arguments override settings: `Garden(engine="rules")`.

    Making one reads the settings and nothing else. It may be shared between threads.
    """

    def __init__(
        self,
        home: Path | str | None = None,
        *,
        env_file: Path | str | None = None,
        reporter: Reporter | None = None,
        **settings: Any,
    ) -> None:
        self._env_file, self._flags = env_file, settings
        with speaking(str(settings.get("language"))):
            self._built = self._build(sources.load(home, env_file, **settings), reporter or Reporter())
        self._settings_seen = sources.stamp(self._built.settings.home, env_file)
        self._configuring = threading.RLock()

    def __enter__(self) -> Garden:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the database file. The garden opens it again if it is used again."""
        self._built.close()

    # Settings

    @property
    def settings(self) -> Settings:
        return self._services.settings

    @property
    def language(self) -> str:
        """Of this garden's messages: `en`, `zh` or `auto`. While the settings cannot be read, the last that could."""
        with suppress(GardenError):
            return self.settings.language
        return self._built.settings.language

    @property
    def reporter(self) -> Reporter:
        return self._services.reporter

    @property
    def vault(self) -> Path | None:
        return self._services.root_if_set

    def configure(self, changes: Mapping[str, Any]) -> None:
        """Save settings in the home and use them at once. An empty value restores the default."""
        for vault in filter(None, (self.vault, changes.get("vault_path"))):
            check_apart(self.settings.home, typed_path(vault))
        with self._configuring:
            before = self._built.settings
            sources.save(before, changes)
            self._reload()
            if dropped := set(before.private_folders) - set(self.settings.private_folders):
                self._built.private_folders().forget(dropped)

    # The vault

    def init(self, vault: Path | str | None = None, *, vectors: bool = True, accept_loss: bool = False) -> SyncReport:
        """Read a vault, and remember where it is. Given a vault's new place, everything is kept."""
        root = typed_path(vault) if vault else self._services.root
        if self.settings.public_demo_mode and root != DEMO_VAULT.resolve():
            raise BadInput(
                tr(
                    "Demo mode reads only the demo vault. Unset MG_PUBLIC_DEMO_MODE.",
                    "演示模式只读取演示仓库，请取消 MG_PUBLIC_DEMO_MODE。",
                )
            )
        moved = self._build(replace(self.settings, vault_path=root) if vault else self.settings, self.reporter)
        if accept_loss:
            moved.accept_lost_database()
        report = moved.sync(vectors=False, accept_loss=accept_loss)
        moved.close()
        self.configure({"vault_path": root})
        if self.vault != root:
            self.reporter.notice(
                tr(
                    f"MG_VAULT_PATH still points at {self.vault}; unset it.",
                    f"MG_VAULT_PATH 仍指向 {self.vault}，请取消它。",
                )
            )
            self._built = moved
        if vectors:
            self._services.index_vectors()
        return report

    def sync(self, *, vectors: bool = True, accept_loss: bool = False) -> SyncReport:
        """Bring the garden level with the vault. `accept_loss` confirms that most notes are really gone."""
        return self._services.sync(vectors=vectors, accept_loss=accept_loss)

    def watch(
        self, *, vectors: bool = True, accept_loss: bool = False, stop: threading.Event | None = None
    ) -> Iterator[SyncReport]:
        """Sync now and after every edit, until `stop` is set. Yields the first report, and each that changed something."""
        from memory_garden.sync.watch import edits

        yield self.sync(vectors=vectors, accept_loss=accept_loss)
        for _ in edits(self._services.root, stop):
            try:
                report = self.sync(vectors=vectors)
            except GardenError as error:
                self.reporter.notice(str(error))
                continue
            if report.added or report.changed or report.moved or report.removed:
                yield report

    def status(self) -> Status:
        store, readers = self._synced_once().store, self._services.engines.readers()
        notes, undated, private = store.notes.counts()
        snapshots = store.derived.count_views(readers.extractors)
        return Status(str(self.vault), notes, store.passages.count(), snapshots, undated, private, readers.name)

    def survey(self) -> Survey:
        """How much of the text is undated, quoted or an AI's, and which files are not Markdown."""
        from memory_garden.sync.survey import survey

        return survey(self._synced_once().store, self._services.vault())

    def verify_vault(self) -> Verification:
        from memory_garden.sync.verify import verify

        vault = self._services.vault()
        return verify(self._services.store, vault, lambda: self._services.sync(vectors=False, rehash=True))

    def inspect(self, path: str) -> Note:
        return self._synced_once().lookup().note(path)

    def source(self, evidence_id: str) -> Source:
        return self._synced_once().lookup().source(evidence_id)

    def link(self, path: str) -> str:
        """The `obsidian://` address of a note."""
        return obsidian_link(self._services.root, path)

    def correct(
        self,
        target: str,
        *,
        date: str | None = None,
        authorship: Authorship | None = None,
        private: bool | None = None,
        clear: bool = False,
    ) -> Note:
        """Overrule how a note (by path) or a passage (by id) is read. An empty `date` means undated."""
        path = self._synced_once().lookup().correct(target, date, authorship, private, clear)
        self.sync(vectors=False)
        return self.inspect(path)

    def share_folder(self, folder: str) -> bool:
        """Open a folder that stayed private after it was renamed or left the settings. False if it is not one."""
        if forgotten := self._synced_once().private_folders().forget([folder]):
            self.sync(vectors=False)
        return forgotten

    def remove_correction(self, path: str, quote: str, field: str) -> None:
        """Take back one of a source's `corrections`, and leave the others."""
        self._synced_once().lookup().remove_correction(path, quote, field)
        self.sync(vectors=False)

    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        mode: SearchMode = "hybrid",
        since: str | None = None,
        until: str | None = None,
    ) -> Found:
        check_choice(mode, SearchMode)
        if limit < 1:
            raise BadInput(tr("The limit must be at least 1.", "limit 至少为 1。"))
        found = self._synced_once().find(checked_text(query), limit, Scope(*checked_period(since, until)), mode)
        return Found((match.passage.evidence() for match in found), close=any_close(found))

    # Discovery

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

    def react(self, candidate_id: str, reaction: Reaction | None) -> None:
        """`None` takes a reaction back."""
        if reaction is not None:
            check_choice(reaction, Reaction)
        self._synced_once().review.react(candidate_id, reaction)

    def add_verdict(
        self, subject_id: str, kind: VerdictKind, note: str | None = None, *, now: str | None = None
    ) -> Verdict:
        """Judge a candidate or an answer, in place of an earlier verdict on it. `now` is what the user thinks now."""
        check_choice(kind, VerdictKind)
        note, now = (checked_text(text) if text else None for text in (note, now))
        verdict = self._synced_once().review.add_verdict(subject_id, kind, note, now)
        self.memory.follow_verdicts()
        return verdict

    def retract_verdict(self, verdict_id: str) -> Verdict:
        verdict = self._synced_once().review.retract_verdict(verdict_id)
        self.memory.follow_verdicts()
        return verdict

    def restore_verdict(self, verdict_id: str) -> Verdict:
        """Undo `retract_verdict`. The verdict comes back whole, under a new id."""
        verdict = self._synced_once().review.restore_verdict(verdict_id)
        self.memory.follow_verdicts()
        return verdict

    def reactions(self) -> list[GivenReaction]:
        """Newest first."""
        from memory_garden.discovery.feedback.said import reactions

        services = self._synced_once()
        return reactions(services.store, services.pipeline.ready_topics()[0])

    def pair(
        self,
        earlier: str,
        later: str,
        topic: str | None = None,
        *,
        earlier_quote: str | None = None,
        later_quote: str | None = None,
    ) -> Candidate:
        """Put two passages forward as a change, by their ids. A quote narrows its passage to those exact words."""
        from memory_garden.discovery.feedback.pairs import by_hand, chosen_end

        self.sync(vectors=False)
        store = self._services.store
        ends = chosen_end(store, earlier, earlier_quote), chosen_end(store, later, later_quote)
        return by_hand(store, self._services.pipeline, *ends, checked_text(topic) if topic else None)

    def unpair(self, candidate_id: str) -> None:
        """Take back a pair of your own. A verdict on it stays."""
        from memory_garden.discovery.feedback.pairs import withdraw

        withdraw(self._synced_once().store, candidate_id)

    def revisit(self, revisit_id: str, answer: RevisitAnswer | None, now: str | None = None) -> Revisit:
        """Say whether an old view still holds, and perhaps what you think now. `None` takes the answer back."""
        if answer is not None:
            check_choice(answer, RevisitAnswer)
        return self._synced_once().revisits.answer(revisit_id, answer, checked_text(now) if now else None)

    def revisits(self) -> list[Revisit]:
        """Every old view that was put to the user, in that order."""
        return self._synced_once().revisits.all()

    def verdicts(self) -> list[Verdict]:
        """Those that stand, newest first."""
        return self._services.review.verdicts()

    def weeks(self) -> list[Week]:
        from memory_garden.discovery.weekly import reception

        return reception(self._services.store.feedback)

    def timeline(self, topic: str, *, wait: bool = True) -> Timeline:
        """A topic by its name, or any subject in your own words. Without `wait` it gives what is ready."""
        topic = checked_text(topic)
        if wait:
            self.sync(vectors=False)
            if self._services.review.known_topic(topic):
                self.topics()  # A named topic is read from the last analysis, which may predate an edit or a merge.
        from memory_garden.discovery.feedback.said import with_what_was_said

        found = self._synced_once().review.timeline(topic)
        return with_what_was_said(found, self.revisits(), self._services.store.feedback.today().verdicts())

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

    # Reports. None holds anything private.

    def digest(self, *, wait: bool = True) -> str:
        """This week as Markdown for Obsidian."""
        from memory_garden.discovery.reports.digest import digest

        week = self.discover(wait=wait, answered=True)
        return digest(week, self.verdicts(), self._services.sharing(), self.link)

    def reminder(self, day: Weekday = "sunday", at: str = "18:00") -> str:
        """A weekly appointment, as the text of a calendar file."""
        from memory_garden.discovery.reports.reminder import calendar_file

        check_choice(day, Weekday)
        return calendar_file(day, at)

    def years(self) -> list[int]:
        """Those in which something was written or answered, the latest first."""
        from memory_garden.discovery.reports.year import years

        return years(self._synced_once().store)

    def year(self, number: int, *, wait: bool = True) -> str:
        """One self-contained HTML page: what changed in that year, what held and what fell silent."""
        from memory_garden.discovery.reports.year import YearReview
        from memory_garden.discovery.reports.year_page import year_page

        self.topics(wait=wait)
        services = self._services
        review = YearReview(number, services.store, services.sharing(), services.engines.offline_engine())
        return year_page(review.gathered(services.store.feedback.today().verdicts()[::-1], self.revisits()))

    def save_report(self, text: str, file: Path | str) -> Path:
        """Write a digest, reminder or year to a file, which may not lie in the vault."""
        from memory_garden.discovery.reports.saving import save

        save(text, path := typed_path(file), self.vault, self.settings.home)
        return path

    # Asking

    def ask(self, question: str, *, conversation: str | None = None, use_verdicts: bool = True) -> Answer:
        """Answer from the notes. Pass an answer's `conversation` to go on from it.

        `use_verdicts=False` answers as if the user had never confirmed or denied anything, to measure what that adds.
        """
        question = checked_text(question)
        return self._up_to_date("ask", vectors=True).agent(use_verdicts).ask(question, conversation)

    def conversations(self) -> list[Conversation]:
        return self._services.store.conversations.recent()

    def turns(self, conversation: str) -> list[Answer]:
        """With each quote as it stands today."""
        from memory_garden.sync.citations import as_it_stands

        store = self._services.store
        return [as_it_stands(store, answer) for answer in store.conversations.turns(conversation)]

    def tools(self, client: str) -> Toolbox:
        """The eight read-only tools for an outside host: private notes are hidden, and each result is logged."""
        return self._synced_once().toolbox(client)

    def prepare_demo(self) -> None:
        """Read the demo vault, and add the changes that ship with it. They show what a strong reader finds."""
        if not self.settings.public_demo_mode:
            raise BadInput(tr("Only a garden in demo mode holds the demo.", "只有演示模式的花园才能载入演示。"))
        from memory_garden.discovery.reading.prepared import add_prepared_opinions

        self.init(DEMO_VAULT, vectors=False)
        add_prepared_opinions(self._services.store)

    def reading(self, client: str) -> HostReading:
        """Reading tasks for an outside host, and the place for its answers."""
        from memory_garden.discovery.host_reading import HostReading

        services = self._synced_once()
        return HostReading(services.store, services.pipeline, services.gate, client)

    @property
    def memory(self) -> Memory:
        """The derived memory: cards that the user and their agents may write."""
        with speaking(self.language):
            return self._services.memory

    # Upkeep

    def export(self, folder: Path | str | None = None) -> Transfer:
        """Write all that cannot be rebuilt from the vault, in readable form; by default to a dated folder in the home."""
        from memory_garden.upkeep.exporting import export

        services, place = self._services, typed_path(folder) if folder else None
        return export(lambda: services.store, services.settings, services.root_if_set, services.reporter, place)

    def import_(self, folder: Path | str) -> Transfer:
        """Merge an export into this garden. Doing it twice adds nothing."""
        from memory_garden.upkeep.importing import import_, read_export

        services, export = self._services, read_export(typed_path(folder))
        services.accept_lost_database()
        return import_(export, lambda: self._services, self.configure)

    def purge(self, path: str, *, erase: bool = False) -> Purge:
        """List what is stored of a note. With `erase`, erase it all for good and stop reading the note."""
        from memory_garden.upkeep.purging import known_path, purge

        services = self._services
        path = known_path(services.store, services.root_if_set, services.sync_if_possible, path)
        return purge(services.store, services.memory, services.root_if_set, services.reporter, path, erase)

    def unpurge(self, path: str) -> None:
        """Let a purged note be read again. What was erased stays erased."""
        from memory_garden.upkeep.purging import unpurge

        unpurge(self._services.store, self.vault, path)

    def doctor(self) -> list[Check]:
        from memory_garden.upkeep.doctor import examine

        return examine(self._services)

    # Privacy and models

    def consents(self) -> list[Consent]:
        return self._services.store.outbound.consents()

    def describe_consent(self, purpose: Purpose) -> str:
        """What `grant_consent` would allow: the host, the passages and the tokens."""
        check_choice(purpose, Purpose)
        return self._services.gate.describe(purpose)

    def grant_consent(self, purpose: Purpose) -> None:
        check_choice(purpose, Purpose)
        self._services.gate.grant(purpose)

    def withdraw_consent(self, purpose: Purpose | None = None) -> None:
        self._services.store.outbound.withdraw(purpose)

    def sent(self) -> list[Sent]:
        return self._services.store.outbound.sent()

    def providers(self) -> list[Provider]:
        from memory_garden.models.providers import PROVIDERS

        return list(PROVIDERS)

    def connect(self, provider: str, model: str | None = None, key: str | None = None) -> None:
        """Save a provider, or an endpoint's address, in place of the last one and its models. Nothing is contacted."""
        from memory_garden.upkeep.connection import settings_for

        self.configure(settings_for(self.settings, provider, model, key))

    def endpoint_models(self) -> list[str]:
        """Ask the endpoint which models it offers."""
        from memory_garden.upkeep.connection import offered_models

        return offered_models(self.settings, self._services.gate)

    def test_endpoint(self) -> Check:
        """Send the chat model a greeting, with none of the user's text. A failed check names the cause."""
        from memory_garden.upkeep.connection import try_endpoint

        return try_endpoint(self.settings, self._services.gate, "test")

    def models(self, *, download: bool = False) -> ModelStatus:
        from memory_garden.models.libraries import why_unavailable

        models = self._services.engines.models
        if download and not models.ready():
            models.fetch()
        return ModelStatus(
            models.ready(), models.download_megabytes, str(self._services.engines.models_folder), why_unavailable()
        )

    @property
    def _services(self) -> Services:
        """By today's settings: a running server must not undo a private folder that was set after it started."""
        if sources.stamp(self._built.settings.home, self._env_file) != self._settings_seen:
            self._reload()
        return self._built

    def _build(self, settings: Settings, reporter: Reporter) -> Services:
        return Services(settings, reporter, lambda: self._services)

    def _reload(self) -> None:
        with self._configuring:
            home, seen = self._built.settings.home, sources.stamp(self._built.settings.home, self._env_file)
            self._built.close()
            self._built = self._build(sources.load(home, self._env_file, **self._flags), self._built.reporter)
            self._settings_seen = seen

    def _synced_once(self) -> Services:
        """The services, once the vault has been read at least once: a vault named only by a setting has not."""
        if not (self.vault and self._services.store.fact(READER)):
            self._services.sync(vectors=False)
        return self._services

    def _up_to_date(self, purpose: Purpose, vectors: bool = False) -> Services:
        self._services.sync(vectors=vectors)
        self._services.engines.prepare(purpose)
        return self._services
