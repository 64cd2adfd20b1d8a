-- Agents that a chat started together. The row goes once their results have been handed over,
-- so one that outlasts its process stands for work that was cut off.
CREATE TABLE batches (
    id              TEXT PRIMARY KEY,
    conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    platform        TEXT NOT NULL,
    background      INTEGER NOT NULL,
    -- A list of chat.Agent, as JSON.
    agents          TEXT NOT NULL,
    told            INTEGER NOT NULL
);
CREATE INDEX batches_by_conversation ON batches (conversation_id);
