-- A passage is read, and quoted, with its note's title and its heading. The next sync fills this in.
ALTER TABLE passages ADD COLUMN about TEXT NOT NULL DEFAULT '';

-- `context` is a hash of what was read beside the passage, or empty for an engine that reads it alone.
CREATE TABLE marks (
    extractor TEXT NOT NULL,
    digest TEXT NOT NULL,
    context TEXT NOT NULL,
    views INTEGER NOT NULL,
    marks TEXT NOT NULL,
    features BLOB NOT NULL,
    UNIQUE (extractor, digest, context)
);
-- What a chat model read was paid for. The local models are new, so what they made is of no more use.
INSERT INTO marks (extractor, digest, context, views, marks, features)
SELECT extractor, digest, '', snapshots, stances, features FROM extractions WHERE extractor NOT LIKE 'local %';
DROP TABLE extractions;
DELETE FROM vectors WHERE space LIKE 'granite-embedding-107m-%';
DELETE FROM analysis;
