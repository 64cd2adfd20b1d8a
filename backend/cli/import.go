package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/fsutil"
	"hermes/backend/importer"
	"hermes/backend/memory"
)

// moveIn is one run of import-agent or of claw migrate.
type moveIn struct {
	*Program
	importer.Options
	source    string
	sync, yes bool
}

func (m *moveIn) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&m.source, "source", "", "the agent's `folder`, if it is not in the usual place")
	cmd.Flags().BoolVar(&m.DryRun, "dry-run", false, "show what would change, and change nothing")
	cmd.Flags().BoolVar(&m.Overwrite, "overwrite", false, "replace skills and files that differ, keeping a copy, and bring back what you removed")
	cmd.Flags().BoolVarP(&m.yes, "yes", "y", false, "do not ask")
}

func (p *Program) importAgent() *cobra.Command {
	m := &moveIn{Program: p}
	cmd := &cobra.Command{
		Use: "import-agent [claude-code | codex | openclaw]", Args: arguments(0, 1),
		Short: "Bring over the instructions, command rules and skills of another agent, but no credentials",
		RunE:  func(cmd *cobra.Command, args []string) error { return m.run(cmd.Context(), strings.Join(args, "")) },
	}
	m.addFlags(cmd)
	cmd.Flags().BoolVar(&m.sync, "sync", false, "take what has changed since the last import, without asking")
	return cmd
}

func (p *Program) claw() *cobra.Command {
	m := &moveIn{Program: p}
	migrate := &cobra.Command{
		Use: "migrate", Short: "Bring over OpenClaw's persona, memory, command rules and skills, but no credentials", Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return m.run(cmd.Context(), "openclaw") },
	}
	m.addFlags(migrate)
	cmd := group("claw", "Move in from OpenClaw")
	cmd.AddCommand(migrate)
	return cmd
}

func (m *moveIn) run(ctx context.Context, id string) error {
	home, err := config.FindHome(m.profile)
	if err != nil {
		return err
	}
	agents, known, err := m.choose(home, id)
	if err != nil {
		return err
	}
	for _, agent := range agents {
		err = errors.Join(err, m.bring(ctx, home, agent, cmp.Or(m.source, known[agent.ID], agent.Dir())))
	}
	return err
}

// choose returns the agents to import from and, for a sync, the folders that they were last read in.
func (m *moveIn) choose(home config.Home, id string) (agents []importer.Agent, known map[string]string, err error) {
	const choices = "claude-code, codex or openclaw"
	agents = slices.DeleteFunc(importer.Agents(), func(a importer.Agent) bool { return id != "" && !strings.EqualFold(id, a.ID) })
	switch {
	case len(agents) == 0:
		err = usagef("cannot import from %q; name %s", id, choices)
	case m.source != "" && (id == "" || m.sync):
		err = usagef("--source needs the agent's name, and does not go with --sync")
	case m.sync:
		known, err = importer.Sources(home)
		if agents = slices.DeleteFunc(agents, func(a importer.Agent) bool { return known[a.ID] == "" }); len(agents) == 0 {
			err = cmp.Or(err, errors.New("there is no import to keep up with; run it once without --sync"))
		}
	case id == "":
		if agents = slices.DeleteFunc(agents, func(a importer.Agent) bool { return !fsutil.IsDir(a.Dir()) }); len(agents) == 0 {
			err = errors.New("found no other agent; name " + choices + ", and its folder with --source")
		}
	}
	return agents, known, err
}

func (m *moveIn) bring(ctx context.Context, home config.Home, agent importer.Agent, dir string) error {
	cfg, err := config.Load(home)
	if err != nil {
		return err
	}
	setup, err := importer.Read(agent, dir, engine.Secrets(cfg))
	if err != nil {
		return err
	}
	fmt.Fprintf(m.Stdout, "%s, in %s\n", agent.Name, setup.Dir)

	var shown []importer.Step
	if m.DryRun || !m.yes && !m.sync {
		shown, err = importer.Run(ctx, setup, memory.Memory{Config: cfg}, importer.Options{DryRun: true, Overwrite: m.Overwrite})
		if err != nil {
			return err
		} else if m.printSteps(shown); m.DryRun {
			return m.sumUp("Would make", shown)
		}
		if slices.ContainsFunc(shown, func(s importer.Step) bool { return s.Act.Changes() }) {
			if !m.canAsk() {
				return usagef("there is no terminal to ask on; add --yes to import")
			} else if !m.confirm(ctx, "Make these changes?") {
				return errors.New("nothing was imported from " + agent.Name)
			}
		}
	}
	e, err := m.open(engine.Options{Surface: engine.Pipe()})
	if err != nil {
		return err
	}
	defer e.Close()
	steps, err := e.MoveIn(ctx, setup, m.Options)
	m.printSteps(slices.DeleteFunc(slices.Clone(steps), func(s importer.Step) bool { return slices.Contains(shown, s) }))
	return errors.Join(err, m.sumUp("Made", steps))
}

// printSteps shortens only notes, since a rule must be seen whole to be judged.
func (m *moveIn) printSteps(steps []importer.Step) {
	for _, changes := range []bool{true, false} {
		for _, s := range steps {
			if s.Act == importer.Same || s.Act.Changes() != changes {
				continue
			}
			text := cell(s.Name, 1000)
			if s.Kind == "note" {
				text = cell(s.Name, 100)
			}
			if s.Why != "" {
				text += " (" + cell(s.Why, 1000) + ")"
			}
			fmt.Fprintf(m.Stdout, "  %-6s %-7s %s\n", s.Act, s.Kind, text)
		}
	}
}

func (m *moveIn) sumUp(verb string, steps []importer.Step) error {
	n := map[importer.Act]int{}
	for _, s := range steps {
		n[s.Act]++
	}
	changes := english.Plural(n[importer.Add]+n[importer.Update]+n[importer.Remove], "change", "")
	fmt.Fprintf(m.Stdout, "%s %s; %d here already, %d skipped.\n", verb, changes, n[importer.Same], n[importer.Skip])
	if failed := n[importer.Fail]; failed > 0 {
		return fmt.Errorf("%s failed; the lines above say why", english.Plural(failed, "item", ""))
	}
	return nil
}
