"""Imported quotes name passages of another home. Their ids open nothing until the passage is found in this one."""

from memory_garden.store import Store

AWAITING_LINKS = "imported quotes"  # A fact, set by an import.
UNLINKED = "X"  # Put before an id, so that it names no passage.


def relink(store: Store) -> None:
    if not store.fact(AWAITING_LINKS):
        return
    from memory_garden.store.belongings import quotes_in, read_belongings, rename_quotes, write_belongings

    with store.db.transaction():
        belongings, replaced = read_belongings(store.db), [old for old, _ in store.passages.replacements()]
        for row in (row for rows in belongings.values() for row in rows):
            new_ids = {}
            for quote in (quote for quote in quotes_in(row) if quote["id"].startswith(UNLINKED)):
                passages = replaced if quote.get("revision") else store.passages.of_note(quote["note_id"])
                holders = [p for p in passages if p.note_id == quote["note_id"] and quote["quote"] in p.text]
                if holders:
                    new_ids[quote["id"]] = min(holders, key=lambda p: abs(p.line - quote["line"])).evidence().id
            rename_quotes(row, new_ids)
        write_belongings(store.db, belongings)
        store.set_fact(AWAITING_LINKS, "")
