package cli

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/fsutil"
)

const latest = "latest"

// query is one run of the agent, as its flags describe it.
type query struct {
	*Program
	options engine.Options

	// asked is set if a prompt was given, in text or in file.
	asked      bool
	text, file string
	images     []string

	resume, resumeAs, in                      string
	createIfMissing, stayHere, worktree, yolo bool
	maxTurns                                  int
	budget                                    float64
	safe, quiet, verbose, oneShot             bool
	fullScreen, inline, dev                   bool

	// watch shows progress. It may be nil.
	watch func(iter.Seq[[]chat.Event])
}

func (q *query) addFlags(cmd *cobra.Command) {
	f, o := cmd.Flags(), &q.options
	f.StringVarP(&q.text, "query", "q", "", "the `text` to answer, taken literally; in a terminal the chat then goes on")
	f.StringVar(&q.file, "query-file", "", "read the query from this `path`, or from stdin if it is -")
	f.StringArrayVar(&q.images, "image", nil, "attach the image at this `path`")
	f.BoolVarP(&q.quiet, "quiet", "Q", false, "answer and exit, showing no progress")
	f.BoolVarP(&q.verbose, "verbose", "v", false, "show all that the tools return")

	f.StringVarP(&o.Model.Model, "model", "m", "", "use this `model`, alias or provider:model")
	f.StringVar(&o.Model.Provider, "provider", "", "use the built-in or configured provider with this `name`")
	f.StringVar(&o.Effort, "reasoning", "", "think this hard; the `level` is one of "+strings.Join(config.Efforts, ", "))
	f.StringSliceVarP(&o.Toolsets, "toolsets", "t", nil, "offer only these `toolsets`, separated by commas")
	f.StringSliceVarP(&o.Skills, "skills", "s", nil, "load these `skills` or bundles first, separated by commas")

	f.StringVarP(&q.resume, "resume", "r", "", "go on with the conversation that has this `id`, id prefix or title, or the latest")
	f.StringVarP(&q.resumeAs, "continue", "c", "", "go on with the conversation that has this `title`, or the latest")
	f.Lookup("continue").NoOptDefVal = latest
	f.BoolVar(&q.createIfMissing, "create-if-missing", false, "with --continue TITLE, start a conversation of that title if there is none")
	f.BoolVar(&q.stayHere, "no-restore-cwd", false, "move a resumed conversation to this folder")
	f.StringVar(&q.in, "in", "", "work in this `folder`, and take the latest conversation from its project")
	f.BoolVarP(&q.worktree, "worktree", "w", false, "work in a new git worktree")
	f.StringVar(&o.Source, "source", "", "record this `tag` as a new conversation's source; tool keeps it out of the lists (default cli)")

	f.IntVar(&q.maxTurns, "max-turns", 0, "stop after this `number` of model requests; 0 for no limit (default agent.max_turns)")
	f.Float64Var(&q.budget, "run-budget", 0, "stop a turn after so many `seconds`; 0 for no limit (default agent.run_budget_seconds)")
	f.BoolVar(&q.yolo, "yolo", false, "run dangerous commands without approval")
	f.BoolVar(&o.Checkpoints, "checkpoints", false, "keep what files held before the agent changes them, for /rollback (default checkpoints.enabled)")
	f.BoolVar(&o.TellID, "pass-session-id", false, "tell the model the conversation's id")
	f.BoolVar(&o.NoConfig, "ignore-user-config", false, "leave config.yaml unread; .env is still read")
	f.BoolVar(&o.NoRules, "ignore-rules", false, "give the model no context files, memory or --skills")
	f.BoolVar(&q.safe, "safe-mode", false, "use no hook or MCP server; implies --ignore-user-config and --ignore-rules")
	f.BoolVar(&o.AcceptHooks, "accept-hooks", false, "agree to the new hooks in config.yaml without being asked")

	f.BoolVar(&q.fullScreen, "tui", false, "use the full screen, with the mouse")
	f.BoolVar(&q.inline, "cli", false, "stay in the terminal's scrollback, whatever display.interface says")
	f.BoolVar(&q.dev, "dev", false, "has no effect")
}

func (q *query) hasFlags(cmd *cobra.Command) bool {
	given := cmd.Flags().NFlag()
	return given > 1 || given == 1 && !cmd.Flags().Changed("profile")
}

// check refuses flags that make no sense, and completes the options.
func (q *query) check(cmd *cobra.Command) error {
	const longestBudget = 1e9
	f, o := cmd.Flags(), &q.options
	o.Effort, o.Source = strings.ToLower(o.Effort), strings.ToLower(strings.TrimSpace(o.Source))
	switch {
	case f.Changed("query") && f.Changed("query-file"):
		return usagef("give the query with either -q or --query-file")
	case q.resume != "" && q.resumeAs != "":
		return usagef("give either --resume or --continue")
	case q.resume+q.resumeAs == "" && (f.Changed("resume") || f.Changed("continue")):
		return usagef("the id or title to resume is empty") // as when a script's variable is unset
	case q.createIfMissing && (q.resumeAs == "" || q.resumeAs == latest):
		return usagef("--create-if-missing needs --continue with a title")
	case q.fullScreen && q.inline:
		return usagef("give either --tui or --cli")
	case o.Effort != "" && !slices.Contains(config.Efforts, o.Effort):
		return usagef("--reasoning is one of %s", strings.Join(config.Efforts, ", "))
	case q.maxTurns < 0 || !(q.budget >= 0 && q.budget < longestBudget):
		return usagef("--max-turns and --run-budget take a number from 0 up")
	case f.Changed("in") && (q.in == "" || !fsutil.IsDir(fsutil.Abs("", q.in))):
		return usagef("--in: there is no folder %q", q.in)
	}
	if f.Changed("max-turns") {
		o.MaxTurns = &q.maxTurns
	}
	if f.Changed("run-budget") {
		o.RunBudget = new(time.Duration(q.budget * float64(time.Second)))
	}
	if q.dev {
		fmt.Fprintln(q.Stderr, "Warning: --dev has no effect, since the interface is part of the program.")
	}
	o.NoConfig, o.NoRules, o.NoMCP = o.NoConfig || q.safe, o.NoRules || q.safe, q.safe
	q.asked = q.asked || f.Changed("query") || f.Changed("query-file")
	return nil
}

// start opens the engine. leave closes it, and says what became of its worktrees.
func (q *query) start(surface engine.Surface) (e *engine.Engine, leave func(), err error) {
	q.options.Surface = surface
	if e, err = q.open(q.options); err != nil {
		return nil, nil, err
	}
	if q.in != "" { // only now, since HERMES_HOME may be relative
		err = os.Chdir(fsutil.Abs("", q.in))
	}
	if err != nil {
		return nil, nil, errors.Join(err, e.Close())
	}
	return e, func() {
		_ = e.Close() // all that matters is stored
		for _, note := range e.LeaveWorktrees() {
			fmt.Fprintln(q.Stderr, printable(note))
		}
	}, nil
}
