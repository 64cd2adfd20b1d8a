package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"hermes/backend/engine"
)

func (p *Program) desktop() *cobra.Command {
	return &cobra.Command{
		Use: "desktop", Aliases: []string{"gui"}, Short: "Open the window", Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return p.runDesktop(cmd.Context()) },
	}
}

func (p *Program) runDesktop(ctx context.Context) error {
	if p.Desktop == nil {
		return errors.New("this is the headless build, which has no window; use `hermes dashboard`, or build with `make build`")
	}
	if home, err := os.UserHomeDir(); err == nil && startedFromIcon() {
		_ = os.Chdir(home) // failing that, the launcher's folder will do
	}
	return p.withWindowEngine(func(e *engine.Engine) error { return p.Desktop(ctx, e) })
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

func (p *Program) dashboard() *cobra.Command {
	var (
		port   uint16
		noOpen bool
	)
	cmd := &cobra.Command{
		Use: "dashboard", Short: "Serve the window's interface to a browser on this machine", Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return p.withWindowEngine(func(e *engine.Engine) error { return p.Dashboard(cmd.Context(), e, int(port), !noOpen) })
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 9119, "listen on this `port` of 127.0.0.1; 0 picks a free one")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "do not open a browser")
	return cmd
}

func (p *Program) withWindowEngine(run func(*engine.Engine) error) error {
	e, err := p.open(engine.Options{Surface: engine.Window()})
	if err != nil {
		return err
	}
	if err := e.Sessions.Follow(); err != nil {
		e.Log.Warn("chats that run in other processes will not update live", "error", err)
	}
	return errors.Join(run(e), e.Close())
}
