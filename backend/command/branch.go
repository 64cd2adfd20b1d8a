package command

import "context"

// Branch is the command that copies a chat.
func Branch() Command {
	return Command{
		Name: "branch", Aliases: []string{"fork"}, Args: "[name]", Summary: "Go on in a copy of this chat, and keep this one as it is",
		Run: func(_ context.Context, c Call) (Result, error) {
			id, err := c.Session.Branch(c.Args, c.Session.State().Messages)
			return Result{Open: id, Text: "This is the branch. Both chats work on the same files."}, err
		},
	}
}
