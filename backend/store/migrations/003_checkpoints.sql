-- One row for each step that may have changed files. It has no foreign key,
-- because a file can be reverted from a chat that is not stored yet.
CREATE TABLE checkpoints (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation_id TEXT NOT NULL,
    kind            TEXT NOT NULL,
    call            TEXT NOT NULL,
    turn            INTEGER NOT NULL,
    message         INTEGER NOT NULL,
    dir             TEXT NOT NULL,
    time            INTEGER NOT NULL,
    -- A JSON list of the ids of the messages that a rewind took out.
    dropped         TEXT
);
CREATE INDEX checkpoints_by_conversation ON checkpoints (conversation_id, id);

-- Versions are JSON. They name contents that are kept as files.
CREATE TABLE changes (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    checkpoint_id INTEGER NOT NULL REFERENCES checkpoints ON DELETE CASCADE,
    path          TEXT NOT NULL,
    old           TEXT NOT NULL,
    new           TEXT NOT NULL,
    -- The rewind that took this change back, or 0.
    undone_by     INTEGER NOT NULL
);
CREATE INDEX changes_by_checkpoint ON changes (checkpoint_id);
