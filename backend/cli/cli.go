// Package cli is the command line. Its subcommands, flags, output and exit
// codes are a contract with users' scripts.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/instance"
	"hermes/backend/setup/doctor"
)

// Exit codes.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// Program is the command line, and the surfaces above it that it can start.
type Program struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Desktop opens the window, and returns when it closes or ctx ends. It is
	// nil in the headless build.
	Desktop func(context.Context, *engine.Engine, *instance.Instance) error
	// Dashboard serves the front end until ctx ends.
	Dashboard func(context.Context, *engine.Engine, Serving) error
	// Voice gives an engine the microphone and the speaker. It may be nil.
	Voice func(*engine.Engine)
	// Assets are the files of the front end.
	Assets fs.FS

	profile string
}

// exit ends the program with a code, after whatever had to be said was said.
type exit int

func (e exit) Error() string { return fmt.Sprint("exit status ", int(e)) }

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run runs a command line and returns its exit code.
func (p *Program) Run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills at once

	cobra.MousetrapHelpText = "" // being started from an icon is fine
	root := p.root()
	root.SetArgs(joinOptionalValues(args))
	root.SetOut(p.Stdout)
	root.SetErr(p.Stderr)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exit](err); ok {
		return int(code)
	}
	fmt.Fprintln(p.Stderr, "Error:", err)
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(p.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitFailed
}

func (p *Program) root() *cobra.Command {
	q := &query{Program: p}
	root := &cobra.Command{
		Use:   "hermes",
		Short: "A personal agent that works in your files and terminal",
		Example: `  hermes                               chat in this terminal
  hermes -c                            go on with the latest chat
  hermes desktop                       open the window
  hermes -z "Fix the failing test"     do one task, printing only the reply`,
		Version:      version(),
		Args:         arguments(0, 0),
		SilenceUsage: true, SilenceErrors: true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case cmd.Flags().Changed("oneshot"):
				return q.runPlain(cmd)
			case q.hasFlags(cmd) || p.inTerminal():
				return q.choose(cmd)
			case p.Desktop != nil && (startedFromIcon() || hasNoConsole()):
				return p.runDesktop(cmd.Context(), instance.Knock{})
			}
			return cmd.Help()
		},
	}
	root.PersistentFlags().StringVarP(&p.profile, "profile", "p", "", "use the profile with this `name`")
	root.Flags().StringVarP(&q.text, "oneshot", "z", "", "answer one `prompt` and print only the reply; implies --yolo and --accept-hooks")
	root.Flags().BoolP("version", "V", false, "print the version")
	q.addFlags(root)
	root.SetFlagErrorFunc(flagError)
	root.AddCommand(p.chat(), p.desktop(), p.dashboard(), p.sessions(), p.insights(), p.importAgent(), p.claw(), p.config(), p.tools())
	root.AddCommand(p.groups()...)
	root.AddCommand(p.kanban())
	root.AddCommand(p.hooks())
	root.AddCommand(p.upkeep()...)
	root.AddCommand(p.commands(), p.acp())
	root.AddCommand(p.mcp(), p.promptSize())
	root.AddCommand(p.gateway(), p.pairing(), p.send())
	_ = root.RegisterFlagCompletionFunc("profile", profileNames) // the flag is there
	return root
}

// arguments accepts between least and most positional arguments.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > most && (cmd.Flags().Changed("query") || cmd.Flags().Changed("oneshot") && !cmd.HasParent()):
			return usagef("unexpected argument %q; put the whole query in quotes", args[most])
		case len(args) > most && cmd.HasSubCommands():
			return usagef("there is no command %q%s", args[0], meant(cmd, args[0]))
		case len(args) > most:
			return usagef("unexpected argument %q", args[most])
		case len(args) < least:
			return usagef("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// meant guesses what a word that names no subcommand was for.
func meant(cmd *cobra.Command, word string) string {
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(word); len(near) > 0 && word != "" {
		return "; did you mean " + strings.Join(near, " or ") + "?"
	} else if !cmd.HasParent() && strings.Contains(word, " ") {
		return "; a query goes after -q or -z"
	}
	return ""
}

// joinOptionalValues turns "-c name" into "--continue=name". The flag's value
// is optional, which the flag library supports only with the equals sign.
func joinOptionalValues(args []string) []string {
	takesText := map[string]bool{"-q": true, "--query": true, "-z": true}
	joined := []string{}
	for i := 0; i < len(args); i++ {
		arg, last := args[i], i == len(args)-1
		switch {
		case arg == "--" || arg == "--args" && slices.Contains(joined, "mcp"): // the rest is not ours
			return slices.Concat(joined, []string{"--"}, args[i+1:])
		case takesText[arg] && !last:
			joined, i = append(joined, arg), i+1
			arg = args[i]
		case (arg == "-c" || arg == "--continue") && !last && !strings.HasPrefix(args[i+1], "-") && (args[i+1] != "chat" || len(joined) > 0 && joined[0] == "chat"):
			arg, i = "--continue="+args[i+1], i+1
		}
		joined = append(joined, arg)
	}
	return joined
}

func version() string { return doctor.ThisBuild().Version }

func (p *Program) open(options engine.Options) (*engine.Engine, error) {
	home, err := config.FindHome(p.profile)
	if err != nil {
		return nil, err
	}
	options.Assets = p.Assets
	e, err := engine.Open(home, options)
	if err == nil {
		slog.SetDefault(e.Log) // or a stray warning would reach stderr, and unmasked
	}
	return e, err
}

// flagError leaves Go's own names out of the complaint about a number.
func flagError(_ *cobra.Command, err error) error {
	if bad, ok := errors.AsType[*strconv.NumError](err); ok && (bad.Func == "ParseInt" || bad.Func == "ParseUint") {
		why := "give a whole number, in digits alone"
		if errors.Is(bad, strconv.ErrRange) {
			why = "that is too large"
		}
		return usagef("%s%s", strings.TrimSuffix(err.Error(), bad.Error()), why)
	}
	return usageError{err}
}
