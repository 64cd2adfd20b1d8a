package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hermes/backend/chat"
	"hermes/backend/engine"
	"hermes/backend/store"
)

func (p *Program) exportSessions() *cobra.Command {
	var (
		wanted store.Listing
		ref    string
	)
	cmd := &cobra.Command{
		Use: "export FILE", Short: "Write conversations to a new file, or to stdout for -: a line of JSON each, or Markdown for .md", Args: arguments(1, 1),
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if ref == "" && cmd.Flags().Changed("session-id") { // as from a variable that was not set
				return usagef("the conversation's id or title is empty")
			}
			return nil
		},
		RunE: p.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			entries, err := chosen(e, ref, wanted)
			if err != nil {
				return err
			}
			slices.Reverse(entries)
			if args[0] == "-" {
				_, err := export(ctx, e, entries, "jsonl", p.Stdout)
				return err
			}
			file, err := os.OpenFile(args[0], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
			if errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s is there already; name a new file", args[0])
			} else if err != nil {
				return err
			}
			format, form := "jsonl", "a line of JSON each"
			if strings.EqualFold(filepath.Ext(args[0]), ".md") {
				format, form = "md", "Markdown"
			}
			n, err := export(ctx, e, entries, format, file)
			if err := errors.Join(err, file.Close()); err != nil {
				return errors.Join(err, os.Remove(args[0])) // half a backup would pass for a whole one
			}
			fmt.Fprintf(p.Stderr, "Wrote %s to %s, as %s.\n", english.Plural(n, "conversation", ""), args[0], form)
			return nil
		}),
	}
	cmd.Flags().StringVar(&ref, "session-id", "", "only the one with this id, start of an id or `title`")
	cmd.Flags().StringVar(&wanted.Source, "source", "", "only those begun on this `surface`")
	cmd.MarkFlagsMutuallyExclusive("session-id", "source")
	return cmd
}

// chosen returns the conversation that ref names or, without one, those of the listing.
func chosen(e *engine.Engine, ref string, wanted store.Listing) ([]chat.Entry, error) {
	if ref == "" {
		return e.Store.Recent(wanted)
	}
	id, err := e.Store.Find(ref)
	if err != nil {
		return nil, err
	}
	c, err := e.Store.Brief(id)
	return []chat.Entry{{Chat: c}}, err
}

// export leaves out conversations that have no message, and returns how many it wrote.
func export(ctx context.Context, e *engine.Engine, entries []chat.Entry, format string, out io.Writer) (n int, err error) {
	for _, entry := range entries {
		c, _, err1 := e.Store.Get(entry.Chat.ID)
		messages, err2 := e.Store.Messages(c.ID)
		if err := cmp.Or(ctx.Err(), err1, err2); err != nil {
			return n, err
		} else if len(messages) == 0 {
			continue
		}
		_, data, err := e.Export(chat.State{Chat: c, Messages: messages}, format)
		if err == nil {
			_, err = out.Write(append(data, '\n'))
		}
		if err != nil {
			return n, err
		}
		n++
	}
	return n, nil
}
