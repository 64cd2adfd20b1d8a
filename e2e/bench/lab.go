package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"hermes/e2e/modelserver"
)

// A lab is where agents run: throwaway folders, the model, and a proxy that
// refuses every other host, because Crush's update check cannot be turned off.
type lab struct {
	dir   string
	model *modelserver.Server
	proxy *httptest.Server

	mu      sync.Mutex
	refused map[string]bool
}

// A sample is the cost of one run.
type sample struct {
	wall, cpu time.Duration
	// peak is the resident memory of the largest process, in bytes, or 0 if unknown.
	peak int64
	// gaps are the times from one request of the task to the next.
	gaps         []time.Duration
	firstRequest int
}

func openLab() (*lab, error) {
	model, err := modelserver.Start()
	if err != nil {
		return nil, err
	}
	l := &lab{model: model, refused: map[string]bool{}}
	if l.dir, err = os.MkdirTemp("", "bench"); err != nil {
		model.Close()
		return nil, err
	}
	l.proxy = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.refused[r.Host] = true
		w.WriteHeader(http.StatusForbidden)
	}))
	return l, nil
}

func (l *lab) close() {
	l.proxy.Close()
	l.model.Close()
	_ = os.RemoveAll(l.dir)
}

func (l *lab) refusedHosts() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Sorted(maps.Keys(l.refused))
}

// admit gives an agent a home and an empty repository, and runs it once so
// that what it does only on its first start is not measured.
func (l *lab) admit(ctx context.Context, a *agent) error {
	files := map[string]string{a.configFile: strings.ReplaceAll(a.config, "{url}", l.model.URL)}
	maps.Copy(files, a.more)
	err := errors.Join(uncache(a.program), os.MkdirAll(l.path(a, "project"), 0o700), os.MkdirAll(l.path(a, "tmp"), 0o700))
	for name, text := range files {
		file := l.path(a, "home", name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600))
	}
	if err != nil {
		return err
	}
	if out, err := l.command(ctx, a, "git", "init").CombinedOutput(); err != nil {
		return fmt.Errorf("git init: %w\n%s", err, out)
	}
	out, err := l.command(ctx, a, a.program, "--version").Output()
	words := strings.Fields(string(out))
	if err != nil || len(words) == 0 {
		return errors.Join(fmt.Errorf("%s did not tell its version", a.program), err)
	}
	a.version = words[len(words)-1]
	_, err = l.run(ctx, a, 1)
	return err
}

func (l *lab) path(a *agent, elem ...string) string {
	return filepath.Join(l.dir, a.command, filepath.Join(elem...))
}

// command inherits only PATH, so the user's keys and settings stay out.
func (l *lab) command(ctx context.Context, a *agent, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = l.path(a, "project"), time.Second
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + l.path(a, "home"), "TMPDIR=" + l.path(a, "tmp"), "DO_NOT_TRACK=1",
		"HTTP_PROXY=" + l.proxy.URL, "HTTPS_PROXY=" + l.proxy.URL, "NO_PROXY=127.0.0.1",
	}, a.env...)
	return cmd
}

// run has the agent run that many commands and then answer.
func (l *lab) run(ctx context.Context, a *agent, steps int) (sample, error) {
	l.model.Reset()
	for i := range steps {
		// Commands differ, as agents stop a loop. The quotes keep the output out of the command's own text.
		l.model.Script(modelserver.Step{WithTools: true, Calls: []modelserver.Call{a.shell(fmt.Sprintf("echo 'step' %d", i))}})
	}
	l.model.Script(modelserver.Step{Text: "Done."})

	ctx, cancel := context.WithTimeout(ctx, time.Minute+time.Duration(steps)*time.Second)
	defer cancel()
	var output bytes.Buffer
	cmd := l.command(ctx, a, a.program, append(slices.Clone(a.args), "Do the task.")...)
	cmd.Stdout, cmd.Stderr = &output, &output
	forgetOwnPeak()
	start := time.Now()
	err := cmd.Run()
	s := sample{wall: time.Since(start)}
	if err == nil {
		s.cpu, s.peak = cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), peakMemory(cmd.ProcessState)
		err = s.addRequests(l.model.Requests(), steps)
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w\n%s%s", a.name, err, &output, strings.Join(l.model.Rejections(), "\n"))
	}
	return s, nil
}

// addRequests fails unless every command really ran: skipping one would be fast.
func (s *sample) addRequests(requests []modelserver.Request, steps int) error {
	requests = slices.DeleteFunc(requests, func(r modelserver.Request) bool { return len(r.Tools) == 0 }) // titles
	if len(requests) != steps+1 {
		return fmt.Errorf("it made %d requests for %d steps", len(requests), steps)
	}
	s.firstRequest = len(requests[0].Body)
	for i, r := range requests[1:] {
		if result := r.Last().Text; !strings.Contains(result, fmt.Sprint("step ", i)) {
			return fmt.Errorf("the result of step %d lacks the command's output: %s", i, result)
		}
		s.gaps = append(s.gaps, r.At.Sub(requests[i].At))
	}
	return nil
}
