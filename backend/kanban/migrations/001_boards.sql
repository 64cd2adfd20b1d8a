CREATE TABLE boards (
  slug        TEXT PRIMARY KEY,
  name        TEXT NOT NULL,
  description TEXT NOT NULL DEFAULT '',
  current     INTEGER NOT NULL DEFAULT 0,
  archived    INTEGER NOT NULL DEFAULT 0
);
INSERT INTO boards (slug, name, current) VALUES ('default', 'Default', 1);

CREATE TABLE tasks (
  id              TEXT PRIMARY KEY,
  board           TEXT NOT NULL REFERENCES boards ON DELETE CASCADE,
  title           TEXT NOT NULL,
  body            TEXT NOT NULL,
  status          TEXT NOT NULL,
  assignee        TEXT NOT NULL,
  reviewer        TEXT NOT NULL,
  priority        INTEGER NOT NULL,
  tenant          TEXT NOT NULL,
  workspace_kind  TEXT NOT NULL,
  workspace_path  TEXT NOT NULL,
  idempotency_key TEXT NOT NULL,
  max_runtime     INTEGER NOT NULL,
  max_retries     INTEGER NOT NULL,
  skills          TEXT,
  goal_mode       INTEGER NOT NULL,
  goal_max_turns  INTEGER NOT NULL,
  model           TEXT NOT NULL,
  provider        TEXT NOT NULL,
  result          TEXT NOT NULL,
  metadata        TEXT,
  reason          TEXT NOT NULL,
  block_kind      TEXT NOT NULL,
  failures        INTEGER NOT NULL,
  in_review       INTEGER NOT NULL,
  rounds          INTEGER NOT NULL,
  run_id          INTEGER NOT NULL,
  origin          TEXT NOT NULL,
  created_by      TEXT NOT NULL,
  created_at      INTEGER NOT NULL,
  updated_at      INTEGER NOT NULL,
  scheduled_at    INTEGER NOT NULL,
  completed_at    INTEGER NOT NULL
);
CREATE INDEX tasks_by_status ON tasks (status, board);
CREATE INDEX tasks_by_origin ON tasks (origin);
CREATE UNIQUE INDEX tasks_by_key ON tasks (board, idempotency_key) WHERE idempotency_key != '' AND status != 'archived';

CREATE TABLE links (
  parent_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  child_id  TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  PRIMARY KEY (parent_id, child_id)
);
CREATE INDEX links_by_child ON links (child_id);

CREATE TABLE comments (
  id         INTEGER PRIMARY KEY,
  task_id    TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  author     TEXT NOT NULL,
  body       TEXT NOT NULL,
  created_at INTEGER NOT NULL
);
CREATE INDEX comments_by_task ON comments (task_id);

-- The ids of runs name locks and those of events are cursors, so neither is ever used again.
CREATE TABLE runs (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id    TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  profile    TEXT NOT NULL,
  review     INTEGER NOT NULL,
  live       INTEGER NOT NULL,
  pid        INTEGER NOT NULL,
  chat       TEXT NOT NULL,
  dir        TEXT NOT NULL,
  outcome    TEXT NOT NULL,
  summary    TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  ended_at   INTEGER NOT NULL
);
CREATE INDEX runs_by_task ON runs (task_id);
CREATE INDEX live_runs ON runs (live) WHERE live;

CREATE TABLE events (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id    TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  kind       TEXT NOT NULL,
  actor      TEXT NOT NULL,
  text       TEXT NOT NULL,
  created_at INTEGER NOT NULL
);
CREATE INDEX events_by_task ON events (task_id);

CREATE TABLE attachments (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id      TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  filename     TEXT NOT NULL,
  content_type TEXT NOT NULL,
  size         INTEGER NOT NULL,
  uploaded_by  TEXT NOT NULL,
  created_at   INTEGER NOT NULL
);
CREATE INDEX attachments_by_task ON attachments (task_id);

CREATE TABLE subscriptions (
  task_id  TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  profile  TEXT NOT NULL,
  platform TEXT NOT NULL,
  chat     TEXT NOT NULL,
  thread   TEXT NOT NULL,
  cursor   INTEGER NOT NULL,
  PRIMARY KEY (task_id, profile, platform, chat, thread)
);
