//go:build unix

package terminal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"hermes/backend/fsutil"
)

const (
	systemPath   = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
	loginTimeout = 5 * time.Second
	// An answer also depends on files that we do not know of, so it expires.
	answerLife, failureLife = 24 * time.Hour, 10 * time.Minute
)

// LoginPath returns our PATH merged with that of the user's login shell.
//
// A login shell can take a second to start, so its answer is kept in cacheDir
// until one of its start-up files changes. With no cacheDir it is always asked.
func LoginPath(cacheDir string) string {
	login, inherited := cachedLoginPath(cacheDir, loginShell()), os.Getenv("PATH")
	switch os.Getenv("TERM") {
	case "", "dumb", "linux": // started by a desktop or a service manager
		return mergePaths(login, inherited)
	}
	// Started from a terminal, where the user may have activated an environment.
	return mergePaths(inherited, login)
}

func loginShell() string {
	if shell := os.Getenv("SHELL"); shell != "" {
		return shell
	}
	if runtime.GOOS == "darwin" {
		return "/bin/zsh"
	}
	return findDialect().argv[0]
}

// interactiveShell returns how to start the user's shell, and its name. As in
// each system's own terminal, it is a login shell only on macOS.
func interactiveShell() (argv []string, name string) {
	shell := loginShell()
	if _, err := exec.LookPath(shell); err != nil {
		shell = findDialect().argv[0]
	}
	argv = tethered(shell)
	if runtime.GOOS == "darwin" {
		argv = append(argv, "-l")
	}
	return argv, filepath.Base(shell)
}

func cachedLoginPath(cacheDir, shell string) string {
	if cacheDir == "" {
		return askLoginPath(shell, loginTimeout)
	}
	var cache struct {
		Stamp   string    `json:"stamp"`
		Expires time.Time `json:"expires"`
		Path    string    `json:"path"`
	}
	file, stamp := filepath.Join(cacheDir, "login-path.json"), startupStamp(shell)
	data, _ := os.ReadFile(file)
	if json.Unmarshal(data, &cache) == nil && cache.Stamp == stamp && time.Now().Before(cache.Expires) {
		return cache.Path
	}
	cache.Stamp, cache.Expires = stamp, time.Now().Add(failureLife)
	if path := askLoginPath(shell, loginTimeout); path != "" {
		cache.Path, cache.Expires = path, time.Now().Add(answerLife)
	}
	if data, err := json.Marshal(cache); err == nil && os.MkdirAll(cacheDir, 0o700) == nil {
		_ = fsutil.WriteAtomic(file, data, 0o600) // without a cache we are only slower
	}
	return cache.Path
}

// startupStamp changes when a file that usually sets PATH does.
func startupStamp(shell string) string {
	home := os.Getenv("HOME")
	var stamp strings.Builder
	stamp.WriteString(shell + " " + home)
	for _, place := range []struct{ dir, names string }{
		{"/etc", "profile profile.d paths paths.d zprofile zshrc zsh/zprofile zsh/zshrc"},
		{home, ".profile .bash_profile .bash_login .bashrc .cshrc .tcshrc .nvm/alias/default"},
		{cmp.Or(os.Getenv("ZDOTDIR"), home), ".zshenv .zprofile .zshrc .zlogin"},
		{cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config"), "fish/config.fish fish/conf.d fish/fish_variables"},
	} {
		for name := range strings.FieldsSeq(place.names) {
			if info, err := os.Stat(filepath.Join(place.dir, name)); err == nil {
				fmt.Fprintf(&stamp, " %s:%d:%d", name, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return stamp.String()
}

// askLoginPath returns "" if the shell fails or takes too long.
func askLoginPath(shell string, limit time.Duration) string {
	// The marker sets the answer apart from greetings. Every shell can run env,
	// which prints PATH in one form, whatever the shell makes of it.
	const marker = "hermes-environment"
	argv := []string{shell, "-l", "-i", "-c", "echo; echo " + marker + "; /usr/bin/env"}
	if strings.HasSuffix(shell, "csh") {
		argv = append(argv[:1], argv[2:]...) // takes -l only on its own
	}
	// A bare environment keeps keys from start-up files, and this run's PATH from the cache.
	env := environ{"PATH": systemPath, "SHELL": shell, "TERM": "dumb"}
	for _, name := range []string{"HOME", "USER", "LOGNAME", "LANG", "TMPDIR", "ZDOTDIR", "XDG_CONFIG_HOME"} {
		if value, ok := os.LookupEnv(name); ok {
			env[name] = value
		}
	}
	var c crew
	defer c.close()
	j, err := c.start(launch{argv: tethered(argv...), env: env.list(), dir: nearestDir(cmp.Or(env["HOME"], "/"))})
	if err != nil {
		return ""
	}
	await(limit, j.done)
	_, answer, _ := strings.Cut(j.log.Tail(tailSize), "\n"+marker)
	_, answer, _ = strings.Cut(answer, "\nPATH=")
	path, _, _ := strings.Cut(answer, "\n")
	return path
}
