-- Times are Unix milliseconds.

CREATE TABLE conversations (
    id             TEXT PRIMARY KEY,
    title          TEXT NOT NULL,
    source         TEXT NOT NULL,
    dir            TEXT NOT NULL,
    pinned         INTEGER NOT NULL,
    created        INTEGER NOT NULL,
    updated        INTEGER NOT NULL,
    provider       TEXT NOT NULL,
    model          TEXT NOT NULL,
    effort         TEXT NOT NULL,
    context_used   INTEGER NOT NULL,
    context_window INTEGER NOT NULL,
    -- Rises with every change to the messages, so that a process can tell
    -- whether another one wrote since it last looked.
    revision       INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX conversations_by_recency ON conversations (pinned, updated);

CREATE TABLE messages (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    role            TEXT NOT NULL,
    kind            TEXT NOT NULL,
    text            TEXT NOT NULL,
    time            INTEGER NOT NULL,
    undone          INTEGER NOT NULL DEFAULT 0,
    -- The remaining fields of chat.Message, as JSON.
    rest            TEXT NOT NULL
);
CREATE INDEX messages_by_conversation ON messages (conversation_id, id);

CREATE TABLE prefixes (
    conversation_id TEXT PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    basis           TEXT NOT NULL,
    system          TEXT NOT NULL,
    tools           TEXT
);

-- One row per model request. Money spent stays on record when its chat is deleted.
CREATE TABLE charges (
    conversation_id TEXT REFERENCES conversations ON DELETE SET NULL,
    time            INTEGER NOT NULL,
    provider        TEXT NOT NULL,
    model           TEXT NOT NULL,
    requests        INTEGER NOT NULL,
    input           INTEGER NOT NULL,
    cache_read      INTEGER NOT NULL,
    cache_write     INTEGER NOT NULL,
    output          INTEGER NOT NULL,
    reasoning       INTEGER NOT NULL,
    cost            REAL NOT NULL,
    unpriced        INTEGER NOT NULL
);
CREATE INDEX charges_by_conversation ON charges (conversation_id);
