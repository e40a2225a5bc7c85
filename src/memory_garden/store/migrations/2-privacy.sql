-- Fingerprints of the words that were marked private, by the note in which they were. They outlive that note.
CREATE TABLE private_phrases (
    opening INTEGER NOT NULL,
    size INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    note_id TEXT NOT NULL,
    PRIMARY KEY (opening, size, checksum, note_id)
) WITHOUT ROWID;
CREATE INDEX private_phrases_by_note ON private_phrases (note_id);
UPDATE facts SET value = 'outdated' WHERE name = 'reader'; -- The next sync reads every note again, and so fills it.

-- `private` is 1 where a mark or a correction says so, and 2 where that follows from other notes.
CREATE INDEX private_passages ON passages (private) WHERE private > 0;
ALTER TABLE replaced_passages ADD COLUMN repeats_private INTEGER NOT NULL DEFAULT 0;

-- JSON: the fingerprints by which a purged note is known after an edit. Null until its file is next seen.
ALTER TABLE purged ADD COLUMN phrases TEXT;
