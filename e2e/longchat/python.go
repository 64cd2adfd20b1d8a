package longchat

import (
	"database/sql"
	"errors"
	"path/filepath"
)

// WritePython gives a Hermes home a state.db with one short chat, as an early Python Hermes would have left it.
func WritePython(home, title string) error {
	db, err := sql.Open("sqlite", filepath.Join(home, "state.db"))
	if err != nil {
		return err
	}
	_, err = db.Exec(`CREATE TABLE sessions (id TEXT, source TEXT, started_at REAL, title TEXT);
		CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content TEXT, timestamp REAL);
		INSERT INTO messages VALUES (1, 'old', 'user', 'Question 1.', 1.7e9), (2, 'old', 'assistant', 'End 1.', 1.7e9);
		INSERT INTO sessions VALUES ('old', 'cli', 1.7e9, ?)`, title)
	return errors.Join(err, db.Close())
}
