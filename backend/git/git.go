// Package git reads and changes a repository through the user's own git.
//
// Looking never writes to the repository, and never runs a program that its
// configuration names, because a folder that was only opened has not been
// trusted. What the user asks to have done runs hooks and filters as git would in a terminal.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"hermes/backend/diff"
)

// ErrNoRepository is returned for a folder that is not in one.
var ErrNoRepository = errors.New("this folder is not in a git repository")

// Repository is a working tree. It keeps nothing open, and is meant for one request.
type Repository struct {
	Place
	env []string
	// guard is the environment that keeps a look from running anything.
	guard     []string
	hasRemote bool
}

// Open finds the repository that dir is in. Programs get the environment that env returns, and are found on its PATH.
func Open(ctx context.Context, dir string, env func() []string) (*Repository, error) {
	place, ok := Locate(dir)
	if !ok {
		return nil, ErrNoRepository
	}
	r := &Repository{Place: place, env: append(slices.DeleteFunc(env(), redirects), unattended...)}
	return r, r.disarm(ctx)
}

// redirects reports whether a variable would point git at another repository, or change what it prints.
func redirects(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return strings.HasSuffix(name, "_PATHSPECS") ||
		slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIFF_OPTS"}, name)
}

// unattended makes whatever would ask a question fail instead.
var unattended = []string{
	"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never", "GIT_EDITOR=true",
	"GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "NO_COLOR=1",
}

// disarm works out the guard. Filters that the user set up for all
// repositories, such as Git LFS, stay: without them their files would seem changed.
func (r *Repository) disarm(ctx context.Context) error {
	out, err := r.run(ctx, call{program: "git", args: []string{"config", "--list", "--show-scope", "--name-only", "-z"}})
	if err != nil {
		return err
	}
	settings := [][2]string{{"core.fsmonitor", ""}, {"core.hooksPath", os.DevNull}, {"diff.autoRefreshIndex", "false"}}
	for pair := range slices.Chunk(fields(out), 2) {
		scope, key := pair[0], pair[len(pair)-1]
		r.hasRemote = r.hasRemote || strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url")
		if scope != "global" && scope != "system" && (strings.HasPrefix(key, "filter.") || strings.HasPrefix(key, "lfs.extension.")) {
			name := key[:strings.LastIndexByte(key, '.')]
			settings = append(settings, [2]string{name + ".clean", ""}, [2]string{name + ".process", ""}, [2]string{name + ".required", "false"})
		}
	}
	// A partial clone fetches what it lacks, through programs of its choosing.
	r.guard = []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none"}
	n, _ := strconv.Atoi(r.getenv("GIT_CONFIG_COUNT"))
	for i, s := range settings {
		r.guard = append(r.guard, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n+i, s[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n+i, s[1]))
	}
	r.guard = append(r.guard, fmt.Sprint("GIT_CONFIG_COUNT=", n+len(settings)))
	// An older git would ignore all that.
	if out, _ := r.look(ctx, "config", "core.hooksPath"); strings.TrimSpace(out) != os.DevNull {
		return cmp.Or(ctx.Err(), errors.New("this needs git 2.31 or later"))
	}
	return nil
}

func (r *Repository) getenv(name string) string {
	for _, entry := range slices.Backward(r.env) {
		if key, value, _ := strings.Cut(entry, "="); strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Abs returns where a path of the repository is on disk.
func (r *Repository) Abs(path diff.Path) (string, error) {
	if !filepath.IsLocal(string(path)) {
		return "", fmt.Errorf("%q is not a path in the repository", path)
	}
	return filepath.Join(r.Root, string(path)), nil
}

// literal keeps a name with * or : in it from being read as a pattern.
func literal(paths ...diff.Path) (specs []string) {
	for _, path := range paths {
		if path != "" {
			specs = append(specs, ":(literal)"+string(path))
		}
	}
	return specs
}

// fields splits output whose parts each end in a zero byte, leaving out one that was cut short.
func fields(out string) []string {
	parts := strings.Split(out, "\x00")
	return parts[:len(parts)-1]
}

// look runs a command that only reads.
func (r *Repository) look(ctx context.Context, args ...string) (string, error) {
	return r.run(ctx, call{program: "git", args: args, env: r.guard})
}

// do runs a command that the user asked for.
func (r *Repository) do(ctx context.Context, input string, args ...string) (string, error) {
	return r.run(ctx, call{program: "git", args: args, input: input})
}

type call struct {
	program   string
	args, env []string
	input     string
}

// Error is a command's failure, in its own words.
type Error struct {
	Code   int
	Output string
}

func (e *Error) Error() string { return e.Output }

func exitedWith(err error, code int) bool {
	failed, ok := errors.AsType[*Error](err)
	return ok && failed.Code == code
}

// maxOutput is how much of a command's output is kept.
const maxOutput = 4 << 20

func (r *Repository) run(ctx context.Context, c call) (string, error) {
	path, err := r.find(c.program)
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, path, c.args...)
	var stdout, stderr capped
	cmd.Dir, cmd.Env = r.Root, slices.Concat(r.env, c.env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.input), &stdout, &stderr
	cmd.WaitDelay = time.Second // a hook may leave something running that holds the output
	detach(cmd)
	err = cmd.Run()
	switch exit, failed := errors.AsType[*exec.ExitError](err); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return stdout.data.String(), nil
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case failed:
		const shown = 8 << 10
		text := strings.TrimSpace(stdout.data.String() + stderr.data.String())
		text = cmp.Or(text[max(0, len(text)-shown):], fmt.Sprintf("%s %s failed with %v", c.program, c.args[0], err))
		return stdout.data.String(), &Error{exit.ExitCode(), text}
	}
	return "", err
}

// find skips the relative entries of PATH, through which a project could supply the program.
func (r *Repository) find(program string) (string, error) {
	for _, dir := range filepath.SplitList(r.getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed, or not on your PATH", program)
}

// capped keeps the start of what is written to it.
type capped struct{ data bytes.Buffer }

func (c *capped) Write(p []byte) (int, error) {
	c.data.Write(p[:min(len(p), maxOutput-c.data.Len())])
	return len(p), nil
}
