-- The vault as last read. Only `notes` and `revisions` cannot be rebuilt from it.

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE notes (
    id TEXT PRIMARY KEY,
    path TEXT NOT NULL,
    live INTEGER NOT NULL DEFAULT 1, -- 0 once the file is gone; the row stays so that the note can return.
    size INTEGER NOT NULL DEFAULT -1,
    mtime_ns INTEGER NOT NULL DEFAULT -1,
    digest TEXT NOT NULL DEFAULT '',
    in_git INTEGER NOT NULL DEFAULT 0, -- Its text is committed, so further commits cannot change its dates.
    private INTEGER NOT NULL DEFAULT 0,
    recorded_at TEXT,
    date_source TEXT,
    event_time TEXT,
    details TEXT NOT NULL DEFAULT '{}' -- JSON: tags, aliases, links, warnings.
);
CREATE INDEX notes_by_path ON notes (path);

CREATE TABLE revisions (
    note_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    path TEXT NOT NULL,
    seen_at TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (note_id, number)
);

CREATE TABLE passages (
    id INTEGER PRIMARY KEY, -- Never reused, and kept while the text stays the same.
    note_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    line INTEGER NOT NULL,
    digest TEXT NOT NULL,
    date TEXT,
    date_source TEXT,
    authorship TEXT NOT NULL,
    authorship_reason TEXT NOT NULL,
    private INTEGER NOT NULL,
    context TEXT NOT NULL, -- Title, aliases and heading, as indexed.
    text TEXT NOT NULL,
    folded TEXT -- As indexed; NULL for ASCII, where lower() gives it.
);
CREATE INDEX passages_by_note ON passages (note_id, position);

CREATE VIRTUAL TABLE passage_trigrams USING fts5 (text, content = '', tokenize = 'trigram case_sensitive 1');
CREATE VIRTUAL TABLE passage_words USING fts5 (text, context, content = '', tokenize = 'porter unicode61');
-- Larger pages, and fewer and later merges, make a first sync quicker.
INSERT INTO passage_trigrams (passage_trigrams, rank) VALUES ('pgsz', 16000), ('automerge', 16), ('crisismerge', 32), ('hashsize', 16000000);
INSERT INTO passage_words (passage_words, rank) VALUES ('automerge', 16), ('crisismerge', 32), ('hashsize', 16000000);

-- Text that an earlier revision held where the passage `successor` stands now.
CREATE TABLE replaced_passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    note_id TEXT NOT NULL,
    revision NOT NULL, -- Our own number, or a git commit.
    line INTEGER NOT NULL,
    digest TEXT NOT NULL,
    date TEXT NOT NULL,
    date_source TEXT NOT NULL,
    text TEXT NOT NULL,
    successor INTEGER NOT NULL,
    replaced_on TEXT NOT NULL,
    replaced_source TEXT NOT NULL
);
CREATE INDEX replaced_by_note ON replaced_passages (note_id);

-- Files that were read and are not notes, so that they are not read again.
CREATE TABLE rejected_files (path TEXT PRIMARY KEY, size INTEGER NOT NULL, mtime_ns INTEGER NOT NULL, reason TEXT NOT NULL);
