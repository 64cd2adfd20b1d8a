-- A lesson whose target is 'skill' names it, and its edits name their files.
ALTER TABLE lessons ADD COLUMN skill TEXT NOT NULL DEFAULT '';
ALTER TABLE lessons ADD COLUMN act TEXT NOT NULL DEFAULT '';
ALTER TABLE lessons ADD COLUMN folder TEXT NOT NULL DEFAULT '';
ALTER TABLE lessons ADD COLUMN shelf TEXT NOT NULL DEFAULT '';
ALTER TABLE lessons ADD COLUMN teacher TEXT NOT NULL DEFAULT '';
