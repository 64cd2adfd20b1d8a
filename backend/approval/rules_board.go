package approval

import (
	"slices"
	"strings"

	"hermes/backend/approval/script"
)

// kanban leaves the agent only the verbs that read, since the rest act as the user and can set any profile to work.
// The verb must stand where nothing else can, or it might be the value of some flag.
func (r *review) kanban(c *script.Call, o script.Options) {
	flagFirst := len(c.Args) > 0 && strings.HasPrefix(c.Args[0], "-")
	if c.Remote || o.Verb(0) != "kanban" && (!flagFirst || !slices.Contains(o.Operands, "kanban")) {
		return
	}
	words := c.Args[1:]
	if len(words) > 1 && words[0] == "--board" && script.Known(words[1]) {
		words = words[2:]
	}
	if len(words) > 0 && words[0] == "boards" {
		words = words[1:]
	}
	const reading = "list ls show context runs stats assignees attachments notify-list watch tail -h --help"
	reads := len(words) == 0 || script.Among(words[0], reading) && (len(words) == 1 || words[0][0] != '-') || len(words) == 2 && words[1] == "--help"
	if flagFirst || !reads {
		r.add(guarded, "change to the board, whose tasks run with rights of their own", c.Source)
	}
}
