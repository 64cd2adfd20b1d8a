package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/cron"
	"hermes/backend/session"
	"hermes/backend/store"
)

// Scheduling is what the commands about jobs work on.
type Scheduling struct {
	Jobs *cron.Scheduler
	// StartJob runs one in the background. It is nil where nothing would be there to hear of its end.
	StartJob func(ref string, done func(chat.Run)) error
}

// Cron is /cron and `hermes cron`.
func Cron() Group {
	return Group{Name: "cron", Summary: "List, add and change scheduled jobs", Quoted: true, Verbs: []Verb{
		{Name: "list", Aliases: []string{"ls"}, Summary: "List the jobs", Lists: true, Flags: listFlags, Run: listJobs},
		{Name: "create", Aliases: []string{"add"}, Args: "<schedule> [prompt]", Summary: "Add a job", Flags: createFlags, Run: createJob},
		{Name: "edit", Aliases: []string{"update"}, Args: "<job>", Summary: "Change a job, given by its id or name", Flags: editFlags, Run: editJob},
		{Name: "pause", Args: "<job>", Summary: "Keep a job from running by itself", Run: pauseJob(true)},
		{Name: "resume", Args: "<job>", Summary: "Let a job run again, from now on", Run: pauseJob(false)},
		{Name: "run", Args: "<job>", Summary: "Run a job now, besides its schedule", Run: runJob},
		{Name: "remove", Aliases: []string{"rm", "delete"}, Args: "<job>", Summary: "Delete a job", Run: removeJob},
		{Name: "status", Summary: "Say whether jobs are being run, and what is next", Run: cronStatus},
		{Name: "history", Aliases: []string{"runs"}, Args: "[job]", Summary: "List the latest runs", Lists: true, Flags: historyFlags, Run: jobHistory},
		{Name: "inbox", Summary: "Show the unread results, and mark them as read", Lists: true, Run: jobInbox},
		{Name: "tick", Summary: "Run the jobs that are due, and wait for them", Run: tickJobs},
	}}
}

// Automations returns the slash commands about scheduled jobs.
func Automations() []Command {
	return []Command{Cron().command(), blueprintCommand(), suggestionsGroup().command()}
}

func jobRow(e cron.Entry) Row {
	lines := []string{e.Job.Name, e.Words + "; " + e.State}
	if e.State == cron.Scheduled {
		lines[1] = e.Words
		if !strings.HasSuffix(e.Words, e.Next[0]) { // a job that runs once has said when
			lines[1] += "; next on " + e.Next[0]
		}
	}
	if problem := cmp.Or(e.Problem, e.Job.LastError, e.Job.Undelivered); problem != "" {
		lines = append(lines, "Problem: "+session.OneLine(problem, 200))
	}
	return Row{e.Job.ID, strings.Join(lines, "\n")}
}

func listJobs(ctx context.Context, u Use) (Result, error) {
	entries, err := u.Jobs.List(ctx)
	r := Result{Data: entries, Text: `There are no jobs. /cron add "weekdays at 9am" "…" adds one.`}
	for _, e := range entries {
		r.Rows, r.Text = append(r.Rows, jobRow(e)), u.Jobs.Notice()
	}
	return r, err
}

func jobChanged(jobs *cron.Scheduler, e cron.Entry, err error) (Result, error) {
	if err != nil {
		return Result{}, err
	}
	r := Result{Rows: []Row{jobRow(e)}}
	if len(e.Next) > 0 {
		r.Text = jobs.Caveat(&e.Job)
	}
	return r, nil
}

func createJob(ctx context.Context, u Use) (Result, error) {
	n := 1
	for i := 2; i <= min(len(u.Words), 8) && !strings.Contains(u.Words[0], " "); i++ { // without quotes, as many words as make a schedule
		if _, err := u.Jobs.Preview(strings.Join(u.Words[:i], " ")); err == nil {
			n = i
		}
	}
	c := u.jobChange()
	c.Schedule, c.Prompt, c.Chat = new(strings.Join(u.Words[:n], " ")), new(strings.Join(u.Words[n:], " ")), u.chat()
	e, err := u.Jobs.Create(ctx, c)
	return jobChanged(u.Jobs, e, err)
}

func editJob(ctx context.Context, u Use) (Result, error) {
	e, err := u.Jobs.Find(u.Text)
	if err != nil {
		return Result{}, err
	} else if u.Flags.NFlag() == 0 {
		return Result{}, errors.New("say what to change, with any of:\n" + u.Flags.FlagUsages())
	}
	c := u.jobChange()
	if added, removed := u.names("add-skill"), u.names("remove-skill"); added != nil || removed != nil || u.on("clear-skills") {
		if c.Skills == nil && !u.on("clear-skills") {
			c.Skills = e.Job.Skills
		}
		c.Skills = slices.DeleteFunc(append(append(cron.Names{}, c.Skills...), added...), func(name string) bool { return slices.Contains(removed, name) })
	}
	e, err = u.Jobs.Update(ctx, e.Job.ID, c)
	return jobChanged(u.Jobs, e, err)
}

