// Package doctor tries each thing that Hermes depends on, and says how to put right what fails.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/config"
	"hermes/backend/machine"
	"hermes/backend/provider"
	"hermes/backend/redact"
	"hermes/backend/store"
	"hermes/backend/terminal"
)

// Status is how a check went.
type Status string

// A Warning is for what Hermes can do without. A Fault stops it, or something that the settings ask for.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Fault   Status = "fault"
)

// Check is one finding.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

func fine(detail string) Check { return Check{Status: OK, Detail: detail} }

func warning(detail, fix string) Check { return Check{Status: Warning, Detail: detail, Fix: fix} }

func fault(detail, fix string) Check { return Check{Status: Fault, Detail: detail, Fix: fix} }

// Doctor needs no engine, since it is wanted most when none will start.
type Doctor struct {
	// Config is the defaults if Broken is set.
	Config *config.Config
	Broken error
	// Warnings are about settings that will not take effect.
	Warnings []string
	Secrets  *redact.Masker
	// Env is the environment for programs.
	Env func() []string
	// Backend says where the agent's commands run.
	Backend func() (machine.Options, error)
	// Quick asks the model nothing, and starts no browser or backend.
	Quick bool

	path string
}

// patience is for each check.
const patience = 45 * time.Second

// Run makes all the checks at once.
func (d Doctor) Run(ctx context.Context) []Check {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	d.path = terminal.LoginPath("") // a cached answer may be the very fault
	all := []struct {
		name string
		run  func(context.Context) Check
	}{
		{"Home", d.home}, {"Settings", d.settings}, {"Keys", d.keys}, {"Model", d.model}, {"Database", d.database},
		{"Shell", d.shell}, {"git", d.git}, {"gh", d.gh}, {"ripgrep", d.ripgrep}, {"Browser", d.browser},
		{"Backend", d.backend}, {"Python", d.python}, {"Hooks", d.hooks}, {"Scheduled jobs", d.jobs},
		{"Web search", d.webSearch}, {"Images", d.images}, {"Home Assistant", d.homeAssistant},
		{"Speech to text", d.recogniser}, {"Text to speech", d.voice}, {"MCP servers", d.mcpServers}, {"PATH", d.namesakes},
	}
	checks := make([]Check, len(all))
	var wg sync.WaitGroup
	for i, c := range all {
		wg.Go(func() {
			found := c.run(ctx)
			checks[i] = Check{c.name, found.Status, d.Secrets.Mask(found.Detail), d.Secrets.Mask(found.Fix)}
		})
	}
	wg.Wait()
	return checks
}

func (d Doctor) home(context.Context) Check {
	dir := d.Config.Home.Dir
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		var probe string
		if probe, err = os.MkdirTemp(dir, ".hermes-"); err == nil {
			err = os.Remove(probe)
		}
	}
	if err != nil {
		return fault(err.Error(), "Make "+dir+" yours to write in, or set HERMES_HOME to a folder that is.")
	}
	return fine(dir)
}

func (d Doctor) settings(context.Context) Check {
	file := d.Config.Home.ConfigFile()
	switch _, err := os.Stat(file); {
	case d.Broken != nil:
		return fault(d.Broken.Error(), "Correct that file. `hermes config edit` opens config.yaml, and `hermes snapshot` lists earlier states.")
	case len(d.Warnings) > 0:
		return warning(strings.Join(d.Warnings, "\n"), "Change those settings with `hermes config edit`.")
	case err != nil:
		return fine("no config.yaml, so the defaults hold")
	}
	return fine(file)
}

func (d Doctor) keys(context.Context) Check {
	file := d.Config.Home.EnvFile()
	info, err := os.Stat(file)
	if err != nil {
		return fine("no .env, so they come from the environment")
	} else if runtime.GOOS != "windows" && info.Mode()&0o077 != 0 {
		return warning("other users may be able to read "+file, fmt.Sprintf("Run chmod 600 %q.", file))
	}
	return fine(file)
}

// smallWindow is in tokens. The instructions and tools alone take about 5,000.
const smallWindow = 16_000

func (d Doctor) model(ctx context.Context) Check {
	if d.Broken != nil {
		return warning("not tried, as the settings cannot be read", "Correct them first.")
	}
	route, err := provider.Resolve(d.Config, config.Target{})
	if err != nil {
		return fault(err.Error(), "Run `hermes model`.")
	}
	what := route.Model + " at " + route.Name
	if d.Quick {
		return fine(what + ", not tried")
	}
	client := provider.NewClient(provider.Options{OnSecret: func(key string) { d.Secrets.Add(key) }})
	defer client.Close()
	route.Retries = 0
	if err = client.Check(ctx, route); err == nil {
		if client.Info(route).Window == 0 {
			client.Refresh(ctx, route)
		}
		if window := client.Info(route).Window; window > 0 && window < smallWindow {
			return warning(fmt.Sprintf("%s answers, but its context window of %d tokens leaves no room to work", what, window),
				"Raise the context length where the model is served: OLLAMA_CONTEXT_LENGTH for Ollama, -c for llama.cpp.")
		}
		return fine(what + " answers")
	}
	fix := "`hermes model` picks another, or takes a new key."
	if failed, ok := errors.AsType[*provider.Error](err); ok {
		fix = strings.TrimSpace(failed.Hint() + " " + fix)
	} else if ctx.Err() != nil {
		err = fmt.Errorf("%s gave no answer in %v", what, patience)
	}
	return fault(err.Error(), fix)
}

func (d Doctor) database(context.Context) Check {
	file := d.Config.Home.Path("hermes.db")
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return fine("none yet")
	}
	var n int
	db, err := store.Open(file)
	if err == nil {
		if err = db.Check(); err == nil {
			n, err = db.Count()
		}
		err = errors.Join(err, db.Close())
	}
	if err != nil {
		return fault(err.Error(), "Go back to a sound one with `hermes snapshot restore ID` or `hermes import FILE`, or quit Hermes and move "+file+" away to start afresh.")
	}
	return fine("sound, with " + english.Plural(n, "conversation", ""))
}

// Build says which program this is.
type Build struct {
	Version string `json:"version"`
	Commit  string `json:"commit,omitempty"`
	Go      string `json:"go"`
	System  string `json:"system"`
	Program string `json:"program"`
}

// version is set by the linker, to what build/version.sh prints.
var version string

// ThisBuild reads what the compiler and the linker recorded.
func ThisBuild() Build {
	b := Build{Version: "(devel)", Go: runtime.Version(), System: runtime.GOOS + "/" + runtime.GOARCH}
	b.Program, _ = os.Executable()
	if info, ok := debug.ReadBuildInfo(); ok {
		b.Version = cmp.Or(version, info.Main.Version, b.Version)
		for _, s := range info.Settings {
			if s.Key == "vcs.revision" {
				b.Commit = s.Value
			}
		}
	}
	return b
}
