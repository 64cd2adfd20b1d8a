package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/engine"
)

// groups makes subcommands of the slash commands that need no conversation.
func (p *Program) groups() (commands []*cobra.Command) {
	for _, g := range append(command.Groups(), command.Cron()) {
		cmd := group(g.Name, g.Summary)
		for _, v := range g.Verbs {
			cmd.AddCommand(p.verb(v))
		}
		cmd.AddCommand(&cobra.Command{Use: "help", Hidden: true, RunE: func(*cobra.Command, []string) error { return cmd.Help() }})
		cmd.Aliases, cmd.RunE = g.Aliases, p.verb(g.Verbs[0]).RunE
		commands = append(commands, cmd)
	}
	return commands
}

func (p *Program) verb(v command.Verb) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: strings.TrimSpace(v.Name + " " + v.Args), Aliases: v.Aliases, Short: v.Summary}
	if v.Flags != nil {
		v.Flags(cmd.Flags())
	}
	if v.Lists {
		cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		text := strings.Join(args, " ")
		if !v.Accepts(text) {
			return usagef("usage: %s", cmd.UseLine())
		}
		e, err := p.open(engine.Options{Surface: engine.Pipe()})
		if err != nil {
			return err
		}
		defer e.Close()
		dir, err := os.Getwd()
		if _, broken := e.Settings.Current(); err != nil || broken != nil {
			return errors.Join(err, broken)
		}
		result, err := v.Do(cmd.Context(), command.Use{
			Learner: e, Scheduling: command.Scheduling{Jobs: e.Jobs}, Dir: dir, Words: args, Text: text, Flags: cmd.Flags(), Confirm: p.confirmResult(cmd.Context()),
		})
		if _, usage := errors.AsType[usageError](err); usage {
			return err
		} else if err != nil {
			return errors.New(printable(asSubcommands(err.Error())))
		} else if asJSON {
			return p.printJSON(result.Data)
		}
		return printResult(p.Stdout, result)
	}
	return cmd
}

func (p *Program) confirmResult(ctx context.Context) func(command.Result, string) error {
	return func(shown command.Result, question string) error {
		if err := printResult(p.Stderr, shown); err != nil {
			return err
		}
		if !p.canAsk() {
			return usagef("there is no terminal to ask on; add --yes to go ahead")
		} else if !p.confirm(ctx, "\n"+question) {
			return errors.New("nothing was changed")
		}
		return nil
	}
}

var slashCommand = regexp.MustCompile(`(^|[.;] )/(skills|curator|journey|memory|cron) `)

// asSubcommands rewords advice that was written for a chat.
func asSubcommands(text string) string { return slashCommand.ReplaceAllString(text, "${1}hermes $2 ") }

func printResult(out io.Writer, r command.Result) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range r.Rows {
		value := strings.NewReplacer("\t", " ", "\n", "\n\t").Replace(printable(asSubcommands(row.Value)))
		fmt.Fprintf(table, "%s\t%s\n", printable(row.Label), value)
	}
	text := strings.TrimRight(printable(r.Text), "\n")
	if err := table.Flush(); err != nil || text == "" {
		return err
	}
	if !strings.Contains(text, "\n") { // or it is a file or a diff
		text = asSubcommands(text)
	}
	if r.Rows != nil {
		text = "\n" + text
	}
	_, err := fmt.Fprintln(out, text)
	return err
}
