-- What the platforms have delivered. The body is emptied once the message has been dealt with,
-- and the row stays for a while, so that a second delivery is known.
CREATE TABLE arrivals (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    platform TEXT NOT NULL,
    key      TEXT NOT NULL,
    time     INTEGER NOT NULL,
    body     TEXT NOT NULL,
    UNIQUE (platform, key)
);

-- The outbox. A row goes once all its parts are sent, and stays for a while if it has an error.
CREATE TABLE letters (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    platform TEXT NOT NULL,
    chat     TEXT NOT NULL,
    time     INTEGER NOT NULL,
    body     TEXT NOT NULL,
    sent     INTEGER NOT NULL,
    error    TEXT NOT NULL
);
CREATE INDEX letters_by_chat ON letters (platform, chat, id) WHERE error = '';

CREATE TABLE routes (
    key          TEXT PRIMARY KEY,
    place        TEXT NOT NULL,
    name         TEXT NOT NULL,
    conversation TEXT NOT NULL,
    delivered    INTEGER NOT NULL,
    busy         INTEGER NOT NULL,
    reply_to     TEXT NOT NULL,
    asker        TEXT NOT NULL,
    direct       INTEGER NOT NULL,
    voice        TEXT NOT NULL
);

-- Every conversation that a route has had.
CREATE TABLE route_chats (
    key          TEXT NOT NULL,
    conversation TEXT NOT NULL,
    PRIMARY KEY (key, conversation)
) WITHOUT ROWID;

-- What the gateway keeps besides, such as how far it has read a platform.
CREATE TABLE gateway_notes (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
