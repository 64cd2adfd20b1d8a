package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/skill"
	"hermes/backend/tools/remember"
)

func memoryGroup() Group {
	show := Verb{Name: "show", Summary: "Show what Hermes remembers", Run: showMemory}
	return Group{Name: "memory", Summary: "Show what Hermes remembers, or review what it wants to", Verbs: append([]Verb{show}, gate("memory").verbs()...)}
}

func showMemory(_ context.Context, u Use) (result Result, err error) {
	for _, p := range u.Memory().Pages() {
		result.Rows = append(result.Rows, Row{fmt.Sprintf("%s (%d of %d)", p.Target, p.Used, p.Limit), p.Problem + strings.Join(p.Entries, "\n\n")})
	}
	result.Text, err = gate("memory").reminder(u)
	return result, err
}

func journeyGroup() Group {
	move := func(to chat.LessonState) func(context.Context, Use) (Result, error) {
		return func(ctx context.Context, u Use) (Result, error) { return settle(ctx, u, to) }
	}
	return Group{
		Name: "journey", Aliases: []string{"learning", "memory-graph"}, Summary: "List the changes to what Hermes has learnt, or take one back",
		Verbs: []Verb{{
			Name: "list", Summary: "List the latest changes", Lists: true,
			Run: func(_ context.Context, u Use) (Result, error) {
				lessons, err := u.Memory().Store.Lessons(20)
				return listLessons(lessons, "Hermes has learnt nothing yet."), err
			},
		},
			diffVerb(),
			{Name: "undo", Aliases: []string{"delete"}, Args: "<number>", Summary: "Take a change back", Run: move(chat.Undone)},
			{Name: "redo", Args: "<number>", Summary: "Make a change again", Run: move(chat.Learnt)},
		},
	}
}

// gate is the section of the settings, memory or skills, whose write_approval holds changes back.
type gate string

func (g gate) verbs() []Verb {
	return []Verb{{
		Name: "pending", Summary: "List the changes that wait for your approval", Lists: true,
		Run: func(_ context.Context, u Use) (Result, error) {
			waiting, err := g.waiting(u)
			return listLessons(waiting, "Nothing waits for your approval."), err
		},
	},
		diffVerb(),
		{Name: "approve", Args: "<number|all>", Summary: "Make a change that waits", Run: g.settle(chat.Learnt)},
		{Name: "reject", Args: "<number|all>", Summary: "Turn one down", Run: g.settle(chat.Rejected)},
		{Name: "approval", Args: "<on|off>", Summary: "Say whether the agent's changes wait for you", Run: g.turn},
	}
}

func (g gate) waiting(u Use) ([]chat.Lesson, error) {
	lessons, err := u.Memory().Store.ProposedLessons()
	return slices.DeleteFunc(lessons, func(l chat.Lesson) bool { return (l.Target == skill.Target) != (g == "skills") }), err
}

func (g gate) reminder(u Use) (string, error) {
	waiting, err := g.waiting(u)
	if len(waiting) == 0 {
		return "", err
	}
	return fmt.Sprintf("/%s pending has %s for your approval.", g, english.Plural(len(waiting), "change", "")), nil
}

func (g gate) settle(to chat.LessonState) func(context.Context, Use) (Result, error) {
	return func(ctx context.Context, u Use) (Result, error) {
		if !strings.EqualFold(u.Text, "all") {
			return settle(ctx, u, to)
		}
		waiting, err := g.waiting(u)
		for _, l := range slices.Backward(waiting) {
			if failed := u.SettleLesson(ctx, l.ID, to); failed != nil {
				err = errors.Join(err, fmt.Errorf("change %d still waits: %w", l.ID, failed))
			}
		}
		return say("%s %s.", english.Plural(len(waiting), "change", ""), to), err
	}
}

func (g gate) turn(_ context.Context, u Use) (Result, error) {
	key, to := string(g)+".write_approval", strings.ToLower(u.Text)
	if to != "on" && to != "off" {
		return Result{}, errors.New("approval is either on or off")
	}
	return say("%s is now %s.", key, to), config.Set(u.Memory().Config.Home, config.Setting{Key: key, Value: to == "on"})
}

func lesson(u Use) (chat.Lesson, error) {
	id, err := strconv.ParseInt(u.Text, 10, 64)
	if err != nil {
		return chat.Lesson{}, fmt.Errorf("%q is not the number of a change; /journey lists them", u.Text)
	}
	return u.Memory().Store.Lesson(id)
}

func settle(ctx context.Context, u Use, to chat.LessonState) (Result, error) {
	l, err := lesson(u)
	if err != nil {
		return Result{}, err
	}
	result := say("Change %d is %s.", l.ID, to)
	if l.Target != skill.Target {
		result.Text += " That holds from the next chat."
	}
	return result, u.SettleLesson(ctx, l.ID, to)
}

func diffVerb() Verb {
	return Verb{
		Name: "diff", Args: "<number>", Summary: "Show a change in full",
		Run: func(_ context.Context, u Use) (Result, error) {
			l, err := lesson(u)
			l = skill.WithDiffs(l)
			result := Result{Text: remember.Describe(l.Edits), Diff: true}
			for _, d := range l.Diffs {
				result.Text += d.Unified
			}
			return result, err
		},
	}
}

func listLessons(lessons []chat.Lesson, none string) (result Result) {
	shown := []chat.Lesson{}
	for _, l := range lessons {
		l = skill.WithDiffs(l)
		what := remember.Describe(l.Edits)
		if l.Target == skill.Target {
			what = l.Skill + " " + l.Act
		}
		for _, d := range l.Diffs {
			what += fmt.Sprintf("\n%s +%d −%d", d.Path, d.Added, d.Removed)
		}
		about := fmt.Sprintf("%s, %s, %s", l.Target, l.State, humanize.Time(time.UnixMilli(l.Time)))
		if l.Teacher != "" {
			about += ", by the " + l.Teacher
		}
		result.Rows, shown = append(result.Rows, Row{fmt.Sprint(l.ID), about + "\n" + what}), append(shown, l)
	}
	if result.Data = shown; len(lessons) == 0 {
		result.Text = none
	}
	return result
}
