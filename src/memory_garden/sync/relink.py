"""Imported quotes name passages of another home. Their ids open nothing until the passage is found in this one."""

from memory_garden.store import Store

AWAITING_LINKS = "imported quotes"  # A fact, set by an import.
UNLINKED = "X"  # Put before an id, so that it names no passage.


def relink(store: Store) -> None:
    if not store.fact(AWAITING_LINKS):
        return
    from memory_garden.store.user_data import quotes_in, read_user_data, rename_quotes, write_user_data

    with store.db.transaction():
        user_data, replaced = read_user_data(store.db), [old for old, _ in store.passages.replacements()]
        for row in (row for rows in user_data.values() for row in rows):
            new_ids = {}
            for quote in (quote for quote in quotes_in(row) if quote["id"].startswith(UNLINKED)):
                passages = replaced if quote.get("revision") else store.passages.of_note(quote["note_id"])
                holders = [p for p in passages if p.note_id == quote["note_id"] and quote["quote"] in p.text]
                if holders:
                    new_ids[quote["id"]] = min(holders, key=lambda p: abs(p.line - quote["line"])).evidence().id
            rename_quotes(row, new_ids)
        write_user_data(store.db, user_data)
        store.set_fact(AWAITING_LINKS, "")
