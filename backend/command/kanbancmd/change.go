package kanbancmd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/fsutil"
	"hermes/backend/kanban"
)

// moving returns the verbs that take tasks to another column, or another profile.
func (t *tree) moving() []*cobra.Command {
	user := kanban.User()
	to := func(column kanban.Status) Work {
		return func(h Host, ids []string) (command.Result, error) {
			return each(ids, func(id string) (kanban.Task, error) { return h.Move(user, id, column) })
		}
	}
	assign := t.verb("assign ID… PROFILE", "Give tasks to a profile, or to none", 2, many, func(h Host, args []string) (command.Result, error) {
		name, err := h.profile(args[len(args)-1])
		if err != nil {
			return command.Result{}, err
		}
		return each(args[:len(args)-1], func(id string) (kanban.Task, error) {
			return h.Edit(user, id, func(t *kanban.Task) { t.Assignee = name })
		})
	})
	assign.Aliases = []string{"reassign"}

	var others []string
	block := t.verb("block ID [REASON]", "Set a task aside, and stop its worker", 1, many, func(h Host, args []string) (command.Result, error) {
		return each(append([]string{args[0]}, others...), func(id string) (kanban.Task, error) { return h.Block(user, id, "", rest(args)) })
	})
	block.Flags().StringSliceVar(&others, "ids", nil, "block the tasks with these `ids` too, separated by commas")

	var answer, at string
	unblock := t.verb("unblock ID…", "Let blocked or scheduled tasks go on", 1, many, func(h Host, ids []string) (command.Result, error) {
		return each(ids, func(id string) (kanban.Task, error) { return h.Unblock(user, id, answer) })
	})
	unblock.Flags().StringVar(&answer, "reason", "", "the `answer` that the next worker is to read")

	schedule := t.verb("schedule ID --at TIME", "Keep a task from starting before a time", 1, 1, func(h Host, ids []string) (command.Result, error) {
		start, err := moment(at)
		if err != nil {
			return command.Result{}, fmt.Errorf("--at: %w", err)
		}
		return each(ids, func(id string) (kanban.Task, error) { return h.Schedule(user, id, start) })
	})
	schedule.Flags().StringVar(&at, "at", "", "a `time` such as 2030-01-31T09:00")

	return append(t.handingOver(), assign, block, unblock, schedule,
		t.verb("promote ID…", "Make tasks ready", 1, many, to(kanban.Ready)),
		t.verb("archive ID…", "Take tasks off the board, and remove their scratch folders", 1, many, to(kanban.Archived)),
	)
}

func (t *tree) handingOver() []*cobra.Command {
	var over kanban.Handover
	complete := t.verb("complete ID…", "Mark tasks as done, or accept them after review", 1, many, func(h Host, ids []string) (command.Result, error) {
		return each(ids, func(id string) (kanban.Task, error) { return h.Complete(kanban.User(), id, over) })
	})
	complete.Flags().StringVar(&over.Summary, "result", "", "the same `text` as --summary")
	review := t.verb("request-review ID", "Hand a task to its reviewer", 1, 1, func(h Host, ids []string) (command.Result, error) {
		if err := kanban.CheckProfiles(h.Profiles, over.Reviewer); err != nil {
			return command.Result{}, err
		}
		return each(ids, func(id string) (kanban.Task, error) { return h.RequestReview(kanban.User(), id, over) })
	})
	review.Flags().StringVar(&over.Reviewer, "reviewer", "", "the `profile` that is to check it")
	for _, cmd := range []*cobra.Command{complete, review} {
		cmd.Flags().StringVar(&over.Summary, "summary", "", "the `text` that later tasks get")
		cmd.Flags().Func("metadata", "a JSON `object` that they get too", func(text string) error {
			if json.Unmarshal([]byte(text), &over.Metadata) != nil {
				return errors.New("it is not a JSON object")
			}
			return nil
		})
	}
	return []*cobra.Command{complete, review,
		t.verb("request-changes ID REASON", "Send a task under review back to its assignee", 2, many, func(h Host, args []string) (command.Result, error) {
			return each(args[:1], func(id string) (kanban.Task, error) { return h.RequestChanges(kanban.User(), id, rest(args)) })
		}),
	}
}

// annotating returns the verbs for comments, links and files.
func (t *tree) annotating() []*cobra.Command {
	user, author := kanban.User(), ""
	comment := t.verb("comment ID TEXT", "Leave a note that a task's later workers read", 2, many, func(h Host, args []string) (command.Result, error) {
		by := kanban.Actor{Name: cmp.Or(strings.Join(strings.Fields(author), " "), user.Name)}
		return say("Added the comment."), h.Comment(by, args[0], rest(args))
	})
	comment.Flags().StringVar(&author, "author", "", "sign it with this `name`")
	return []*cobra.Command{
		comment,
		t.verb("link PARENT CHILD", "Make a task wait for another", 2, 2, func(h Host, args []string) (command.Result, error) {
			return say("%s now waits for %s.", args[1], args[0]), h.Link(user, args[0], args[1])
		}),
		t.verb("unlink PARENT CHILD", "Take a link back", 2, 2, func(h Host, args []string) (command.Result, error) {
			return say("%s no longer waits for %s.", args[1], args[0]), h.Unlink(user, args[0], args[1])
		}),
		t.verb("attach ID FILE", "Keep a copy of a file with a task", 2, 2, func(h Host, args []string) (command.Result, error) {
			file, err := kanban.ReadUpload(fsutil.Abs(h.Dir, args[1]), h.Secret)
			if err != nil {
				return command.Result{}, err
			}
			kept, err := h.Attach(user, args[0], file)
			return say("Attached %s.", kept.Filename), err
		}),
		t.verb("attach-rm NUMBER", "Remove an attachment", 1, 1, func(h Host, args []string) (command.Result, error) {
			id, err := strconv.ParseInt(args[0], 10, 64)
			if err != nil {
				return command.Result{}, errors.New("give the number that attachments lists it under")
			}
			return say("Removed it."), h.Detach(user, id)
		}),
	}
}
