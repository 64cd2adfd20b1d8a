package kanban

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/glebarez/sqlite"
	"gorm.io/gorm"
)

func (b bench) python(file, script string, values ...any) {
	b.Helper()
	b.must(os.MkdirAll(filepath.Dir(file), 0o700))
	db, err := gorm.Open(sqlite.Open(file))
	b.must(err)
	pool, _ := db.DB()
	b.must(errors.Join(db.Exec(script, values...).Error, pool.Close()))
}

func TestImport(t *testing.T) {
	b := newBench(t)
	report := b.path("report.txt")
	b.must(os.WriteFile(report, []byte("figures"), 0o600))
	b.python(b.path("kanban.db"), `
		CREATE TABLE tasks (id TEXT, title TEXT, body TEXT, assignee TEXT, status TEXT, priority INTEGER, created_at INTEGER,
			workspace_kind TEXT, workspace_path TEXT, claim_lock TEXT, result TEXT, skills TEXT, goal_mode INTEGER, max_retries INTEGER);
		INSERT INTO tasks (id, title, assignee, status, created_at, workspace_kind, workspace_path, skills, goal_mode) VALUES
			('t_1', 'Research', 'dev', 'done', 1700000000, 'scratch', '/old/t_1', '["web"]', 1), ('t_2', 'Write', NULL, 'todo', 2, NULL, NULL, NULL, NULL),
			('t_3', 'Busy', 'dev', 'running', 3, NULL, NULL, NULL, 0), ('../t', 'Odd', NULL, 'ready', 4, NULL, NULL, NULL, 0);
		CREATE TABLE task_links (parent_id TEXT, child_id TEXT);
		INSERT INTO task_links VALUES ('t_1', 't_2'), ('t_3', 't_2'), ('t_2', 't_3');
		CREATE TABLE task_comments (id INTEGER, task_id TEXT, author TEXT, body TEXT, created_at INTEGER);
		INSERT INTO task_comments VALUES (7, 't_1', 'ann', 'Be brief', 5);
		CREATE TABLE task_runs (id INTEGER, task_id TEXT, profile TEXT, outcome TEXT, summary TEXT, metadata TEXT, error TEXT, started_at INTEGER, ended_at INTEGER);
		INSERT INTO task_runs VALUES (1, 't_1', 'dev', 'completed', 'Found three', '{"n": 3}', NULL, 1, 2), (2, 't_3', 'dev', NULL, NULL, NULL, NULL, 3, NULL);
		CREATE TABLE task_attachments (id INTEGER, task_id TEXT, filename TEXT, stored_path TEXT, content_type TEXT);`)
	b.python(b.path("kanban.db"), "INSERT INTO task_attachments VALUES (4, 't_1', 'report.txt', ?, NULL)", report)
	b.python(b.path("kanban", "boards", "ops", "kanban.db"), "CREATE TABLE tasks (id TEXT, title TEXT, status TEXT); INSERT INTO tasks VALUES ('t_9', 'Restart', 'ready')")
	b.must(os.WriteFile(b.path("kanban", "boards", "ops", "board.json"), []byte(`{"name": "Operations"}`), 0o600))
	before, _ := os.ReadFile(b.path("kanban.db"))

	b.equal(b.Unimported(), true)
	noSecret := func(string) bool { return false }
	done, err := b.Import(noSecret)
	b.must(err)
	b.equal(done, `{4 [the link from t_2 to t_3: that would make a cycle, in which t_3 waits for itself the task "../t": its id is not a plain name]}`)
	d, err := b.Detail("t_1")
	b.must(err)
	kept, _ := os.ReadFile(d.Attachments[0].Path)
	b.equal([]any{d.Task.Result, d.Task.Metadata, d.Task.Skills, d.Task.GoalMode, d.Task.CreatedAt, d.Comments[0].Body, string(kept)},
		"[Found three map[n:3] [web] true 1700000000 Be brief figures]")
	b.in("t_2", Todo)
	b.in("t_3", Blocked)
	ops, _ := b.Board(b.in("t_9", Ready).Board)
	b.equal(ops.Name, "Operations")

	done, _ = b.Import(noSecret)
	after, _ := os.ReadFile(b.path("kanban.db"))
	b.equal([]any{done.Tasks, b.Unimported(), bytes.Equal(before, after)}, "[0 false true]")
}
