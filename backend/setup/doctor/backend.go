package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/child"
	"hermes/backend/hook"
	"hermes/backend/machine"
	"hermes/backend/terminal"
)

// backend runs a command where the agent's would run.
func (d Doctor) backend(ctx context.Context) Check {
	const fix = "Correct the terminal settings, or go back to this machine with `hermes config set terminal.backend local`."
	o, err := d.Backend()
	switch {
	case err != nil:
		return fault(err.Error(), fix)
	case o.Transport == nil:
		return fine("this machine")
	case d.Quick:
		return fine(o.Transport.String() + ", not tried")
	}
	o.Env = func() []string { return append(d.Env(), "PATH="+d.path) }
	m, shell := machine.New(o), terminal.NewShell(terminal.Options{})
	shell.Use(m)
	defer shell.Close()
	switch ran, err := shell.Run(ctx, terminal.Command{Text: "exit 7"}, 0, nil); {
	case errors.Is(err, context.DeadlineExceeded):
		return fault(fmt.Sprintf("%s gave no answer in %v", m, patience), "If an image has to be fetched, pull it first. "+fix)
	case err != nil:
		return fault(err.Error(), fix)
	case ran.ExitCode != 7:
		return fault(fmt.Sprintf("%s does not run commands: %s", m, strings.TrimSpace(ran.Output.Tail(500))), fix)
	case !m.Facts().Python:
		return warning(fmt.Sprintf("%s runs commands, but has no Python", m), "Install Python 3 there, for execute_code.")
	}
	return fine(fmt.Sprintf("%s (%s), in %s", m, m.Facts().System, m.Facts().Dir))
}

func (d Doctor) python(ctx context.Context) Check {
	if o, _ := d.Backend(); o.Transport != nil {
		return fine("not needed here, since scripts run on the backend")
	}
	version, err := d.firstLine(ctx, "python3", "--version")
	if err != nil {
		version, _ = d.firstLine(ctx, "python", "--version")
	}
	if !strings.HasPrefix(version, "Python 3") {
		return warning(cmp.Or(version, fmt.Sprint(err)), "Install Python 3, for execute_code.")
	}
	return fine(version)
}

// hooks runs none of them. Those that lack consent are among the warnings about settings.
func (d Doctor) hooks(context.Context) Check {
	hooks, _ := hook.Parse(d.Config.Hooks)
	given, _ := hook.Consents(d.Config.Home.Path(hook.ConsentFile)).Read()
	dir, _ := os.Getwd()
	allowed := 0
	var changed Check
	for _, h := range hooks {
		if _, err := child.LookPath(h.Program(), dir, []string{"PATH=" + d.path}); err != nil {
			return fault(fmt.Sprintf("the %s cannot start: %v", h, err), "Correct its command in config.yaml, or make the file executable.")
		}
		if i := slices.IndexFunc(given, func(c hook.Consent) bool { return c.Covers(h) }); i >= 0 {
			if allowed++; given[i].Predates(h.Script(dir)) {
				changed = warning(fmt.Sprintf("the script of the %s has changed since you allowed it", h), "Read it, then run `hermes hooks approve` or `hermes hooks revoke` on it.")
			}
		}
	}
	if len(hooks) == 0 {
		return fine("none")
	}
	return cmp.Or(changed, fine(fmt.Sprintf("%s, %d allowed", english.Plural(len(hooks), "hook", ""), allowed)))
}
