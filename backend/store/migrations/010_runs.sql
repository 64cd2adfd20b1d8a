-- The runs of scheduled jobs. The jobs themselves are in cron/jobs.json.
CREATE TABLE runs (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    job         TEXT NOT NULL,
    name        TEXT NOT NULL,
    due         INTEGER NOT NULL,
    started     INTEGER NOT NULL,
    ended       INTEGER NOT NULL,
    status      TEXT NOT NULL,
    output      TEXT NOT NULL,
    error       TEXT NOT NULL,
    undelivered TEXT NOT NULL,
    chat        TEXT NOT NULL,
    unread      INTEGER NOT NULL
);
-- Inserting the row is what claims an occurrence.
CREATE UNIQUE INDEX occurrences ON runs (job, due) WHERE due > 0;
CREATE INDEX runs_by_job ON runs (job, id);
CREATE INDEX runs_by_status ON runs (status);
CREATE INDEX unread_runs ON runs (ended) WHERE unread;
