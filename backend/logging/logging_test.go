package logging

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/redact"
)

func TestLinesAreMaskedAndAFullLogMovesAside(t *testing.T) {
	const secret = `made-up "pass\word`
	var secrets redact.Masker
	secrets.Add(secret)
	path := filepath.Join(t.TempDir(), "logs", "hermes.log")
	log := New(path, &secrets)

	log.Info("first")
	if err := os.Truncate(path, maxSize+1); err != nil {
		t.Fatal(err)
	}
	log.Error("second", "error", "refused "+secret)

	old, _ := os.ReadFile(path + ".1")
	now, _ := os.ReadFile(path)
	if !strings.Contains(string(old), "first") || strings.Count(string(now), "\n") != 1 || !strings.Contains(string(now), "refused "+redact.Mark) {
		t.Errorf("the log holds %.200q", now)
	}
}
