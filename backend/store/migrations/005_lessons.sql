-- Each change to what Hermes has learnt. It has no foreign key, because what
-- was learnt stays when its chat is deleted.
CREATE TABLE lessons (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    time   INTEGER NOT NULL,
    target TEXT NOT NULL,
    -- A JSON list of {old, new}.
    edits  TEXT NOT NULL,
    state  TEXT NOT NULL,
    chat   TEXT NOT NULL
);
