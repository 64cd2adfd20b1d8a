package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hermes/backend/backup"
	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/session"
)

func (p *Program) backup() *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use: "backup", Short: "Write every profile, keys included, to a zip file", Args: arguments(0, 0),
		RunE: p.withRoot(func(ctx context.Context, home config.Home, _ []string) (command.Result, error) {
			if file = fsutil.Abs(workingDir(), cmp.Or(file, "~")); fsutil.IsDir(file) {
				file = filepath.Join(file, time.Now().Format("hermes-backup-2006-01-02-150405.zip"))
			}
			done, err := backup.Write(ctx, home, file)
			return said("Backed up %s to %s.\nIt holds your keys, so keep it private.\n%s", english.Plural(done.Files, "file", ""), file, strings.Join(done.Notes, "\n")), err
		}),
	}
	cmd.Flags().StringVarP(&file, "output", "o", "", "the `file` or folder to write to; by default your home folder")
	return cmd
}

func (p *Program) restore() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Restore a backup, after a snapshot of what it replaces", Args: arguments(1, 1),
		RunE: p.withRoot(func(ctx context.Context, home config.Home, args []string) (result command.Result, err error) {
			file := fsutil.Abs(workingDir(), args[0])
			if strings.HasSuffix(strings.ToLower(file), ".tar.gz") {
				return result, usagef("a backup is a .zip; for an exported profile use hermes profile import")
			} else if _, err := os.Stat(file); err != nil {
				return result, err
			}
			if entries, _ := os.ReadDir(home.Root); len(entries) > 0 {
				if err := p.agreed(ctx, yes, "Replace the settings, keys and conversations in "+home.Root+" with the backup's?"); err != nil {
					return result, err
				}
			}
			done, err := backup.Restorer{Home: home, Busy: session.Busy}.Backup(ctx, file)
			return said("Restored %s to %s.\n%s", english.Plural(done.Files, "file", ""), home.Root, strings.Join(done.Notes, "\n")), err
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVarP(&yes, "force", "f", false, "the same as --yes")
	return cmd
}

func (p *Program) snapshot() *cobra.Command {
	list := p.withHome(func(_ context.Context, home config.Home, _ []string) (command.Result, error) {
		return command.ListSnapshots(home)
	})
	cmd := &cobra.Command{Use: "snapshot", Short: "Save or restore one profile's settings, keys, memory and conversations", Args: arguments(0, 0), RunE: list}
	cmd.AddCommand(withJSON(&cobra.Command{
		Use: "list", Short: "List the snapshots, the latest first", Args: arguments(0, 0), RunE: list,
	}), &cobra.Command{
		Use: "create [LABEL…]", Short: "Make one",
		RunE: p.withHome(func(ctx context.Context, home config.Home, args []string) (command.Result, error) {
			return command.TakeSnapshot(ctx, home, strings.Join(args, " "))
		}),
	}, &cobra.Command{
		Use: "restore ID", Short: "Go back to one, after a snapshot of how things are now", Args: arguments(1, 1),
		RunE: p.withHome(func(ctx context.Context, home config.Home, args []string) (command.Result, error) {
			return command.RestoreSnapshot(ctx, home, args[0])
		}),
	}, &cobra.Command{
		Use: "prune [N]", Short: "Remove all but the latest N, or " + strconv.Itoa(command.KeptSnapshots), Args: arguments(0, 1),
		RunE: p.withHome(func(_ context.Context, home config.Home, args []string) (command.Result, error) {
			keep, err := strconv.ParseUint(append(args, strconv.Itoa(command.KeptSnapshots))[0], 10, 16)
			if err != nil {
				return command.Result{}, usagef("give the number of snapshots to keep, in digits alone")
			}
			return command.PruneSnapshots(home, int(keep))
		}),
	})
	return cmd
}
