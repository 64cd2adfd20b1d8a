package kanbancmd

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/kanban"
	"hermes/backend/platform"
)

func (t *tree) notifying() []*cobra.Command {
	var named platform.Place
	// about makes a verb for the chat that the flags name, or else for the one that it was typed in.
	about := func(use, summary, done string, do func(Host, kanban.Subscription) error) *cobra.Command {
		cmd := t.verb(use, summary, 1, 1, func(h Host, args []string) (command.Result, error) {
			to := cmp.Or(named, h.Origin)
			if to.Platform = strings.ToLower(to.Platform); to.Platform == "" || to.Chat == "" {
				return command.Result{}, errors.New("name the chat with --platform and --chat-id")
			}
			now, err := h.Cursor()
			if err != nil {
				return command.Result{}, err
			}
			return say(done, to, args[0]), do(h, kanban.Subscription{TaskID: args[0], Profile: h.Profile, Place: to, Cursor: now})
		})
		cmd.Flags().StringVar(&named.Platform, "platform", "", "the `name` of the service, such as telegram")
		cmd.Flags().StringVar(&named.Chat, "chat-id", "", "the `id` of the chat there")
		cmd.Flags().StringVar(&named.Thread, "thread-id", "", "the `id` of a thread in it")
		return cmd
	}
	return []*cobra.Command{
		about("notify-subscribe ID", "Have a messaging chat told when a task ends or needs somebody", "%s will hear how %s ends.", Host.follow),
		about("notify-unsubscribe ID", "Stop telling a chat about a task", "%s will hear no more of %s.", Host.Unsubscribe),
		withJSON(t.verb("notify-list [ID]", "List the chats that follow tasks", 0, 1, func(h Host, args []string) (command.Result, error) {
			all, err := h.Subscriptions(strings.Join(args, ""))
			return listed(all, "No chat follows a task.", func(s kanban.Subscription) command.Row {
				return command.Row{Label: s.TaskID, Value: fmt.Sprintf("%s (%s)", s.Place, s.Profile)}
			}), err
		})),
	}
}

func (h Host) follow(s kanban.Subscription) error {
	if err := h.Reachable(s.Platform); err != nil {
		return err
	}
	return h.Subscribe(s)
}
