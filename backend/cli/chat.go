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
	var quiet bool
	cmd := &cobra.Command{
		Use:   "chat",
		Short: "Answer one query and exit",
		Long: `Answer one query and exit. The reply goes to stdout; progress, errors and the
session id go to stderr. Nobody can approve a dangerous command, so it is
refused unless you pass --yolo.

Exit codes: 0 done, 1 failed or partial, 2 bad usage, 130 interrupted.`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("query") == cmd.Flags().Changed("query-file") {
				return usagef("give the query with either -q or --query-file; for a conversation, run hermes desktop")
			}
			if !quiet {
				q.watch = progress{p.Stderr}.show
			}
			return q.runChat(cmd)
		},
	}
	f := cmd.Flags()
	f.StringVarP(&q.text, "query", "q", "", "the `text` to answer, taken literally")
	f.StringVar(&q.file, "query-file", "", "read the query from this `path`, or from stdin if it is -")
	f.BoolVarP(&quiet, "quiet", "Q", false, "show no progress")
	f.Bool("oneshot", false, "answer and exit, as every query does")
	q.addFlags(cmd)
	return cmd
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
	if q.provider != "" && q.model == "" {
		return usagef("with -z, --provider needs --model")
	}
	q.yolo = true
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
