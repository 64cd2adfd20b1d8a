package pairing

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"hermes/backend/config"
	"hermes/backend/fsutil"
)

func newBook(t *testing.T, files map[string]string) Book {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Book{config.Home{Root: dir, Dir: dir}}
}

func TestLimitsOnAskingAndGuessing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBook(t, nil)
		ask := func(id string, wanted bool) string {
			t.Helper()
			code, err := b.Request("chat", id, "Ann")
			if err != nil || (len(code) == 8) != wanted {
				t.Fatalf("%s got %q, %v", id, code, err)
			}
			return code
		}
		approve := func(code, problem string) {
			t.Helper()
			if _, err := b.Approve("chat", code); !strings.Contains(fmt.Sprint(err), problem) {
				t.Fatalf("got %v, want %s", err, problem)
			}
		}
		stale := ask("1", true)
		ask("1", false)
		ask("2", true)
		ask("3", true)
		ask("4", false)
		time.Sleep(61 * time.Minute)
		code := ask("4", true)
		for range 5 {
			approve(stale, "nobody")
		}
		approve(code, "locked")
		time.Sleep(61 * time.Minute)
		approve(" "+strings.ToLower(ask("4", true)), "<nil>")
		if people, _ := b.People("chat"); len(people) != 1 || people[0].ID != "4" || people[0].Request != "" {
			t.Errorf("the people are %+v", people)
		}
	})
}

func TestPythonHermessFilesAndTheAllowlist(t *testing.T) {
	hash := sha256.Sum256([]byte("\x01\x02ABCD2345"))
	b := newBook(t, map[string]string{
		".env":                       "# mine\r\nCHAT_ALLOWED_USERS=old\r\n",
		"pairing/chat-approved.json": "\ufeff{\"old\": {\"user_name\": \"Bo\", \"approved_at\": 1.5}}\r\n",
		"platforms/pairing/chat-pending.json": fmt.Sprintf(
			`{"00aa": {"hash": "%x", "salt": "0102", "user_id": "new", "user_name": "Cy", "created_at": %d}}`, hash, time.Now().Unix()),
	})
	if who, err := b.Approve("chat", "ABCD2345"); err != nil || who.Name != "Cy" {
		t.Fatal(who, err)
	}
	if err := b.Revoke("chat", "old"); err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]bool{"old": false, "new": true, "": false} {
		if got, err := b.Admitted("chat", id); got != want || err != nil {
			t.Errorf("%q: %v, %v", id, got, err)
		}
	}
	if env, _ := os.ReadFile(b.Home.EnvFile()); string(env) != "# mine\r\nCHAT_ALLOWED_USERS='new'\r\n" {
		t.Errorf(".env is %q", env)
	}
	if err := b.Revoke("chat", "old"); err == nil {
		t.Error("a second revocation passed for done")
	}
}

func TestAFilePastTheLimitIsRefused(t *testing.T) {
	b := newBook(t, map[string]string{"pairing/chat-approved.json": ""})
	if err := os.Truncate(b.Home.Path("pairing", "chat-approved.json"), fsutil.MaxFile+1); err != nil {
		t.Fatal(err)
	}
	code, err := b.Request("chat", "1", "Ann")
	if code != "" || !strings.Contains(fmt.Sprint(err), "chat-approved.json: it is larger than the limit of 64 MiB") {
		t.Errorf("got %q, %v", code, err)
	}
}
