package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"hermes/backend/chat"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newPath has the characters that mean something in a database URL.
func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "Zoë's 100% #1", "hermes.db") }

func open(t *testing.T, path string, chats ...chat.Conversation) *Store {
	t.Helper()
	s, err := Open(path)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	for _, c := range chats {
		must(t, s.Create(c))
	}
	return s
}

func add(t *testing.T, s *Store, id string, m chat.Message) chat.Message {
	t.Helper()
	m, err := s.Append(id, m)
	must(t, err)
	return m
}

func TestANewDatabaseIsMigratedAndPrivate(t *testing.T) {
	path := newPath(t)
	s := open(t, path, chat.Conversation{ID: "a"})
	files, err := migrations.ReadDir("migrations")
	must(t, err)
	var mode string
	must(t, s.db.Raw("PRAGMA journal_mode").Scan(&mode).Error)
	if version, err := s.version(len(files)); err != nil || version != len(files) || mode != "wal" {
		t.Errorf("got version %d in mode %s, %v", version, mode, err)
	}
	for i, file := range files {
		if !strings.HasPrefix(file.Name(), fmt.Sprintf("%03d_", i+1)) {
			t.Errorf("migration %d is named %s", i+1, file.Name())
		}
	}
	for _, suffix := range []string{"", "-wal"} {
		info, err := os.Stat(path + suffix)
		must(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", info.Name(), info.Mode())
		}
	}
}

