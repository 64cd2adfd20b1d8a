package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hermes/backend/chat"
	"hermes/backend/engine"
	"hermes/backend/recall"
	"hermes/backend/session"
	"hermes/backend/store"
)

func (p *Program) sessions() *cobra.Command {
	cmd := group("sessions", "List, search, import, export and remove conversations")
	cmd.AddCommand(p.listSessions(), p.searchSessions(), p.exportSessions(), p.renameSession(), p.deleteSession(), p.pruneSessions(), p.importSessions())
	return cmd
}

// withEngine makes a command's function out of one that needs an engine.
func (p *Program) withEngine(run func(ctx context.Context, e *engine.Engine, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		e, err := p.open(engine.Options{Surface: engine.Pipe()})
		if err != nil {
			return err
		}
		defer e.Close()
		return run(cmd.Context(), e, args)
	}
}

func (p *Program) printJSON(value any) error {
	out := json.NewEncoder(p.Stdout)
	out.SetIndent("", "  ")
	return out.Encode(value)
}

// cell makes a model's or a user's text safe for one line of a terminal.
func cell(text string, limit int) string {
	return session.OneLine(strings.Join(strings.FieldsFunc(text, unicode.IsControl), " "), limit)
}

func lastActive(c chat.Conversation) string {
	return time.UnixMilli(c.Updated).Format("2006-01-02 15:04")
}

func (p *Program) printSessions(e *engine.Engine, entries []chat.Entry) error {
	if len(entries) == 0 {
		_, err := fmt.Fprintln(p.Stdout, "There are no conversations to list.")
		return err
	}
	mask, table := e.Form().Mask, tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tLAST ACTIVE\tSOURCE\tTITLE")
	for _, entry := range entries {
		c := entry.Chat
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", c.ID, lastActive(c), c.Source, cell(mask(cmp.Or(c.Title, entry.Preview)), 60))
	}
	return table.Flush()
}

func (p *Program) listSessions() *cobra.Command {
	var (
		wanted store.Listing
		limit  uint16
		asJSON bool
	)
	cmd := &cobra.Command{
		Use: "list", Short: "List the latest conversations", Args: arguments(0, 0),
		RunE: p.withEngine(func(_ context.Context, e *engine.Engine, _ []string) error {
			wanted.Limit = int(limit)
			wanted.Listed = true
			entries, err := e.Store.Recent(wanted)
			if err != nil {
				return err
			} else if !asJSON {
				return p.printSessions(e, entries)
			}
			chats := make([]chat.Conversation, len(entries))
			for i, entry := range entries {
				if chats[i], _, err = e.Store.Get(entry.Chat.ID); err != nil {
					return err
				}
			}
			return p.printJSON(chats)
		}),
	}
	cmd.Flags().StringVar(&wanted.Source, "source", "", "only those begun on this `surface`, such as cli or desktop")
	cmd.Flags().Uint16Var(&limit, "limit", 20, "at most this `number`; 0 for all")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (p *Program) searchSessions() *cobra.Command {
	var (
		limit         uint16
		tools, asJSON bool
	)
	cmd := &cobra.Command{
		Use: "search WORDS...", Short: "Find the conversations in which something was said", Args: arguments(1, recall.MaxQuery),
		RunE: p.withEngine(func(ctx context.Context, e *engine.Engine, words []string) error {
			s := recall.Search{Query: strings.Join(words, " "), Limit: cmp.Or(int(limit), -1)}
			if !tools {
				s.Roles = []chat.Role{chat.User, chat.Assistant}
			}
			hits, err := e.Search(ctx, s)
			if err != nil {
				return err
			} else if asJSON {
				for i, hit := range hits {
					if hits[i].Chat, _, err = e.Store.Get(hit.Chat.ID); err != nil { // for its usage
						return err
					}
				}
				return p.printJSON(hits)
			}
			for _, hit := range hits {
				fmt.Fprintf(p.Stdout, "%s  %s  %s\n    %s\n", hit.Chat.ID, lastActive(hit.Chat), cell(hit.Chat.Title, 60), cell(hit.Snippet, 250))
			}
			if len(hits) == 0 {
				fmt.Fprintln(p.Stderr, "No conversation has a message with all of that.")
			}
			return nil
		}),
	}
	cmd.Flags().Uint16Var(&limit, "limit", 20, "at most this `number` of conversations; 0 for all")
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if strings.HasPrefix(err.Error(), "unknown") {
			return usagef("%v; to search for that, put -- before the words", err)
		}
		return flagError(cmd, err)
	})
	cmd.Flags().BoolVar(&tools, "tools", false, "search what tools returned too")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (p *Program) renameSession() *cobra.Command {
	return &cobra.Command{
		Use: "rename REF TITLE...", Short: "Set a conversation's title", Args: arguments(2, 200),
		RunE: p.withEngine(func(_ context.Context, e *engine.Engine, args []string) error {
			id, err := e.Store.Find(args[0])
			if err != nil {
				return err
			}
			s, err := e.Sessions.Open(id)
			if err != nil {
				return err
			}
			defer s.Release()
			return s.Rename(strings.Join(args[1:], " "))
		}),
	}
}

func (p *Program) importSessions() *cobra.Command {
	return &cobra.Command{
		Use: "import", Short: "Copy the conversations and projects of Python Hermes, which are left as they are", Args: arguments(0, 0),
		RunE: p.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			result, err := e.Import(ctx)
			if _, missing := os.Stat(e.Home.Path("state.db")); errors.Is(missing, fs.ErrNotExist) {
				fmt.Fprintf(p.Stderr, "Warning: there is no %s; HERMES_HOME or --profile picks another folder.\n", e.Home.Path("state.db"))
			}
			for _, left := range result.Left {
				fmt.Fprintln(p.Stderr, "Warning: left out", cell(left, 300))
			}
			fmt.Fprintf(p.Stdout, "Imported %s and %s, and added to %s.\n", english.Plural(result.Chats, "conversation", ""),
				english.Plural(result.Projects, "project", ""), english.Plural(result.Extended, "earlier conversation", ""))
			return err
		}),
	}
}
