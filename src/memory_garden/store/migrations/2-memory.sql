-- What cards are looked up by, apart from their words: see memory/cards/keys.py.
CREATE TABLE card_keys (
    key TEXT NOT NULL,
    recorded_at TEXT NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (key, recorded_at, number)
) WITHOUT ROWID;
CREATE INDEX card_keys_by_card ON card_keys (number);

-- The card files are read again, which gives them their keys.
DELETE FROM card_words;
DELETE FROM card_vectors;
DELETE FROM card_links;
DELETE FROM card_files;
DROP INDEX cards_with_quotes;

-- A conversation's last turns, which expire. A turn that may not be kept has no text.
CREATE TABLE recent_turns (
    number INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL,
    speaker TEXT NOT NULL,
    text TEXT,
    at TEXT NOT NULL
);

-- The logs that hooks have named, in which an agent's quotes are looked up.
CREATE TABLE host_logs (path TEXT PRIMARY KEY);
