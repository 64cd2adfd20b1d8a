//go:build !darwin || cgo

package panel

import (
	"testing"

	"hermes/backend/chat"
)

func TestATitleHasNoMnemonic(t *testing.T) {
	for system, want := range map[string]string{"linux": "● R&D__x", "windows": "● R&&D_x", "darwin": "● R&D_x"} {
		if got := label(chat.Heading{Title: "R&D_x", Waiting: true}, system); got != want {
			t.Errorf("on %s it is %q, want %q", system, got, want)
		}
	}
}
