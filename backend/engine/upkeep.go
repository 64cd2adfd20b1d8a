package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/instance"
	"hermes/backend/logging"
	"hermes/backend/machine"
	"hermes/backend/provider"
	"hermes/backend/redact"
	"hermes/backend/session"
	"hermes/backend/setup/doctor"
)

// upkeepCommands look after the installation and its folders.
func (e *Engine) upkeepCommands() []command.Command {
	return append(command.Profiles(Secrets), command.Snapshot(e.Sessions), e.worktreeCommand(), command.Command{
		Name: "config", Summary: "Show the main settings, and those that you have changed",
		Run: func(context.Context, command.Call) (command.Result, error) { return e.configRows() },
	}, command.Command{
		Name: "version", Summary: "Show which build of Hermes this is",
		Run: func(context.Context, command.Call) (command.Result, error) { return Version(), nil },
	}, command.Command{
		Name: "debug", Summary: "Write a report for finding a fault, with secrets masked",
		Run: func(ctx context.Context, _ command.Call) (command.Result, error) { return e.DebugReport(ctx) },
	})
}

// rows makes a table of labels and values, and leaves out those that have no value.
func rows(pairs ...string) (table []command.Row) {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			table = append(table, command.Row{Label: pair[0], Value: pair[1]})
		}
	}
	return table
}

// Version describes this build.
func Version() command.Result {
	b := doctor.ThisBuild()
	return command.Result{Data: b, Rows: rows("Hermes", b.Version, "Commit", b.Commit, "Built with", b.Go, "System", b.System, "Program", b.Program)}
}

func (e *Engine) configRows() (command.Result, error) {
	cfg, err := e.Settings.Current()
	table := rows("File", e.Home.ConfigFile())
	entries := e.Form().Entries()
	for _, field := range config.Fields() {
		entry := entries[field.Key]
		if !entry.Changed && entry.Variable == "" && !slices.Contains([]string{"model.default", "model.provider", "agent.max_turns", "approvals.mode"}, field.Key) {
			continue
		}
		values := slices.Clone(entry.Value.Items)
		for _, pick := range entry.Value.Models {
			values = append(values, strings.TrimPrefix(pick.Provider+":"+pick.Model, ":"))
		}
		table = append(table, rows(field.Key, session.OneLine(cmp.Or(entry.Value.Text, strings.Join(values, ", ")), 120))...)
	}
	table = append(table, rows("agent.disabled_toolsets", e.Mask(strings.Join(cfg.Agent.DisabledToolsets, ", ")))...)
	return command.Result{Rows: table, Text: "The rest have their defaults. hermes config show prints them all."}, err
}

// Status is how a profile stands. Finding out uses no network.
type Status struct {
	Version  string `json:"version"`
	Profile  string `json:"profile"`
	Home     string `json:"home"`
	Model    string `json:"model"`
	Provider string `json:"provider"`
	// Problem is why no turn can start.
	Problem       string   `json:"problem,omitempty"`
	Connected     []string `json:"connected"`
	Approvals     string   `json:"approvals"`
	Toolsets      []string `json:"toolsets"`
	Conversations int      `json:"conversations"`
	WindowOpen    bool     `json:"windowOpen"`
	TurnRunning   bool     `json:"turnRunning"`
}

// Status sums up the profile.
func (e *Engine) Status() (command.Result, error) {
	cfg, broken := e.Settings.Current()
	route, unusable := provider.Resolve(cfg, config.Target{})
	s := Status{
		Version: doctor.ThisBuild().Version, Profile: e.Home.Profile, Home: e.Home.Dir, Model: route.Model, Provider: e.Mask(route.Name),
		Approvals: cfg.Approvals.Mode, Connected: []string{}, Toolsets: []string{},
		WindowOpen: instance.Held(e.Home.Path("run", "window")), TurnRunning: session.Busy(e.Home.Path("run")),
	}
	if problem := cmp.Or(broken, unusable); problem != nil {
		s.Problem = e.Mask(problem.Error())
	}
	for _, c := range e.Form().Connections() {
		key := map[string]string{
			"file": c.Variable + " in .env", "environment": c.Variable + " in the environment", "missing": c.Variable + " is not set",
			"config": "key in config.yaml", "command": "key from a command", "none": "no key",
		}[c.Key]
		s.Connected = append(s.Connected, e.Mask(c.Name+" ("+key+")"))
	}
	for _, set := range e.Toolsets() {
		if slices.ContainsFunc(set.Tools, func(t ToolStatus) bool { return t.Available }) {
			s.Toolsets = append(s.Toolsets, set.Name)
		}
	}
	var err error
	s.Conversations, err = e.Store.Count()
	yes := map[bool]string{true: "yes", false: "no"}
	return command.Result{Data: s, Rows: rows(
		"Hermes", s.Version, "Profile", s.Profile, "Home", s.Home, "Model", s.Model, "Provider", s.Provider, "Problem", s.Problem,
		"Connected", strings.Join(s.Connected, "\n"), "Approvals", s.Approvals, "Toolsets", strings.Join(s.Toolsets, ", "),
		"Conversations", strconv.Itoa(s.Conversations), "Window open", yes[s.WindowOpen], "Turn running", yes[s.TurnRunning],
	)}, err
}

// Doctor examines a home, even one on which no engine opens.
func Doctor(home config.Home) doctor.Doctor {
	if e, err := Open(home, Options{Surface: Pipe()}); err == nil {
		defer e.Close()
		return e.doctor(e.Warnings())
	}
	return (&Engine{Home: home, Settings: config.NewLive(home), secrets: &redact.Masker{}}).doctor(nil)
}

func (e *Engine) doctor(warnings []string) doctor.Doctor {
	cfg, broken := e.Settings.Current()
	e.secrets.Add(Secrets(cfg)...)
	backend := func() (machine.Options, error) { return e.machineFor(cfg, e.StartDir()) }
	return doctor.Doctor{Config: cfg, Broken: broken, Warnings: warnings, Secrets: e.secrets, Env: e.childEnv, Backend: backend}
}

// DebugReport writes what somebody who helps would ask for. It has no conversation, and is sent nowhere.
func (e *Engine) DebugReport(ctx context.Context) (command.Result, error) {
	var text strings.Builder
	for _, row := range Version().Rows {
		fmt.Fprintf(&text, "%s: %s\n", row.Label, row.Value)
	}
	d := e.doctor(e.Warnings())
	d.Quick = true
	text.WriteString("\n== Checks\n")
	for _, c := range d.Run(ctx) {
		fmt.Fprintf(&text, "%s: %s: %s\n", c.Name, c.Status, c.Detail)
	}
	settings, err := d.Config.Shown(e.secrets.Mask, redact.Mark)
	if err != nil {
		return command.Result{}, err
	}
	lines, err := (&logging.Reader{Path: e.Home.Path("logs", "hermes.log")}).Tail(200)
	if err != nil {
		lines = append(lines, err.Error())
	}
	fmt.Fprintf(&text, "\n== Settings\n%s\n== Log\n%s\n", settings, strings.Join(lines, "\n"))
	file := e.Home.Path("logs", time.Now().Format("debug-20060102-150405.000.txt"))
	return command.Result{Text: "Wrote " + file + ". Secrets are masked and nothing was sent; read it before you share it."},
		writeNew(file, []byte(e.secrets.Mask(text.String())))
}
