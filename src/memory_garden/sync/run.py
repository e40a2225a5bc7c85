"""A sync from start to end. Its writing is one transaction, so a kill at any moment leaves the last good state."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memory_garden.records import Skipped, SyncReport
from memory_garden.store import GIT_HEAD, LANGUAGE, READER, Store
from memory_garden.support import language
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.sync.plan import Plan, make_plan
from memory_garden.vault import DamagedHistory, Vault

if TYPE_CHECKING:
    from memory_garden.privacy.excluded import ExcludedFolders
    from memory_garden.privacy.folders import PrivateFolders
    from memory_garden.vault.git.history import GitHistory


def sync(
    store: Store,
    vault: Vault,
    folders: PrivateFolders,
    excluded: ExcludedFolders,
    reporter: Reporter,
    *,
    history: bool,
    accept_loss: bool = False,
    rehash: bool = False,
) -> SyncReport:
    def run(git: GitHistory | None) -> SyncReport:
        reader, head = f"{vault.version} history={history} git={git is not None}", git.head if git else ""
        standing = folders.standing()  # Before the scan, so that no rename falls between the two unseen.
        scan, seen = excluded.hold_back(vault.scan()), store.db.version()
        plan = make_plan(store, scan, reader, head, rehash)
        if plan.idle and plan.unreadable == store.private_words.unreadable():
            folders.watch(standing)
            return SyncReport(0, 0, 0, 0, plan.unchanged, _skipped(plan))

        from memory_garden.privacy.marks import Marks
        from memory_garden.sync.relink import relink
        from memory_garden.sync.update import Update

        with store.db.transaction():
            if store.db.version() != seen:  # Another process has written since, and may have done this very work.
                plan = make_plan(store, excluded.hold_back(vault.scan()), reader, head, rehash)
            marks, update = Marks(store, folders, reporter), Update(store, vault, git, plan, reporter, history)
            counts = update.apply(accept_loss)
            marks.settle(update.rewritten, plan.unreadable)
            folders.watch(standing)
            relink(store)
            store.set_fact(READER, reader)
            store.set_fact(GIT_HEAD, head)
            store.set_fact(LANGUAGE, language.current())
        added, changed, moved, removed = (counts[name] for name in ("added", "changed", "moved", "removed"))
        return SyncReport(added, changed, moved, removed, plan.unchanged + counts["unchanged"], _skipped(plan))

    git = vault.history() if history else None
    try:
        # Said at the first sync, and when a history that dated the notes is lost.
        if history and not git and store.fact(GIT_HEAD) != "" and vault.in_repository:
            raise DamagedHistory
        return run(git)
    except DamagedHistory as error:
        reporter.notice(f"{error} " + tr("Going on without dates from git.", "本次不使用 git 中的日期。"))
        return run(None)


def _skipped(plan: Plan) -> tuple[Skipped, ...]:
    rejected = [Skipped(rejection.path, rejection.reason) for rejection in plan.rejections]
    return tuple(sorted(plan.skipped + rejected, key=lambda entry: entry.path))
