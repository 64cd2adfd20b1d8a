package chrome

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hermes/backend/fsutil"
)

// ErrNoDisplay is why a headed browser cannot start on a server.
var ErrNoDisplay = errors.New("there is no display to show a browser on (neither DISPLAY nor WAYLAND_DISPLAY is set)")

func checkDisplay(o Options, system string) error {
	env := o.Env
	if env == nil {
		env = os.Environ()
	}
	names := func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return value != "" && (name == "DISPLAY" || name == "WAYLAND_DISPLAY")
	}
	if o.Headed && system != "darwin" && system != "windows" && !slices.ContainsFunc(env, names) {
		return ErrNoDisplay
	}
	return nil
}

// checkSnap explains what the browser would report only as a lock that it cannot take.
func checkSnap(o Options, home string) error {
	inHome, _ := filepath.Rel(home, o.Profile)
	if !fsutil.Within(home, o.Profile) || !strings.HasPrefix(inHome, ".") || !isSnap(o.Executable) {
		return nil
	}
	return fmt.Errorf("%s is a snap, which may not write to %s. Install Chrome, Edge or Brave from its maker's own package, "+
		"or set HERMES_HOME to a folder in your home whose name does not start with a dot", o.Executable, o.Profile)
}

// isSnap also knows the small script that Ubuntu installs in the browser's place.
func isSnap(path string) bool {
	if target := fsutil.Resolve(path); filepath.Base(target) == "snap" || strings.HasPrefix(target, "/snap/") {
		return true
	}
	if info, err := os.Stat(path); err != nil || info.Size() > 16<<10 {
		return false
	}
	script, _ := os.ReadFile(path)
	return bytes.Contains(script, []byte("/snap/bin/"))
}
