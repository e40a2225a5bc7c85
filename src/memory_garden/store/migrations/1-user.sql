-- What the user said and did. None of it can be rebuilt, and it is anchored to quotes (Evidence, as JSON).

CREATE TABLE verdicts (
    id TEXT PRIMARY KEY,
    subject_id TEXT NOT NULL,
    topic TEXT NOT NULL,
    kind TEXT NOT NULL,
    note TEXT,
    earlier TEXT,
    later TEXT,
    created_at TEXT NOT NULL,
    claim TEXT NOT NULL,
    retracted_at TEXT
);

CREATE TABLE reactions (
    candidate_id TEXT PRIMARY KEY,
    reaction TEXT NOT NULL,
    earlier TEXT NOT NULL,
    later TEXT NOT NULL,
    created_at TEXT NOT NULL
);

CREATE TABLE showings (
    week TEXT NOT NULL,
    candidate_id TEXT NOT NULL,
    topic TEXT NOT NULL,
    earlier TEXT NOT NULL,
    later TEXT NOT NULL,
    created_at TEXT NOT NULL,
    PRIMARY KEY (week, candidate_id)
);

CREATE TABLE topic_edits (
    id TEXT PRIMARY KEY,
    action TEXT NOT NULL, -- rename, merge, mute or unmute.
    name TEXT NOT NULL,
    anchors TEXT NOT NULL, -- One list of Evidence for each topic that the edit names.
    created_at TEXT NOT NULL
);

CREATE TABLE corrections (
    note_id TEXT NOT NULL,
    quote TEXT NOT NULL, -- Empty for the whole note.
    field TEXT NOT NULL, -- date, authorship or private.
    value TEXT NOT NULL,
    created_at TEXT NOT NULL,
    PRIMARY KEY (note_id, quote, field)
);

CREATE TABLE answers (id TEXT PRIMARY KEY, conversation TEXT NOT NULL, answer TEXT NOT NULL, created_at TEXT NOT NULL);
CREATE INDEX answers_by_conversation ON answers (conversation);

-- Notes that must not be read again, under this path or, unchanged, under another.
CREATE TABLE purged (path TEXT PRIMARY KEY, digest TEXT NOT NULL, created_at TEXT NOT NULL);

CREATE TABLE consents (host TEXT NOT NULL, purpose TEXT NOT NULL, granted_at TEXT NOT NULL, PRIMARY KEY (host, purpose));

CREATE TABLE sent (
    at TEXT NOT NULL,
    destination TEXT NOT NULL,
    purpose TEXT NOT NULL,
    characters INTEGER NOT NULL,
    passages TEXT NOT NULL
);
