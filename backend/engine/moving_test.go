package engine

import (
	"bytes"
	"database/sql"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"testing"

	"hermes/backend/config"
	"hermes/backend/recall"
)

const oldSchema = `PRAGMA journal_mode = WAL;
CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT NOT NULL, model TEXT, model_config TEXT, started_at REAL NOT NULL, title TEXT,
	api_call_count INTEGER, input_tokens INTEGER, estimated_cost_usd REAL, actual_cost_usd REAL);
CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, role TEXT NOT NULL, content TEXT,
	tool_call_id TEXT, tool_calls TEXT, tool_name TEXT, timestamp REAL NOT NULL DEFAULT 1700000000.5, reasoning TEXT);`

const newColumns = `ALTER TABLE sessions ADD cwd TEXT; ALTER TABLE sessions ADD pinned INTEGER; ALTER TABLE sessions ADD hidden INTEGER;
ALTER TABLE messages ADD active INTEGER NOT NULL DEFAULT 1; ALTER TABLE messages ADD compacted INTEGER NOT NULL DEFAULT 0;`

// python runs SQL on one of Python Hermes's databases.
func (u *user) python(name, script string, values ...any) {
	u.Helper()
	db, err := sql.Open("sqlite", u.home.Path(name))
	u.must(err)
	defer db.Close()
	_, err = db.Exec(script, values...)
	u.must(err)
}

func (u *user) imports(want string) {
	u.Helper()
	before, _ := os.ReadFile(u.home.Path("state.db"))
	result, err := u.engine.Import(u.Context())
	u.must(err)
	u.has(fmt.Sprint(result), want)
	after, _ := os.ReadFile(u.home.Path("state.db"))
	u.equal(bytes.Equal(before, after), true)
}

func TestImportFromTheOldSchema(t *testing.T) {
	u := newUser(t, "")
	u.imports("{0 0 0 []}")
	u.must(config.SetEnv(u.home, "SOME_TOKEN", "sk-test-9f3b77aa01c2d4e5"))
	var picture bytes.Buffer
	u.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))
	u.python("state.db", oldSchema+`
		INSERT INTO sessions VALUES ('old', 'telegram', 'gone-model', NULL, 1700000000, 'Boiler', 2, 900, 0.25, NULL),
			('helper', 'cli', NULL, '{"_delegate_from": "old"}', 1, NULL, 0, 0, 0, 0), ('../x', 'cli', NULL, NULL, 1, NULL, 0, 0, 0, 0),
			('empty', 'cli', NULL, NULL, 1, NULL, 0, 0, 0, 0);
		INSERT INTO messages (session_id, role, content) VALUES ('helper', 'user', 'x'), ('../x', 'user', 'x'), ('old', 'system', 'Theirs.'),
			('empty', 'system', 'Theirs.')`)
	u.python("state.db", `INSERT INTO messages (session_id, role, content, tool_call_id, tool_calls) VALUES ('old', 'user', ?, NULL, NULL),
		('old', 'assistant', NULL, NULL, '[{"id":"c1","function":{"name":"terminal","arguments":"{\"command\":\"env\"}"}},{"id":"c2","function":{"name":"web","arguments":"{cut"}}]'),
		('old', 'tool', 'KEY=sk-test-9f3b77aa01c2d4e5', 'c1', NULL), ('old', 'assistant', 'It leaks.', NULL, NULL)`,
		"\x00json:"+`[{"type":"text","text":"What is wrong?"},{"image_url":"data:;base64,AAAA"},{"type":"image_url","image_url":{"url":"data:image/png;base64,`+base64.StdEncoding.EncodeToString(picture.Bytes())+`"}}]`)
	u.imports("{1 0 0 [the conversation \"../x\"")
	u.imports("{0 0 0 ")

	u.switchTo("old")
	state := u.chat.State()
	u.equal(fmt.Sprintln(state.Chat.Title, state.Chat.Updated, state.Chat.Usage.Input, state.Chat.Usage.Cost, len(state.Messages[0].Images), state.Messages[2].Tool),
		"Boiler 1700000000500 900 0.25 1 terminal\n")
	u.turn("And now?", say("Fixed."))
	u.has(u.sent(), "user: What is wrong?", "tool: KEY=[redacted", "assistant: It leaks.", "user: And now?")
	u.lacks(u.stored(), "Theirs.", "AAAA")

	u.python("state.db", `INSERT INTO messages (session_id, role, content) VALUES ('old', 'user', 'Meanwhile.')`)
	u.imports("the latest messages of old")
	u.lacks(u.stored(), "Meanwhile.")
}

func TestImportFollowsTheNewSchemaAsItGrows(t *testing.T) {
	u := newUser(t, "")
	u.python("state.db", oldSchema+newColumns+`
		INSERT INTO sessions (id, source, started_at, pinned, hidden) VALUES ('new', 'cli', 1, 1, 0), ('secret', 'cli', 1, 0, 1), ('unwanted', 'cli', 1, 0, 0),
			('undone', 'cli', 1, 0, 0);
		INSERT INTO messages (session_id, role, content, active) VALUES ('secret', 'user', 'x', 1), ('unwanted', 'user', 'x', 1), ('undone', 'user', 'x', 0),
			('new', 'user', 'Original.', 1), ('new', 'user', 'Undone.', 0), ('new', 'assistant', 'Answer.', 1)`)
	u.python("state.db", "UPDATE sessions SET cwd = ?", u.dir)
	u.python("projects.db", `CREATE TABLE projects (id TEXT, name TEXT, created_at INTEGER, archived INTEGER);
		CREATE TABLE project_folders (project_id TEXT, path TEXT, is_primary INTEGER, added_at INTEGER);
		INSERT INTO projects VALUES ('p_1', 'House', 1, 0), ('p_2', 'Shelved', 2, 1), ('p_3', 'house', 3, 0)`)
	u.python("projects.db", "INSERT INTO project_folders VALUES ('p_1', '/no/such/folder', 0, 1), ('p_1', ?, 1, 2)", u.dir)
	n, err := u.engine.Importable()
	u.equal(fmt.Sprint(n, err), "2 <nil>")
	u.imports(`{2 0 1 [the project "house": there is already`)

	u.must(u.engine.DeleteChat("unwanted"))
	u.python("state.db", `UPDATE messages SET compacted = active, active = 0 WHERE session_id = 'new';
		INSERT INTO messages (session_id, role, content) VALUES ('new', 'user', 'Their summary.'), ('new', 'assistant', 'Later.')`)
	u.imports("{0 1 0 ")
	chats, err := u.engine.Store.List(9)
	u.must(err)
	u.equal(fmt.Sprintln(len(chats), chats[0].Chat.Pinned, u.engine.projectOf(chats[0].Chat).Name), "1 true House\n")

	u.switchTo("new")
	u.turn("Go on", say("Yes."))
	u.has(u.sent(), "Their summary.", "Later.", "Go on")
	u.lacks(u.sent(), "Original.")
	u.lacks(u.stored(), "Undone.")
	hits, err := u.engine.Search(t.Context(), recall.Search{Query: "original", Limit: 1})
	u.equal(len(hits) == 1 && err == nil, true)

	u.must(os.WriteFile(u.home.Path("state.db"), []byte("This is no database at all."), 0o600))
	_, err = u.engine.Import(t.Context())
	u.has(fmt.Sprint(err), "state.db: ", "not a database")
}
