-- Old views put to their author. Answers stand apart, so that importing a home that only asked cannot replace one.

CREATE TABLE revisits (
    id TEXT PRIMARY KEY,
    week TEXT NOT NULL,
    topic TEXT NOT NULL,
    view TEXT NOT NULL, -- Evidence, as JSON.
    created_at TEXT NOT NULL
);

CREATE TABLE revisit_answers (
    id TEXT PRIMARY KEY, -- The revisit's.
    view TEXT NOT NULL,
    answer TEXT, -- still, changed or unsure; NULL once taken back.
    now TEXT,
    created_at TEXT NOT NULL
);
