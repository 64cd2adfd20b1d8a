// Package autostart has the system start a profile's window when the user logs in.
package autostart

import (
	"crypto/sha256"
	"fmt"

	"hermes/backend/config"
)

// Entry is one profile's place among the programs that start at login.
type Entry struct {
	name    string
	command []string
}

// For returns the entry that starts program hidden, on a home. It is named for
// the home's folder too, so that a second HERMES_HOME leaves the first one's alone.
func For(program string, home config.Home) Entry {
	sum := sha256.Sum256([]byte(home.Dir))
	return Entry{
		name:    fmt.Sprintf("hermes-%s-%x", home.Profile, sum[:4]),
		command: []string{program, "desktop", "--hidden", "--home=" + home.Root, "--profile=" + home.Profile},
	}
}
