package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hermes/backend/chat"
	"hermes/backend/provider"
)

func (p *Program) chat() *cobra.Command {
	q := &query{Program: p}
	cmd := &cobra.Command{
		Use:   "chat",
		Short: "Chat in this terminal, or answer one query and exit",
		Long: `Chat in this terminal, or answer one query and exit.

A query ends the run if --oneshot or -Q is given, or if there is no terminal.
The reply then goes to stdout; progress, errors and the session id go to
stderr. Nobody can approve a dangerous command, so it is refused unless you
pass --yolo.

Exit codes: 0 done, 1 failed or partial, 2 bad usage, 130 interrupted.`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return q.choose(cmd) },
	}
	cmd.Flags().BoolVar(&q.oneShot, "oneshot", false, "answer the query and exit")
	q.addFlags(cmd)
	return cmd
}

// choose runs a chat in the terminal or a single query, as the flags and the surroundings call for.
func (q *query) choose(cmd *cobra.Command) error {
	if err := q.check(cmd); err != nil {
		return err
	}
	once := q.oneShot || q.quiet
	switch {
	case !once && q.file != "-" && q.inTerminal():
		return q.runInteractive(cmd.Context())
	case !q.asked && once:
		return usagef("give the query with either -q or --query-file")
	case !q.asked:
		return usagef("there is no terminal to chat in, so give a query with either -q or --query-file")
	case !q.quiet:
		q.watch = progress{q.Stderr, q.verbose}.show
	}
	return q.runChat(cmd)
}

// runChat reports as `hermes chat -q` does.
func (q *query) runChat(cmd *cobra.Command) error {
	out, err := q.run(cmd)
	if err != nil {
		return err
	}
	err = q.report(out)
	fmt.Fprintf(q.Stderr, "\nsession_id: %s\n", out.id)
	switch {
	case errors.Is(out.err, context.Canceled):
		return exit(exitInterrupted)
	case out.err != nil:
		return exit(exitFailed)
	}
	return err
}

// runPlain reports as `hermes -z` does.
func (q *query) runPlain(cmd *cobra.Command) error {
	q.yolo, q.options.AcceptHooks, q.asked = true, true, true
	switch err, to := q.check(cmd), q.options.Model; {
	case err != nil:
		return err
	case cmd.Flags().Changed("query") || cmd.Flags().Changed("query-file"):
		return usagef("-z has the prompt, so leave out -q and --query-file")
	case to.Provider != "" && to.Model == "":
		return usagef("with -z, --provider needs --model")
	case q.verbose:
		q.watch = progress{q.Stderr, true}.show
	}
	out, err := q.run(cmd)
	if _, usage := errors.AsType[usageError](err); usage || errors.Is(err, exit(exitInterrupted)) {
		return err
	} else if err != nil {
		fmt.Fprintln(q.Stderr, "Error:", err)
		return exit(exitUsage)
	}
	err = q.report(out)
	failed, _ := errors.AsType[*provider.Error](out.err)
	switch {
	case errors.Is(out.err, context.Canceled):
		return exit(exitInterrupted)
	case failed != nil && failed.Kind == provider.Empty, out.err == nil && out.reply == "":
		return exit(exitFailed)
	case out.err != nil:
		return exit(exitUsage)
	}
	return err
}

func (q *query) report(out outcome) (err error) {
	label := "Error: " // scripts take this to mean that there is no reply
	if out.reply != "" {
		label = "Warning: "
		_, err = fmt.Fprintln(q.Stdout, forTerminal(q.Stdout, out.reply))
	}
	if f := out.failure; f != nil {
		fmt.Fprintln(q.Stderr, printable(strings.TrimSpace(label+f.Message+"\n"+f.Hint)))
	}
	return err
}

// finalReply returns the last thing that the model said in the latest turn.
func finalReply(messages []chat.Message) (reply string) {
	for _, m := range messages {
		if m.StartsTurn() {
			reply = ""
		} else if text := strings.TrimSpace(m.Text); m.Role == chat.Assistant && text != "" {
			reply = strings.Trim(m.Text, "\r\n")
		}
	}
	return reply
}
