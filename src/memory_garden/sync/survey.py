"""How the vault was read: what cannot be an end of a change, and what was not read at all."""

from memory_garden.records import Share, Survey
from memory_garden.store import Store
from memory_garden.vault import Vault
from memory_garden.vault.other_formats import unread_files

_LARGEST_NAMED = 3


def survey(store: Store, vault: Vault) -> Survey:
    notes = store.notes.sizes_by_kind()
    total = sum(sum(sizes) for _, *sizes in notes)

    def share(kind: int) -> Share:
        holders = sorted((-sizes[kind], path) for path, *sizes in notes if sizes[kind])
        largest = tuple(path for _, path in holders[:_LARGEST_NAMED])
        return Share(round(sum(sizes[kind] for _, *sizes in notes) / (total or 1), 4), len(holders), largest)

    own, undated, quoted, ai = map(share, range(4))
    return Survey(own, undated, quoted, ai, unread_files(vault.scan().others))
