package importer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hermes/backend/config"
	"hermes/backend/memory"
)

// Act is what becomes of one thing.
type Act string

// The acts.
const (
	Add    Act = "add"
	Update Act = "update"
	Remove Act = "remove"
	// Same is for what Hermes has already.
	Same Act = "same"
	Skip Act = "skip"
	Fail Act = "fail"
)

// Changes reports whether the act writes anything.
func (a Act) Changes() bool { return a == Add || a == Update || a == Remove }

// Step is a line of an import's report.
type Step struct {
	Act             Act
	Kind, Name, Why string
}

// Options are the choices of one run.
type Options struct {
	// DryRun writes nothing, and needs no store in the memory.
	DryRun bool
	// Overwrite brings back what was removed here, and replaces files and skills that differ.
	Overwrite bool
}

type run struct {
	*Setup
	Options
	cfg    *config.Config
	memory memory.Memory
	ledger ledger
	// account is this agent's, and backups is where replaced files go.
	account account
	backups string
	steps   []Step
}

// Run merges a setup into the home of a memory, and reports each step, even if it ends with an error.
func Run(ctx context.Context, s *Setup, m memory.Memory, o Options) (steps []Step, err error) {
	home := m.Config.Home
	if !o.DryRun {
		lock := flock.New(home.Path(ledgerFile + ".lock"))
		if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
			return nil, err
		}
		defer lock.Close()
	}
	r := &run{Setup: s, Options: o, memory: m, backups: "backups/import-" + time.Now().Format("20060102-150405.000")}
	if r.cfg, err = config.Load(home); err != nil {
		return nil, err
	}
	if r.ledger, err = readLedger(home.Path(ledgerFile)); err != nil {
		return nil, err
	}
	r.account = account{Source: s.Dir, Entries: map[string]string{}, Values: map[string]string{}}
	maps.Copy(r.account.Entries, r.ledger.Agents[s.Agent.ID].Entries)
	maps.Copy(r.account.Values, r.ledger.Agents[s.Agent.ID].Values)

	r.mergeNotes(ctx, memory.User, "memory.user_char_limit")
	r.mergeNotes(ctx, memory.Notes, "memory.memory_char_limit")
	r.mergeRules()
	r.mergeSettings()
	r.mergeCopies(ctx)
	if r.ledger.Agents[s.Agent.ID] = r.account; !o.DryRun {
		err = r.ledger.write(home.Path(ledgerFile))
	}
	return append(r.steps, s.left...), errors.Join(err, ctx.Err())
}

// do makes a change, unless this is a dry run, and reports its steps or its failure.
func (r *run) do(kind, name string, change func() error, steps ...Step) bool {
	if !r.DryRun {
		if err := change(); err != nil {
			r.steps = append(r.steps, Step{Fail, kind, name, err.Error()})
			return false
		}
	}
	r.steps = append(r.steps, steps...)
	return true
}

// judge compares the digests of a value there and here with that of the last import.
func (r *run) judge(key, there, here string) (act Act, why string) {
	was := r.account.Values[key]
	switch {
	case there == here:
		r.account.Values[key] = there
		return Same, ""
	case here == "" && (was == "" || r.Overwrite):
		return Add, ""
	case here == was:
		return Update, ""
	case here == "":
		return Skip, "you have removed it here"
	case was == "":
		return Skip, "Hermes has one of its own"
	}
	return Skip, "you have changed it here"
}

func (r *run) mergeSettings() {
	for _, s := range r.settings {
		step := Step{Kind: s.kind, Name: strings.TrimPrefix(s.key, "mcp_servers.")}
		if s.kind == "setting" {
			step.Name = fmt.Sprintf("%s: %v", s.key, s.value)
		}
		if step.Act, step.Why = r.judge(s.key, digest(s.value), digest(r.cfg.Written(s.key))); !step.Act.Changes() {
			r.steps = append(r.steps, step)
			continue
		}
		step.Why = s.remark
		if r.do(s.kind, step.Name, func() error { return config.Set(r.cfg.Home, config.Setting{Key: s.key, Value: s.value}) }, step) {
			r.account.Values[s.key] = digest(s.value)
		}
	}
}

func (r *run) mergeCopies(ctx context.Context) {
	home := r.cfg.Home
	skills := findSkills(home.Path("skills"), 4)
	for _, c := range r.copies {
		if ctx.Err() != nil {
			return
		}
		step, to, there := Step{Kind: c.kind, Name: c.to}, home.Path(c.to), digestFiles(c.files)
		if c.kind == "skill" {
			step.Name = path.Base(c.to)
			at := slices.IndexFunc(skills, func(dir string) bool { return strings.EqualFold(filepath.Base(dir), step.Name) })
			if at >= 0 && !slices.Contains(skills, to) {
				r.steps = append(r.steps, Step{Skip, c.kind, step.Name, "Hermes has one of that name, in " + skills[at]})
				continue
			}
		}
		here, err := digestOf(to)
		if err != nil {
			r.steps = append(r.steps, Step{Fail, c.kind, step.Name, err.Error()})
			continue
		}
		switch step.Act, step.Why = r.judge(c.to, there, here); {
		case step.Act == Skip && !r.Overwrite:
			step.Why += "; --overwrite takes " + r.Agent.Name + "'s"
			fallthrough
		case step.Act == Same:
			r.steps = append(r.steps, step)
			continue
		case step.Act != Add:
			step.Act, step.Why = Update, "the old one is kept in "+home.Path("backups")
		}
		if r.do(c.kind, step.Name, func() error { return install(c.files, to, home.Path(r.backups, c.to)) }, step) {
			r.account.Values[c.to] = there
		}
	}
}

// digestOf counts the files that an import would leave out too, since only the user can have put them there.
func digestOf(root string) (string, error) {
	if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	var others []file
	files, err := readFiles(root, func(name, _ string) { others = append(others, file{name: name}) })
	return digestFiles(append(files, others...)), err
}
