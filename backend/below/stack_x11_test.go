//go:build !windows && !darwin

package below

import (
	"strings"
	"testing"
)

func TestSaysWhyWaylandCannotBeAsked(t *testing.T) {
	t.Setenv("WAYLAND_DISPLAY", "wayland-0")
	if r := Look(t.Context()); !strings.Contains(r.Error, "Wayland") || r.Window != nil {
		t.Errorf("got %+v", r)
	}
}
