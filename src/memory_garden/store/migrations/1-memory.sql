-- Derived memory. The card files are the truth: all but the tokens is an index of them, and can be rebuilt.

CREATE TABLE card_files (
    number INTEGER PRIMARY KEY,
    file TEXT NOT NULL UNIQUE,
    stamp TEXT NOT NULL, -- Size and time of the file when it was read.
    problem TEXT, -- Why the file is no card; the columns below are then null.
    id TEXT UNIQUE COLLATE NOCASE,
    layer TEXT,
    status TEXT,
    wording TEXT, -- Equal for cards that say the same thing.
    identity INTEGER,
    verdict TEXT,
    quotes INTEGER, -- Whether it quotes the vault.
    card TEXT -- The whole card, as JSON.
);
CREATE INDEX cards_by_wording ON card_files (wording);
CREATE INDEX cards_by_status ON card_files (status, layer);
CREATE INDEX cards_of_identity ON card_files (identity) WHERE identity;
CREATE INDEX cards_by_verdict ON card_files (verdict) WHERE verdict IS NOT NULL;
CREATE INDEX cards_with_quotes ON card_files (quotes) WHERE quotes;
CREATE INDEX card_problems ON card_files (problem) WHERE problem IS NOT NULL;

CREATE VIRTUAL TABLE card_words USING fts5 (words, tokenize = 'porter unicode61');

CREATE TABLE card_links (
    source TEXT NOT NULL COLLATE NOCASE,
    target TEXT NOT NULL COLLATE NOCASE,
    type TEXT NOT NULL,
    PRIMARY KEY (source, target, type)
);
CREATE INDEX card_links_by_target ON card_links (target);

CREATE TABLE card_vectors (number INTEGER PRIMARY KEY, space TEXT NOT NULL, vector BLOB NOT NULL);

CREATE TABLE memory_tokens (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    role TEXT NOT NULL,
    hash TEXT NOT NULL UNIQUE,
    created_at TEXT NOT NULL,
    revoked_at TEXT
);

-- How many prompts a host's conversation has had, for the periodic reminder.
CREATE TABLE hook_turns (conversation TEXT PRIMARY KEY, turns INTEGER NOT NULL);
