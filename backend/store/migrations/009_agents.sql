ALTER TABLE conversations ADD COLUMN parent TEXT NOT NULL DEFAULT '';
ALTER TABLE conversations ADD COLUMN cap TEXT NOT NULL DEFAULT '';
-- A chat.Goal, as JSON.
ALTER TABLE conversations ADD COLUMN goal TEXT;
CREATE INDEX subagents ON conversations (parent, id) WHERE source = 'subagent';

-- A subagent's request is charged to the chat that it works for, and names the subagent here.
ALTER TABLE charges ADD COLUMN agent TEXT NOT NULL DEFAULT '';
CREATE INDEX charges_by_agent ON charges (agent);
CREATE INDEX charges_by_time ON charges (time);
