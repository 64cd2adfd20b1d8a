-- The words of each message, under its id. Package recall makes them, so the
-- tokenizer has only to split at spaces. Emptying this table, and removing the
-- row 'words' from indexed, has it built again.
CREATE VIRTUAL TABLE words USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'ascii');

CREATE TRIGGER forget_words AFTER DELETE ON messages BEGIN
    DELETE FROM words WHERE rowid = old.id;
END;

CREATE INDEX conversations_by_update ON conversations (updated);
