package textfile

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestLongLinesAreNotHeld(t *testing.T) {
	s := Scanner{MaxLine: 8}
	var lines []string
	err := s.Scan(t.Context(), strings.NewReader(strings.Repeat("x", 1<<20)+"\r\n\nlast"), func(_ int, line []byte) bool {
		lines = append(lines, string(line))
		return true
	})
	if err != nil || !slices.Equal(lines, []string{"xxxxxxxx", "", "last"}) || cap(s.line) > 64 {
		t.Errorf("got %q, %v, with a buffer of %d bytes", lines, err, cap(s.line))
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, "line\n"), nil }

func TestScanCanBeStopped(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := Scanner{MaxLine: 8}
	if err := s.Scan(ctx, endless{}, func(int, []byte) bool { cancel(); return true }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
