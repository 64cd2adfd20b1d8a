package kanbancmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"hermes/backend/command"
)

// Slash returns /kanban. dispatch starts a dispatcher in this process.
func Slash(host func(command.Call) Host, dispatch func()) command.Command {
	return command.Command{
		Name: "kanban", Args: "[list | create | show | help | …]", Summary: Summary,
		Run: func(ctx context.Context, c command.Call) (result command.Result, err error) {
			args, err := words(c.Args)
			if err != nil {
				return result, err
			}
			root := New(Surface{Args: count, Run: func(cmd *cobra.Command, work func(Host) (command.Result, error)) (err error) {
				result, err = work(host(c))
				if asJSON, _ := cmd.Flags().GetBool("json"); asJSON && err == nil {
					data, _ := json.MarshalIndent(result.Data, "", "  ") // it is plain data
					result = command.Result{Text: string(data)}
				}
				return err
			}})
			root.AddCommand(&cobra.Command{
				Use: "dispatch", Short: "Start tasks that are ready, for as long as this Hermes runs", Args: count(0, 0),
				Run: func(*cobra.Command, []string) {
					dispatch()
					result = say("Tasks that are ready will be started for as long as this Hermes runs.")
				},
			})
			root.SetHelpFunc(func(cmd *cobra.Command, _ []string) { result = help(cmd) })
			root.SetHelpCommand(&cobra.Command{Use: "help", Hidden: true, RunE: func(_ *cobra.Command, args []string) error {
				cmd, _, err := root.Find(args)
				result = help(cmd)
				return err
			}})
			root.SilenceErrors, root.SilenceUsage, root.CompletionOptions.DisableDefaultCmd = true, true, true
			root.SetArgs(args)
			err = root.ExecuteContext(ctx)
			return result, err
		},
	}
}

func usage(cmd *cobra.Command) string { return "/" + strings.TrimSuffix(cmd.UseLine(), " [flags]") }

func count(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > most && cmd.HasSubCommands() {
			return fmt.Errorf("/%s cannot %q; /%[1]s --help lists what it can", cmd.CommandPath(), args[0])
		} else if len(args) < least || len(args) > most {
			return errors.New("usage: " + usage(cmd))
		}
		return nil
	}
}

func help(cmd *cobra.Command) (r command.Result) {
	for _, verb := range cmd.Commands() {
		if !verb.Hidden {
			r.Rows = append(r.Rows, command.Row{Label: usage(verb), Value: verb.Short})
		}
	}
	if r.Rows == nil {
		r.Text = usage(cmd) + "\n" + cmd.Short + "\n\n" + cmd.Flags().FlagUsages()
	}
	return r
}

// words splits what was typed in a chat. Unlike a shell, it takes a quote inside a word for an
// apostrophe, and reads the curly quotes and long dashes that a phone puts in.
func words(text string) ([]string, error) {
	all := []string{}
	closing := map[rune]rune{'"': '"', '\'': '\'', '“': '”', '‘': '’'}
	var word []rune
	var until rune
	runes := []rune(text + " ")
	for i, r := range runes {
		switch {
		case until != 0 && r == until && unicode.IsSpace(runes[i+1]):
			until = 0
		case until != 0:
			word = append(word, r)
		case closing[r] != 0 && (word == nil || word[0] == '-' && word[len(word)-1] == '='):
			until, word = closing[r], append([]rune{}, word...)
		case word == nil && r == '—' && unicode.IsLower(runes[i+1]):
			word = []rune("--")
		case !unicode.IsSpace(r):
			word = append(word, r)
		case word != nil:
			all, word = append(all, string(word)), nil
		}
	}
	if until != 0 {
		return nil, fmt.Errorf("a closing %c is missing, or has no space after it", until)
	}
	return all, nil
}
