-- What the window remembers, such as its layout and unsent drafts. Values are JSON.
CREATE TABLE preferences (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE projects (
    id      TEXT PRIMARY KEY,
    slug    TEXT NOT NULL UNIQUE,
    name    TEXT NOT NULL,
    -- A JSON list of paths. Chats start in the first.
    folders TEXT NOT NULL,
    created INTEGER NOT NULL
);

ALTER TABLE conversations ADD COLUMN project TEXT NOT NULL DEFAULT '';

-- The images, files and links that messages produced.
CREATE TABLE artifacts (
    message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    target     TEXT NOT NULL,
    label      TEXT NOT NULL,
    PRIMARY KEY (message_id, kind, target)
);

-- The last message that each index made from messages has taken in.
CREATE TABLE indexed (
    name       TEXT PRIMARY KEY,
    message_id INTEGER NOT NULL
);
