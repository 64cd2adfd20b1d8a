package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hermes/backend/backup"
	"hermes/backend/config"
	"hermes/backend/session"
	"hermes/backend/store"
)

// KeptSnapshots is how many pruning leaves, unless it is told.
const KeptSnapshots = 20

// Snapshot is the command that saves and restores the profile's state.
func Snapshot(sessions *session.Manager) Command {
	return Command{
		Name: "snapshot", Aliases: []string{"snap"}, Args: "[create [label]|restore ID|prune [N]]",
		Summary: "Save or restore your settings, keys, memory and conversations",
		Run: func(ctx context.Context, c Call) (Result, error) {
			home := c.Settings.LastGood().Home
			verb, rest, _ := strings.Cut(strings.Join(strings.Fields(c.Args), " "), " ")
			rest = strings.Trim(rest, `"'`)
			switch strings.ToLower(verb) {
			case "", "list":
				return ListSnapshots(home)
			case "create":
				return TakeSnapshot(ctx, home, rest)
			case "restore":
				if rest != "" {
					return c.restore(ctx, sessions, rest)
				}
			case "prune":
				if keep, err := strconv.ParseUint(cmp.Or(rest, strconv.Itoa(KeptSnapshots)), 10, 16); err == nil {
					return PruneSnapshots(home, int(keep))
				}
			}
			return Result{}, c.usageError()
		},
	}
}

// restore moves on to a new chat if this one began after the snapshot.
func (c Call) restore(ctx context.Context, sessions *session.Manager, ref string) (Result, error) {
	result, err := RestoreSnapshot(ctx, c.Settings.LastGood().Home, ref)
	if err != nil {
		return result, err
	}
	defer sessions.Announce()
	s, err := sessions.Open(c.Session.ID()) // which reads it again
	if errors.Is(err, store.ErrNotFound) {
		s, err = c.NewChat(c.Session.State().Chat.Dir), nil
		result.Open = s.ID()
	}
	if err == nil {
		s.Release()
	}
	return result, err
}

// ListSnapshots lists a profile's, the latest first.
func ListSnapshots(home config.Home) (Result, error) {
	all, err := backup.List(home)
	result := Result{Data: all}
	for _, s := range all {
		result.Rows = append(result.Rows, Row{s.ID, strings.TrimSpace(humanize.IBytes(uint64(s.Size)) + "  " + s.Label)})
	}
	if len(all) == 0 {
		result.Text = "There are no snapshots."
	}
	return result, err
}

// TakeSnapshot makes one. The label may be empty.
func TakeSnapshot(ctx context.Context, home config.Home, label string) (Result, error) {
	id, done, err := backup.Take(ctx, home, label)
	return lines("Made the snapshot "+id+".", done.Notes), err
}

// RestoreSnapshot takes an id or a label.
func RestoreSnapshot(ctx context.Context, home config.Home, ref string) (Result, error) {
	done, err := backup.Restorer{Home: home, Busy: session.Busy}.Snapshot(ctx, ref)
	return lines(fmt.Sprintf("Restored the snapshot %s.", ref), done.Notes), err
}

// PruneSnapshots keeps the latest.
func PruneSnapshots(home config.Home, keep int) (Result, error) {
	removed, err := backup.Prune(home, keep)
	return say("Removed %s.", english.Plural(removed, "snapshot", "")), err
}
