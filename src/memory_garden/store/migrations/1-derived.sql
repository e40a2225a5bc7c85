-- Caches, each keyed by the hash of its input and the version of what made it.

CREATE TABLE vectors (space TEXT NOT NULL, digest TEXT NOT NULL, vector BLOB NOT NULL, UNIQUE (space, digest));

CREATE TABLE extractions (
    extractor TEXT NOT NULL,
    digest TEXT NOT NULL,
    snapshots INTEGER NOT NULL,
    stances TEXT NOT NULL,
    features BLOB NOT NULL,
    UNIQUE (extractor, digest)
);

-- `sources` lists the digests of the passages that a value derives from.
CREATE TABLE memo (key TEXT PRIMARY KEY, value BLOB NOT NULL, sources TEXT NOT NULL);

CREATE TABLE analysis (key TEXT NOT NULL, value TEXT NOT NULL);
