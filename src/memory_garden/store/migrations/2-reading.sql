-- A date that stands for a week, a month, a quarter or a year is the first day of it.
ALTER TABLE notes ADD COLUMN precision TEXT NOT NULL DEFAULT 'day';
ALTER TABLE passages ADD COLUMN precision TEXT NOT NULL DEFAULT 'day';
ALTER TABLE replaced_passages ADD COLUMN precision TEXT NOT NULL DEFAULT 'day';

-- Where this is set, `text` holds only the lines that the next revision lacks. See `text/deltas.py`.
ALTER TABLE revisions ADD COLUMN recipe TEXT;
