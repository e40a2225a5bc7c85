"""A sync from start to end. Its writing is one transaction, so a kill at any moment leaves the last good state."""

from __future__ import annotations

from memory_garden.records import Skipped, SyncReport
from memory_garden.reporting import Reporter
from memory_garden.store import GIT_HEAD, READER, Store
from memory_garden.sync.plan import Plan, make_plan
from memory_garden.vault import Vault
from memory_garden.vault.history import GitHistory


def sync(
    store: Store, vault: Vault, reporter: Reporter, *, history: bool, accept_loss: bool = False, rehash: bool = False
) -> SyncReport:
    git = GitHistory.open(vault.root) if history else None
    reader, head = f"{vault.version} history={history} git={git is not None}", git.head if git else ""
    scan = vault.scan()
    plan = make_plan(store, scan, reader, head, rehash)
    if plan.idle:
        return SyncReport(0, 0, 0, 0, plan.unchanged, _skipped(plan))

    from memory_garden.sync.update import Update

    with store.db.transaction():
        # Planned again under the lock: another process may have just done this work.
        plan = make_plan(store, vault.scan(), reader, head, rehash)
        counts = Update(store, vault, git, plan, reporter, history).apply(accept_loss)
        store.set_fact(READER, reader)
        store.set_fact(GIT_HEAD, head)
    unchanged = plan.unchanged + counts["unchanged"]
    return SyncReport(counts["added"], counts["changed"], counts["moved"], counts["removed"], unchanged, _skipped(plan))


def _skipped(plan: Plan) -> tuple[Skipped, ...]:
    rejected = [Skipped(rejection.path, rejection.reason) for rejection in plan.rejections]
    return tuple(sorted(plan.skipped + rejected, key=lambda entry: entry.path))
