package engine

import (
	"context"

	"hermes/backend/chat"
	"hermes/backend/mention"
	"hermes/backend/tool"
	"hermes/backend/tools/file"
)

// attachMentions stores what the user has just named with @, so that later requests repeat it byte for byte.
// A one-shot run has no mentions, since what is piped to it may be anybody's text. In messages, @ names people.
func (m *model) attachMentions(ctx context.Context) error {
	if !m.opts().Surface.Attended || m.opts().Origin.Platform != "" {
		return nil
	}
	state := m.session.State()
	mentions := mention.Unanswered(state.Messages, state.Chat.Dir)
	if len(mentions) == 0 {
		return nil
	}
	// Nothing needs approval, since the Reader leaves out the files that would.
	tools := &tool.Runner{Tools: m.tools.Tools, Secrets: m.tools.Secrets}
	if m.tools.ReadOnly("read_file") { // it is offered, but may act on another machine than the one that @ means
		tools.Tools = file.Tools(file.Options{Dir: m.shell.Dir, Skip: m.skipInSearch})
	}
	notice := mention.Reader{
		Tree: m.FileTree(m.Folders(state.Chat)), Image: ReadImage,
		Run: func(ctx context.Context, call chat.ToolCall) chat.Message { return tools.Run(ctx, call, nil) },
	}.Notice(ctx, mentions)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return m.session.Append(notice)
}