func TestAFailedMigrationLeavesNothingHalfDone(t *testing.T) {
	path := newPath(t)
	s := open(t, path)
	// The first migration now gets as far as its last table.
	var others []string
	must(t, s.db.Raw(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('charges', 'sqlite_sequence')
		AND name NOT LIKE 'words_%' ORDER BY rowid DESC`).Scan(&others).Error)
	must(t, s.db.Exec("DROP TABLE "+strings.Join(others, "; DROP TABLE ")+"; PRAGMA user_version = 0").Error)
	if _, err := Open(path); !strings.Contains(fmt.Sprint(err), "001_") {
		t.Fatalf("got %v", err)
	}
	must(t, s.db.Exec("DROP TABLE charges").Error)
	open(t, path, chat.Conversation{ID: "a"})
}

func TestADatabaseThatCannotBeReadIsLeftUntouched(t *testing.T) {
	newer := newPath(t)
	s := open(t, newer)
	must(t, s.db.Exec("PRAGMA user_version = 999").Error)
	must(t, s.Close())
	garbage := filepath.Join(t.TempDir(), "hermes.db")
	must(t, os.WriteFile(garbage, bytes.Repeat([]byte("not SQLite "), 100), 0o600))

	for path, want := range map[string]string{newer: "a newer Hermes", garbage: "not a database"} {
		before, _ := os.ReadFile(path)
		_, err := Open(path)
		after, _ := os.ReadFile(path)
		if text := fmt.Sprint(err); !strings.Contains(text, want) || !strings.Contains(text, path) || !bytes.Equal(before, after) {
			t.Errorf("got %v; unchanged: %v", err, bytes.Equal(before, after))
		}
	}
}

func TestMessagesComeBackAsTheyWent(t *testing.T) {
	path := newPath(t)
	s := open(t, path, chat.Conversation{ID: "a"})
	var want []chat.Message
	for _, m := range []chat.Message{
		{Role: chat.User, Text: "nul \x00 日本語 '--", Time: 5, Images: []chat.Image{{MediaType: "image/gif", Data: []byte{0, 255}}}},
		{Role: chat.Assistant, Reasoning: "hm", Calls: []chat.ToolCall{{ID: "c", Name: "n", Args: `{"a": "<"}`, Signature: "s"}},
			Replay: &chat.Replay{Origin: "o", Blocks: []json.RawMessage{[]byte(`{"z":1,"a":2}`)}}},
		{Role: chat.Tool, Kind: chat.Interrupted, Text: "007", CallID: "c", Failed: true, Details: &chat.Details{ExitCode: new(0)}},
	} {
		want = append(want, add(t, s, "a", m))
	}
	if got, err := open(t, path).Messages("a"); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestUndoHidesAndDeleteRemoves(t *testing.T) {
	s := open(t, newPath(t), chat.Conversation{ID: "a"}, chat.Conversation{ID: "b"})
	undone := add(t, s, "a", chat.Message{Role: chat.User, Text: "undone"})
	add(t, s, "b", chat.Message{Role: chat.User, Text: "other"})
	must(t, s.Undo("a", undone.ID))
	add(t, s, "a", chat.Message{Role: chat.User, Text: "kept", Time: 1})
	must(t, s.AddCharge("a", Charge{Usage: chat.Usage{Requests: 1, Cost: 0.5}}))
	must(t, s.SavePrefix(Prefix{ConversationID: "a", System: "private"}))

	list, err := s.List(10)
	must(t, err)
	if got := list[0].Preview + " " + list[1].Preview; got != "kept other" {
		t.Errorf("got %q", got)
	}
	must(t, s.Delete("a"))
	var left string
	must(t, s.db.Raw(`SELECT (SELECT group_concat(text) FROM messages) || ' ' ||
		(SELECT count(*) FROM prefixes) || ' ' || (SELECT sum(cost) FROM charges)`).Scan(&left).Error)
	if _, err := s.Append("a", chat.Message{}); !errors.Is(err, ErrNotFound) || left != "other 0 0.5" {
		t.Errorf("got %q, %v", left, err)
	}
}

func TestListAndFind(t *testing.T) {
	s := open(t, newPath(t),
		chat.Conversation{ID: "2026_a1", Title: "Plan", Updated: 1, Pinned: true},
		chat.Conversation{ID: "2026_a2", Title: "plan", Updated: 2},
		chat.Conversation{ID: "2026_b1", Title: "2026_a1", Updated: 3},
		chat.Conversation{ID: "c", Title: "Été"},
	)
	list, err := s.List(2)
	if err != nil || len(list) != 2 || list[0].Chat.ID != "2026_a1" || list[1].Chat.ID != "2026_b1" {
		t.Errorf("got %+v, %v", list, err)
	}
	for ref, want := range map[string]string{
		"2026_a1": "2026_a1", "PLAN": "2026_a2", "2026_b": "2026_b1", "2026_a": "several", "2026%": "no such", "a1": "no such",
		"éTÉ": "c", "E\u0301te\u0301": "c", "ete": "no such", "étés": "no such",
	} {
		if id, err := s.Find(ref); id != want && (len(want) == 1 || !strings.Contains(fmt.Sprint(err), want)) {
			t.Errorf("%s: got %q, %v", ref, id, err)
		}
	}
}

func TestAnImportedSummaryCoversAllBeforeIt(t *testing.T) {
	s, given := open(t, newPath(t)), make([]chat.Message, 120)
	for i := range given {
		if given[i].Text = fmt.Sprint(i); i == 7 || i == 8 || i == 58 || i == 119 {
			given[i].Kind = chat.Summary
		}
	}
	err1 := s.Import(Foreign{Chat: chat.Conversation{ID: "a"}, Messages: given})
	stored, err2 := s.Messages("a")
	if err1 != nil || err2 != nil || len(stored) != len(given) {
		t.Fatal(len(stored), err1, err2)
	}
	for i, m := range stored {
		if m.Text != given[i].Text || given[i].Kind == chat.Summary && m.Covers != stored[i-1].ID {
			t.Errorf("%d: %+v", i, m)
		}
	}
}

func TestWritersAtOnceLoseNoChange(t *testing.T) {
	const writers, each = 4, 10
	path := newPath(t)
	s := open(t, path, chat.Conversation{ID: "a"})
	var wg sync.WaitGroup
	for range writers {
		s := open(t, path)
		wg.Go(func() {
			for range each {
				_, updateErr := s.Update("a", func(c *chat.Conversation) { c.ContextUsed++ })
				if _, err := s.Append("a", chat.Message{}); err != nil || updateErr != nil {
					t.Error(err, updateErr)
				}
			}
		})
	}
	wg.Wait()
	if c, revision, err := s.Get("a"); err != nil || c.ContextUsed != writers*each || revision != writers*each {
		t.Errorf("got %d updates and %d messages, %v", c.ContextUsed, revision, err)
	}
}

func TestAPreferencePastTheLimitIsRefused(t *testing.T) {
	err := open(t, newPath(t)).Prefer("draft", strings.Repeat("x", maxPreference))
	if !strings.Contains(fmt.Sprint(err), "limit of 8 MiB") {
		t.Error("got", err)
	}
}
