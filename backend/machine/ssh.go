package machine

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"
)

// SSH runs the system's ssh, so the user's config, agent and known hosts all count.
// What is left empty is theirs to decide.
type SSH struct {
	Host, User, Key string
	Port            int
	// Config is read in place of ~/.ssh/config.
	Config string
}

func (s SSH) String() string {
	if s.User != "" {
		return s.User + "@" + s.Host
	}
	return s.Host
}

func (s SSH) route() (route, error) {
	if s.Host == "" {
		return route{}, errors.New("no host is named")
	}
	// Nobody could answer a prompt, and what the config adds to a login is not wanted for each command.
	common := []string{"-e", "none"}
	for _, option := range []string{"BatchMode=yes", "ServerAliveInterval=20", "RemoteCommand=none", "ClearAllForwardings=yes", "PermitLocalCommand=no"} {
		common = append(common, "-o", option)
	}
	for _, option := range [][]string{{"-F", s.Config}, {"-l", s.User}, {"-i", s.Key}} {
		if option[1] != "" {
			common = append(common, option...)
		}
	}
	if s.Port != 0 {
		common = append(common, "-p", strconv.Itoa(s.Port))
	}
	r := route{
		patience: time.Minute,
		advice:   "`ssh " + s.String() + "` must log in without a question: accept the host's key there once, and add your own key to ssh-agent.",
	}
	var master, shared []string
	if runtime.GOOS != "windows" { // whose ssh cannot share a connection
		dir, err := os.MkdirTemp("/tmp", "hermes-ssh-") // TMPDIR may be too long for a socket
		if err != nil {
			return r, err
		}
		socket := filepath.Join(dir, "socket")
		master = []string{"-S", socket, "-o", "ControlMaster=yes", "-o", "ControlPersist=no"}
		shared = []string{"-S", socket, "-o", "ControlMaster=no"}
		r.release = func() { _ = os.RemoveAll(dir) }
	}
	r.link = slices.Concat([]string{"ssh", "-T"}, common, master, []string{"--", s.Host, "exec sh"})
	r.task = func(file string, tty bool) []string {
		mode := "-T"
		if tty {
			mode = "-tt"
		}
		return slices.Concat([]string{mode, "-q"}, common, shared, []string{"--", s.Host, "exec sh " + Quote(file)})
	}
	return r, nil
}
