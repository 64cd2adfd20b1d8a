package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/fsutil"
	"hermes/backend/instance"
	"hermes/backend/profile"
	"hermes/backend/session"
)

// withRoot works even while active_profile names a profile that is gone.
func (p *Program) withRoot(work homeWork) func(*cobra.Command, []string) error {
	return p.withHomeOf(new(config.DefaultProfile), work)
}

// withProfile works on the profile that the first argument names, or else on the one in use.
func (p *Program) withProfile(work homeWork) func(*cobra.Command, []string) error {
	return p.withRoot(func(ctx context.Context, root config.Home, args []string) (command.Result, error) {
		home, err := config.FindHome(p.profile)
		if len(args) > 0 {
			home, err = root.Named(args[0])
		}
		if err != nil {
			return command.Result{}, err
		}
		return work(ctx, home, args)
	})
}

func profileNames(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	root, _ := config.FindHome(config.DefaultProfile)
	return root.Profiles(), cobra.ShellCompDirectiveNoFileComp
}

func (p *Program) profiles() *cobra.Command {
	cmd := &cobra.Command{Use: "profile", Short: "Keep separate settings, keys and conversations, and share them", Args: arguments(0, 0), RunE: p.withRoot(p.listProfiles)}
	cmd.AddCommand(withJSON(&cobra.Command{
		Use: "list", Short: "List the profiles, and mark the one in use", Args: arguments(0, 0), RunE: cmd.RunE,
	}), withJSON(&cobra.Command{
		Use: "show [NAME]", Short: "Show a profile's folder and model", Args: arguments(0, 1), ValidArgsFunction: profileNames,
		RunE: p.withProfile(func(_ context.Context, home config.Home, _ []string) (command.Result, error) {
			about := p.describeProfile(home)
			return command.Result{Data: about, Rows: []command.Row{
				{Label: "Profile", Value: about.Name}, {Label: "Folder", Value: about.Dir}, {Label: "Model", Value: about.model()},
			}}, nil
		}),
	}), &cobra.Command{
		Use: "use NAME", Short: "Start with this profile from now on", Args: arguments(1, 1), ValidArgsFunction: profileNames,
		RunE: p.withProfile(func(_ context.Context, home config.Home, _ []string) (command.Result, error) {
			err := profile.Use(home)
			if now, _ := config.FindHome(""); now.Profile != home.Profile {
				return said("Saved, but HERMES_HOME names the profile %s, which wins while it is set.", now.Profile), err
			}
			return said("Hermes now starts with the profile %s.", home.Profile), err
		}),
	}, p.createProfile(), p.deleteProfile(), p.exportProfile(), p.importProfile())
	return cmd
}

type profileFacts struct {
	Name   string `json:"name"`
	Dir    string `json:"dir"`
	Active bool   `json:"active"`
	Model  string `json:"model"`
	// Problem is why its settings cannot be read.
	Problem string `json:"problem,omitempty"`
}

func (f profileFacts) model() string { return cmp.Or(f.Problem, f.Model, "no model yet") }

func (p *Program) describeProfile(home config.Home) profileFacts {
	active, _ := config.FindHome(p.profile)
	facts := profileFacts{Name: home.Profile, Dir: home.Dir, Active: home == active}
	if cfg, err := config.Load(home); err != nil {
		facts.Problem = err.Error()
	} else {
		facts.Model = cfg.Model.Default
	}
	return facts
}

func (p *Program) listProfiles(_ context.Context, root config.Home, _ []string) (result command.Result, _ error) {
	var all []profileFacts
	for _, name := range root.Profiles() {
		facts, mark := p.describeProfile(root.Sibling(name)), "  "
		if facts.Active {
			mark = "* "
		}
		all, result.Rows = append(all, facts), append(result.Rows, command.Row{Label: mark + name, Value: facts.model()})
	}
	result.Data = all
	return result, nil
}

func (p *Program) createProfile() *cobra.Command {
	var clone bool
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Make a profile", Args: arguments(1, 1),
		RunE: p.withRoot(func(_ context.Context, root config.Home, args []string) (command.Result, error) {
			from, err := config.FindHome(p.profile)
			if clone && err != nil {
				return command.Result{}, err
			}
			name, err := root.NewProfile(args[0])
			made, next := root.Sibling(name), " setup connects it to a model."
			if clone && err == nil {
				next, err = " starts it.", profile.Clone(from, made)
			}
			return said("Made the profile %s in %s.\nhermes -p %[1]s%[3]s", name, made.Dir, next), err
		}),
	}
	cmd.Flags().BoolVar(&clone, "clone", false, "start with the settings, keys and SOUL.md of the profile in use")
	return cmd
}

func (p *Program) deleteProfile() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use: "delete NAME", Short: "Delete a profile for good", Args: arguments(1, 1), ValidArgsFunction: profileNames,
		RunE: p.withProfile(func(ctx context.Context, home config.Home, _ []string) (result command.Result, err error) {
			if home.Profile == config.DefaultProfile {
				return result, profile.ErrDefault
			} else if err := p.agreed(ctx, yes, "Delete "+home.Dir+" for good, with its keys, memory and conversations?"); err != nil {
				return result, err
			} else if session.Busy(home.Path("run")) || instance.Held(home.Path("run", "window")) {
				return result, fmt.Errorf("a running Hermes uses the profile %s; quit it first", home.Profile)
			}
			return said("Deleted the profile %s.", home.Profile), profile.Delete(home)
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func (p *Program) exportProfile() *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use: "export [NAME]", Short: "Pack a profile for sharing, without its credentials", Args: arguments(0, 1), ValidArgsFunction: profileNames,
		RunE: p.withProfile(func(ctx context.Context, home config.Home, _ []string) (command.Result, error) {
			return command.ExportProfile(ctx, home, fsutil.Abs(workingDir(), file), engine.Secrets)
		}),
	}
	cmd.Flags().StringVarP(&file, "output", "o", "", "the `file` to write; by default NAME.tar.gz")
	return cmd
}

func (p *Program) importProfile() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Make a new profile of an exported one", Args: arguments(1, 1),
		RunE: p.withRoot(func(ctx context.Context, root config.Home, args []string) (command.Result, error) {
			return command.ImportProfile(ctx, root, fsutil.Abs(workingDir(), args[0]), name)
		}),
	}
	cmd.Flags().StringVar(&name, "name", "", "give it this `name`")
	return cmd
}
