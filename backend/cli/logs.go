package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hermes/backend/config"
	"hermes/backend/logging"
)

func (p *Program) logs() *cobra.Command {
	var (
		count  uint32
		follow bool
		level  string
	)
	cmd := &cobra.Command{
		Use: "logs", Short: "Print the end of the log", Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var log logging.Reader
			if log.Least.UnmarshalText([]byte(strings.Replace(strings.ToLower(level), "warning", "warn", 1))) != nil {
				return usagef("--level is debug, info, warning or error, not %q", level)
			}
			home, err := config.FindHome(p.profile)
			if err != nil {
				return err
			}
			log.Path = home.Path("logs", "hermes.log")
			show := func(line string) error {
				_, err := fmt.Fprintln(p.Stdout, printable(line))
				return err
			}
			lines, err := log.Tail(int(count))
			if len(lines) > 0 && err == nil {
				err = show(strings.Join(lines, "\n"))
			} else if err == nil && !follow {
				fmt.Fprintf(p.Stderr, "There is nothing to show in %s.\n", log.Path)
			}
			if err != nil || !follow {
				return err
			}
			return log.Follow(cmd.Context(), show)
		},
	}
	cmd.Flags().Uint32VarP(&count, "lines", "n", 50, "print this `many` lines")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on printing new lines, until Ctrl+C")
	cmd.Flags().StringVar(&level, "level", "debug", "only lines of this `level` or above: debug, info, warning or error")
	return cmd
}
