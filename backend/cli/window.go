package cli

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/fsutil"
	"hermes/backend/gateway"
	"hermes/backend/instance"
)

func (p *Program) desktop() *cobra.Command {
	var knock instance.Knock
	cmd := &cobra.Command{
		Use: "desktop", Aliases: []string{"gui"}, Short: "Open the window", Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if knock.Hidden && knock.Toggle {
				return usagef("give either --hidden or --toggle")
			}
			return p.runDesktop(cmd.Context(), knock)
		},
	}
	cmd.Flags().BoolVar(&knock.Hidden, "hidden", false, "start in the tray; without a tray the window opens anyway")
	cmd.Flags().BoolVar(&knock.Toggle, "toggle", false, "open or show the window, or hide it if it is in front")
	addHomeFlag(cmd)
	return cmd
}

// addHomeFlag is for what Windows starts at login, for which it cannot set a variable.
func addHomeFlag(cmd *cobra.Command) {
	cmd.Flags().Func("home", "use this `folder` in place of HERMES_HOME", func(dir string) error {
		here, _ := os.Getwd()
		return os.Setenv("HERMES_HOME", fsutil.Abs(here, dir))
	})
}

func (p *Program) runDesktop(ctx context.Context, knock instance.Knock) error {
	if p.Desktop == nil {
		return errors.New("this is the headless build, which has no window; use `hermes dashboard`, or build with `make build`")
	}
	// A login or a system shortcut starts it in a folder that means nothing.
	bySystem := (knock.Hidden || knock.Toggle) && !isatty.IsTerminal(os.Stdin.Fd())
	if !bySystem && !startedFromIcon() {
		knock.Dir, _ = os.Getwd()
	} else if dir, err := os.UserHomeDir(); err == nil {
		_ = os.Chdir(dir) // failing that, the launcher's folder will do
	}
	home, err := config.FindHome(p.profile)
	if err != nil {
		return err
	}
	only, err := instance.Claim(ctx, home.Path("run", "window"), knock)
	if only == nil {
		return err // which is nil if the open window has taken over
	}
	defer only.Close()
	return p.withWindowEngine(func(e *engine.Engine) error { return p.Desktop(ctx, e, only) })
}

// startedFromIcon recognises a launcher by the folder that it starts programs
// in: the root on macOS, the program's own on Windows, the home on Linux.
func startedFromIcon() bool {
	dir, _ := os.Getwd()
	home, _ := os.UserHomeDir()
	program, _ := os.Executable()
	launchersDir := dir == filepath.Dir(dir) || dir == filepath.Dir(program) || dir == home
	return launchersDir && !isatty.IsTerminal(os.Stdin.Fd())
}

// hasNoConsole recognises hermes-desktop.exe, which has nowhere to print its help.
func hasNoConsole() bool {
	_, err := os.Stdout.Stat()
	return err != nil
}

// Serving says where a dashboard listens.
type Serving struct {
	Host string
	Port uint16
	// Insecure is the user's consent to being reached from other machines.
	Insecure bool
	NoOpen   bool
}

func (p *Program) dashboard() *cobra.Command {
	var s Serving
	cmd := &cobra.Command{
		Use: "dashboard", Short: "Serve the window's interface to a browser, or to a window on another machine", Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !s.Insecure && s.Host != "localhost" && !net.ParseIP(s.Host).IsLoopback() {
				return usagef("--host %q would let other machines in, unencrypted; use an SSH tunnel, or add --insecure", s.Host)
			}
			return p.withWindowEngine(func(e *engine.Engine) error { return p.Dashboard(cmd.Context(), e, s) })
		},
	}
	cmd.Flags().StringVar(&s.Host, "host", "127.0.0.1", "listen on this `address`")
	cmd.Flags().Uint16Var(&s.Port, "port", 9119, "listen on this `port`; 0 picks a free one")
	cmd.Flags().BoolVar(&s.Insecure, "insecure", false, "answer other machines, without encryption")
	cmd.Flags().BoolVar(&s.NoOpen, "no-open", false, "do not open a browser")
	return cmd
}

func (p *Program) withWindowEngine(run func(*engine.Engine) error) error {
	e, err := p.open(engine.Options{Surface: engine.Window()})
	if err != nil {
		return err
	}
	p.follow(e)
	e.StartDispatcher()
	e.StartScheduler()
	stopGateway := gateway.Accompany(e)
	err = run(e)
	stopGateway()
	return errors.Join(err, e.Close())
}
