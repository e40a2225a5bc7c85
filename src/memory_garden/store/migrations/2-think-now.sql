ALTER TABLE verdicts ADD COLUMN now TEXT; -- What the user thinks now, in their own words.