func pauseJob(paused bool) func(context.Context, Use) (Result, error) {
	return func(ctx context.Context, u Use) (Result, error) {
		e, err := u.Jobs.Update(ctx, u.Text, cron.Change{Paused: &paused})
		return jobChanged(u.Jobs, e, err)
	}
}

func removeJob(ctx context.Context, u Use) (Result, error) {
	e, err := u.Jobs.Remove(ctx, u.Text)
	return Result{Text: fmt.Sprintf("Removed %q.", e.Job.Name)}, err
}

func runJob(ctx context.Context, u Use) (Result, error) {
	if u.StartJob != nil {
		err := u.StartJob(u.Text, func(r chat.Run) { u.Session.Tell(r.Name + ": " + r.Report()) })
		return Result{Text: "It is running. The result comes here and to the inbox."}, err
	}
	claim, err := u.Jobs.Claim(ctx, u.Text, nil)
	if err != nil {
		return Result{}, err
	}
	r := claim.Run(ctx)
	if r.Error != "" {
		return Result{}, errors.New(r.Error)
	}
	text := r.Report()
	if r.Undelivered != "" {
		text += "\n\nNot delivered to " + r.Undelivered
	}
	return Result{Text: text}, u.Jobs.Store.ReadRun(r.ID)
}

func cronStatus(ctx context.Context, u Use) (Result, error) {
	entries, err := u.Jobs.List(ctx)
	if err != nil {
		return Result{}, err
	}
	states, now := map[string]int{}, u.Jobs.Now()
	next, soonest := "None", time.Time{}
	for _, e := range entries {
		if states[e.State]++; len(e.Next) > 0 {
			if at, _ := time.Parse(cron.Moment, e.Next[0]); soonest.IsZero() || at.Before(soonest) {
				next, soonest = e.Job.Name+", on "+e.Next[0], at
			}
		}
	}
	var counts []string
	for _, state := range slices.Sorted(maps.Keys(states)) {
		counts = append(counts, fmt.Sprint(states[state], " ", state))
	}
	unread, err := u.Jobs.Store.UnreadRuns()
	return Result{Text: cmp.Or(u.Jobs.Notice(), "A scheduler is running."), Rows: []Row{
		{"Jobs", cmp.Or(strings.Join(counts, ", "), "None")}, {"Next", next}, {"Now", now.Format(cron.Moment + " MST")},
		{"Inbox", english.Plural(unread, "unread result", "")},
	}}, err
}

func runRows(runs []chat.Run, zone *time.Location, report func(chat.Run) string) (rows []Row) {
	for _, r := range runs {
		head := r.Name + ": " + string(r.Status)
		if r.Usage.Unpriced > 0 {
			head += fmt.Sprintf(", %d tokens, cost unknown", r.Usage.Total())
		} else if r.Usage.Requests > 0 {
			head += fmt.Sprintf(", %d tokens, $%.4f", r.Usage.Total(), r.Usage.Cost)
		}
		if r.Undelivered != "" {
			head += "\nNot delivered to " + r.Undelivered
		}
		rows = append(rows, Row{time.UnixMilli(r.Started).In(zone).Format(cron.Moment), strings.TrimSpace(head + "\n" + report(r))})
	}
	return rows
}

func briefReport(r chat.Run) string { return session.OneLine(r.Report(), 160) }

func jobHistory(ctx context.Context, u Use) (r Result, err error) {
	var wanted store.RunFilter
	wanted.Limit, _ = u.Flags.GetInt("limit") // it has been parsed
	if u.Text != "" {
		e, err := u.Jobs.Find(u.Text)
		if err != nil {
			return r, err
		}
		wanted.Job = e.Job.ID
	}
	runs, err := u.Jobs.History(ctx, wanted)
	if r.Rows, r.Data = runRows(runs, u.Jobs.Now().Location(), briefReport), runs; len(runs) == 0 {
		r.Text = "Nothing has run yet."
	}
	return r, err
}

func jobInbox(ctx context.Context, u Use) (r Result, err error) {
	runs, err := u.Jobs.History(ctx, store.RunFilter{UnreadSince: time.UnixMilli(0)})
	if r.Rows, r.Data = runRows(runs, u.Jobs.Now().Location(), chat.Run.Report), runs; len(runs) == 0 {
		r.Text = "There is nothing unread."
	}
	for _, run := range runs {
		err = errors.Join(err, u.Jobs.Store.ReadRun(run.ID))
	}
	return r, err
}

// tickJobs prints nothing if nothing was due, since the system's cron mails whatever is printed.
func tickJobs(ctx context.Context, u Use) (r Result, err error) {
	runs, err := u.Jobs.Tick(ctx)
	if r.Rows = runRows(runs, u.Jobs.Now().Location(), briefReport); len(runs) == 0 && u.Session != nil {
		r.Text = "Nothing is due."
	}
	return r, err
}
