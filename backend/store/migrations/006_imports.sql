-- What has been copied from Python Hermes. A row outlives its conversation or
-- project, so that what the user has deleted does not come back.
CREATE TABLE imports (
    id       TEXT PRIMARY KEY,
    -- The last of its messages there that was copied, and our revision after that.
    message  INTEGER NOT NULL,
    revision INTEGER NOT NULL
);
