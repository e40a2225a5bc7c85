"""How the vault was read: what cannot be an end of a change, and what was not read at all."""

from memory_garden.records import Share, Survey
from memory_garden.store import Store
from memory_garden.vault import Vault
from memory_garden.vault.other_formats import unread_files

_LARGEST_NAMED = 3


def survey(store: Store, vault: Vault) -> Survey:
    sizes = store.notes.sizes_by_kind()
    total = sum(size for _, _, size in sizes)

    def share(wanted: str) -> Share:
        notes = [(path, size) for kind, path, size in sizes if kind == wanted]
        largest = tuple(path for path, _ in notes[:_LARGEST_NAMED])
        return Share(round(sum(size for _, size in notes) / (total or 1), 4), len(notes), largest)

    return Survey(share("own"), share("undated"), share("quoted"), share("ai"), unread_files(vault.scan().others))
