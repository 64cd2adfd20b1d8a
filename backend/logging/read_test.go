package logging

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestFollowingLosesNoLineWhenTheLogMovesAside(t *testing.T) {
	path := filepath.Join(t.TempDir(), "hermes.log")
	log, r := New(path, nil), Reader{Path: path, Least: slog.LevelWarn}
	log.Warn("a")
	log.Info("quiet level=ERROR ")
	lines, err := r.Tail(5)
	log.Error("b")
	if err := os.Rename(path, path+".1"); err != nil {
		t.Fatal(err)
	}
	log.Warn("c")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	failed := r.Follow(ctx, func(line string) error {
		if lines = append(lines, line); len(lines) == 3 {
			log.Warn("d")
		} else if len(lines) == 4 {
			cancel()
		}
		return nil
	})
	var got strings.Builder
	for _, line := range lines {
		got.WriteString(line[len(line)-1:])
	}
	if last, _ := r.Tail(3); got.String() != "abcd" || err != nil || failed != nil || len(last) == 0 {
		t.Error(lines, err, failed)
	}
}
