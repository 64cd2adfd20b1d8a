package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"hermes/backend/chat"
	"hermes/backend/engine"
	"hermes/backend/store"
)

func (p *Program) deleteSession() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use: "delete REF", Short: "Delete a conversation for good", Args: arguments(1, 1),
		RunE: p.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			if strings.TrimSpace(args[0]) == "" { // as from a variable that was not set
				return usagef("the conversation's id or title is empty")
			}
			entries, err := chosen(e, args[0], store.Listing{})
			if err != nil {
				return err
			}
			return p.remove(ctx, e, entries, yes)
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func (p *Program) pruneSessions() *cobra.Command {
	var (
		wanted      store.Listing
		days        uint16
		yes, dryRun bool
	)
	cmd := &cobra.Command{
		Use: "prune", Short: "Delete the conversations that have long been idle, apart from pinned ones", Args: arguments(0, 0),
		RunE: p.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			wanted.IdleSince = time.Now().AddDate(0, 0, -int(days))
			switch entries, err := e.Store.Recent(wanted); {
			case err != nil:
				return err
			case len(entries) == 0:
				fmt.Fprintf(p.Stderr, "No conversation has been idle for %d days.\n", days)
				return nil
			case dryRun:
				return p.printSessions(e, entries)
			default:
				return p.remove(ctx, e, entries, yes)
			}
		}),
	}
	cmd.Flags().Uint16Var(&days, "older-than", 90, "idle for this many `days`")
	cmd.Flags().StringVar(&wanted.Source, "source", "", "only those begun on this `surface`")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "list them, and delete nothing")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func (p *Program) remove(ctx context.Context, e *engine.Engine, entries []chat.Entry, yes bool) error {
	if !yes {
		if !p.canAsk() {
			return usagef("there is no terminal to ask on; add --yes to delete")
		}
		if err := p.printSessions(e, entries); err != nil {
			return err
		}
		if !p.confirm(ctx, fmt.Sprintf("Delete %s for good?", english.Plural(len(entries), "conversation", ""))) {
			return errors.New("nothing was deleted")
		}
	}
	for n, entry := range entries {
		err := ctx.Err()
		if err == nil {
			err = e.DeleteChat(entry.Chat.ID)
		}
		if err != nil {
			return fmt.Errorf("stopped at %s, after deleting %d: %w", entry.Chat.ID, n, err)
		}
	}
	fmt.Fprintf(p.Stderr, "Deleted %s.\n", english.Plural(len(entries), "conversation", ""))
	return nil
}

func (p *Program) canAsk() bool {
	in, ok := p.Stdin.(*os.File)
	return ok && isatty.IsTerminal(in.Fd())
}

func (p *Program) confirm(ctx context.Context, question string) bool {
	fmt.Fprint(p.Stderr, question, " [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(p.Stdin).ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}
