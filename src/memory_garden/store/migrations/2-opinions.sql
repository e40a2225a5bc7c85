-- What a reader other than the offline engines made of two quotes. It was paid for, or said by the user.
CREATE TABLE opinions (
    candidate_id TEXT NOT NULL,
    reader TEXT NOT NULL,
    role TEXT NOT NULL, -- prepared, endpoint, host or user.
    task TEXT NOT NULL, -- Empty for a pair that was proposed outside any task.
    topic TEXT NOT NULL,
    kind TEXT NOT NULL,
    confidence REAL NOT NULL,
    earlier TEXT NOT NULL,
    later TEXT NOT NULL,
    created_at TEXT NOT NULL,
    PRIMARY KEY (candidate_id, reader)
);

-- Which quotes a reader saw side by side. It holds no text: see `store.opinions.Place`.
CREATE TABLE readings (
    task TEXT NOT NULL,
    reader TEXT NOT NULL,
    role TEXT NOT NULL,
    places TEXT NOT NULL,
    created_at TEXT NOT NULL,
    PRIMARY KEY (task, reader)
);
