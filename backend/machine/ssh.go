package machine

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"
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
		dir, release, err := socketDir("/tmp") // TMPDIR may be too long for a socket
		if err != nil {
			return r, err
		}
		socket := filepath.Join(dir, "socket")
		master = []string{"-S", socket, "-o", "ControlMaster=yes", "-o", "ControlPersist=no"}
		shared = []string{"-S", socket, "-o", "ControlMaster=no"}
		r.release = release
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

// socketDir makes a private folder, which is locked for as long as it is in use. It first removes those of processes that were killed.
func socketDir(parent string) (dir string, release func(), err error) {
	const pattern = "hermes-ssh-*"
	lockOf := func(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }
	others, _ := filepath.Glob(filepath.Join(parent, pattern))
	for _, other := range others {
		if info, err := os.Lstat(other); err != nil || !info.IsDir() || time.Since(info.ModTime()) < time.Minute {
			continue // a new one may not be locked yet
		}
		lock := lockOf(other)
		if free, _ := lock.TryLock(); free {
			_ = os.RemoveAll(other)
			_ = lock.Close()
		}
	}
	if dir, err = os.MkdirTemp(parent, pattern); err != nil {
		return "", nil, err
	}
	lock := lockOf(dir)
	_ = lock.Lock() // where it cannot be locked, no other process takes it for free
	return dir, func() {
		_ = os.RemoveAll(dir)
		_ = lock.Close()
	}, nil
}
