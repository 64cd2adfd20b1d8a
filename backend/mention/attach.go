package mention

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/filetree"
	"hermes/backend/fsutil"
)

// The limits on what goes with one message. The model can read the rest itself.
const (
	maxMentions = 20
	maxText     = 64 << 10
	maxNames    = 200
	maxImages   = 10
)

// heading starts every notice that Notice writes.
const heading = "Attached: "

// Unanswered returns what the user mentioned since the last reply, unless that has been attached already.
func Unanswered(history []chat.Message, dir string) []Mention {
	var text string
	for _, m := range slices.Backward(history) {
		if m.Role != chat.User || m.Kind == chat.Summary || m.Kind == chat.Notice && strings.HasPrefix(m.Text, heading) {
			break
		}
		if m.Kind != chat.Notice && m.Kind != chat.Skill {
			text = m.Text + "\n" + text
		}
	}
	return Find(text, dir)
}

// Reader fetches what was mentioned.
type Reader struct {
	Tree filetree.Tree
	// Run runs a tool call. Files go through read_file, so the model sees them as it would have by asking.
	Run   func(context.Context, chat.ToolCall) chat.Message
	Image func(path string) (chat.Image, error)
}

// Notice returns a message with the content of each mention, or the reason that it has none.
func (r Reader) Notice(ctx context.Context, mentions []Mention) chat.Message {
	notice := chat.Message{Role: chat.User, Kind: chat.Notice}
	var names, parts []string
	room := maxText
	for i, m := range mentions {
		if i == maxMentions {
			parts = append(parts, fmt.Sprintf("%d more were mentioned and are not attached.", len(mentions)-i))
			break
		}
		// One long file must leave something for those after it.
		content, err := r.content(ctx, m, room/min(len(mentions)-i, 2), &notice.Images)
		name := strings.Join(strings.Fields(filepath.Base(m.Path)), " ")
		if err != nil {
			name, content = name+" (left out)", "Left out: "+err.Error()
		}
		room -= len(content)
		names, parts = append(names, name), append(parts, fmt.Sprintf("== %s ==\n%s", m.Path, content))
	}
	notice.Text = heading + strings.Join(names, ", ") + "\nThe user mentioned these with @. " +
		"They are as they were just now, so there is no need to read them again. N| is a line's number.\n\n" + strings.Join(parts, "\n\n")
	return notice
}

func (r Reader) content(ctx context.Context, m Mention, room int, images *[]chat.Image) (string, error) {
	switch {
	case r.Tree.Protected(m.Path) || r.Tree.Protected(fsutil.Resolve(m.Path)):
		return "", errors.New("it holds keys or is one of Hermes's databases")
	case m.Folder:
		return r.names(m.Path), nil
	}
	page, err := r.read(ctx, m)
	switch {
	case err != nil:
		return "", err
	case page.IsImage && len(*images) == maxImages:
		return "", fmt.Errorf("a message can hold at most %d images", maxImages)
	case page.IsImage:
		image, err := r.Image(m.Path)
		if err != nil {
			return "", err
		}
		*images = append(*images, image)
		return fmt.Sprintf("This is image %d of this notice.", len(*images)), nil
	case page.IsBinary:
		return "", errors.New("it is a binary file")
	case len(page.Content) > room:
		kept := page.Content[:strings.LastIndexByte(page.Content[:max(room, 0)], '\n')+1]
		next := max(m.From, 1) + strings.Count(kept, "\n")
		return fmt.Sprintf("%sIt has %d lines. For the rest, use read_file with offset=%d.", kept, page.TotalLines, next), nil
	}
	return strings.TrimSpace(page.Content + "\n" + page.Hint), nil
}

// page is what read_file answers.
type page struct {
	Content    string `json:"content"`
	TotalLines int    `json:"total_lines"`
	IsBinary   bool   `json:"is_binary"`
	IsImage    bool   `json:"is_image"`
	Hint       string `json:"hint"`
}

func (r Reader) read(ctx context.Context, m Mention) (p page, err error) {
	args := map[string]any{"path": m.Path}
	if m.From > 0 {
		args["offset"], args["limit"] = m.From, m.To-m.From+1
	}
	data, err := json.Marshal(args)
	if err != nil {
		return p, err
	}
	result := r.Run(ctx, chat.ToolCall{Name: "read_file", Args: string(data)})
	if result.Failed {
		return p, errors.New(result.Details.Error)
	}
	err = json.Unmarshal([]byte(result.Text), &p)
	return p, err
}

func (r Reader) names(dir string) string {
	listing := r.Tree.List(dir)
	entries := slices.DeleteFunc(listing.Entries, func(e filetree.Entry) bool { return e.Ignored })
	lines := []string{fmt.Sprintf("A folder of %d entries, not counting ignored ones. %s", len(entries), listing.Problem)}
	for _, e := range entries[:min(len(entries), maxNames)] {
		if e.Folder {
			e.Name += "/"
		}
		lines = append(lines, e.Name)
	}
	if len(entries) > maxNames {
		lines = append(lines, "For the rest, use search_files.")
	}
	return strings.Join(lines, "\n")
}
