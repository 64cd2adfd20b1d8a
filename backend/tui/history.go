package tui

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"hermes/backend/fsutil"
)

// history is what has been sent, in Python Hermes's file: each line of an
// entry starts with +, and any other line ends it.
type history struct {
	path    string
	entries []string
	// back is how many entries back the composer is, and draft what it held before.
	back  int
	draft string
}

func readHistory(path string) history {
	h := history{path: path}
	text, _ := fsutil.ReadText(path) // without one, there is nothing to recall
	var lines []string
	for line := range strings.Lines(text + "\n\n") {
		if rest, ok := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "+"); ok {
			lines = append(lines, rest)
		} else if lines != nil {
			h.entries, lines = append(h.entries, strings.Join(lines, "\n")), nil
		}
	}
	h.entries = slices.Compact(h.entries)
	return h
}

// add keeps an entry, and stores it in a form that has no secrets.
func (h *history) add(text, masked string) error {
	const longestStored = 16 << 10
	if h.back = 0; text == "" || len(h.entries) > 0 && h.entries[len(h.entries)-1] == text {
		return nil
	}
	if h.entries = append(h.entries, text); len(text) > longestStored {
		return nil
	}
	f, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString("\n# " + time.Now().Format(time.DateTime) + "\n+" + strings.ReplaceAll(masked, "\n", "\n+") + "\n")
	return errors.Join(err, f.Close())
}

func (h *history) step(by int, current string) (text string, ok bool) {
	back := h.back - by
	if back < 0 || back > len(h.entries) {
		return "", false
	}
	if h.back == 0 {
		h.draft = current
	}
	if h.back = back; back == 0 {
		return h.draft, true
	}
	return h.entries[len(h.entries)-back], true
}
