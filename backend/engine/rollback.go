package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/checkpoint"
	"hermes/backend/command"
	"hermes/backend/diff"
	"hermes/backend/fsutil"
	"hermes/backend/git"
	"hermes/backend/session"
	"hermes/backend/store"
)

func (c *Checkpoints) commands() []command.Command {
	return []command.Command{
		{Name: "rollback", Args: "[number | diff number | undo]", Summary: "List the checkpoints, or put the files back as they were at one", Run: c.rollback},
		{Name: "diff", Args: "[staged|all|session] [--stat] [path…]", Summary: "Show the changes in this folder, or all that Hermes made", Run: c.diff},
		command.Branch(),
	}
}

var errOff = errors.New("checkpoints are off; set checkpoints.enabled to true in config.yaml")

// turns returns the checkpoints of each turn that has changes left to take back, latest first.
func (c *Checkpoints) turns(id string) ([][]store.Checkpoint, error) {
	all, err := c.records(id)
	var turns [][]store.Checkpoint
	for _, record := range all {
		if record.Kind != store.ByTool {
			continue
		}
		if n := len(turns); n == 0 || turns[n-1][0].Turn != record.Turn {
			turns = append(turns, nil)
		}
		turns[len(turns)-1] = append(turns[len(turns)-1], record)
	}
	slices.Reverse(turns)
	return slices.DeleteFunc(turns, func(turn []store.Checkpoint) bool {
		return !slices.ContainsFunc(checkpoint.Trails(turn...), func(t checkpoint.Trail) bool { return t.Status() != "" })
	}), err
}

func (c *Checkpoints) rollback(ctx context.Context, call command.Call) (command.Result, error) {
	words := strings.Fields(strings.ToLower(call.Args))
	if slices.Equal(words, []string{"undo"}) {
		out, err := c.Undo(ctx, call.Session)
		return command.Result{Text: out.Text}, err
	}
	turns, err := c.turns(call.Session.ID())
	switch {
	case err != nil:
		return command.Result{}, err
	case len(turns) == 0 && !c.on(call.Settings.LastGood()):
		return command.Result{}, errOff
	case len(words) == 0:
		return listTurns(call.Session.State(), turns), nil
	}
	preview := len(words) == 2 && words[0] == "diff"
	n, err := strconv.Atoi(words[len(words)-1])
	switch {
	case err != nil || len(words) > 1 && !preview:
		return command.Result{}, errors.New("usage: /rollback [number | diff number | undo]")
	case n < 1 || n > len(turns):
		return command.Result{}, fmt.Errorf("there is no checkpoint %d; /rollback lists them", n)
	case preview:
		return c.previewRollback(call.Session, turns[n-1][0].Turn)
	}
	out, err := c.Rewind(ctx, call.Session, Rewind{Message: turns[n-1][0].Turn, Files: true})
	return command.Result{Text: out.Text + "\nThe chat is as it was. /rollback undo takes this back."}, err
}

func listTurns(state chat.State, turns [][]store.Checkpoint) command.Result {
	if len(turns) == 0 {
		return command.Result{Text: "This chat has no checkpoint to go back to. One is taken before the agent changes a file."}
	}
	result := command.Result{Text: "/rollback N puts the files back as they were before a turn, and /rollback diff N shows what that would do."}
	for i, turn := range turns {
		prompt := "a message that was taken back"
		if at := slices.IndexFunc(state.Messages, func(m chat.Message) bool { return m.ID == turn[0].Turn }); at >= 0 {
			prompt = "“" + session.OneLine(state.Messages[at].Text, 60) + "”"
		}
		files := names(changedFiles(state.Chat.Dir, checkpoint.Trails(turn...)), 3)
		result.Rows = append(result.Rows, command.Row{
			Label: strconv.Itoa(i + 1), Value: fmt.Sprintf("%s, %s: %s", prompt, humanize.Time(time.UnixMilli(turn[0].Time)), files),
		})
	}
	return result
}

func (c *Checkpoints) previewRollback(s *session.Session, message int64) (command.Result, error) {
	changes, err := c.since(s.State(), message)
	if err != nil {
		return command.Result{}, err
	}
	var page diffPage
	for _, t := range changes.trails {
		m := c.keeper.Plan(t)
		switch f := describeMove(changes.dir, m); {
		case f.File.Status == "":
		case f.Problem != "":
			page.add(f.File, diff.Patch{Note: "It would be left as it is: " + f.Problem + "."})
		default:
			page.add(f.File, c.keeper.Preview(m))
		}
	}
	return command.Result{Text: page.text("That would change no file.", changes.gap), Diff: page.files > 0}, nil
}

// word matches an argument, which quotes can give spaces.
var word = regexp.MustCompile(`"([^"]+)"|'([^']+)'|(\S+)`)

func (c *Checkpoints) diff(ctx context.Context, call command.Call) (command.Result, error) {
	var words []string
	for _, m := range word.FindAllStringSubmatch(call.Args, -1) {
		words = append(words, m[1]+m[2]+m[3])
	}
	stat := slices.Contains(words, "--stat")
	words = slices.DeleteFunc(words, func(w string) bool { return w == "--stat" })
	area := git.Unstaged
	if len(words) > 0 {
		areas := map[string]git.Area{"staged": git.Staged, "--staged": git.Staged, "--cached": git.Staged, "all": git.All, "session": areaChat}
		if named, ok := areas[strings.ToLower(words[0])]; ok {
			area, words = named, words[1:]
		}
	}
	if i := slices.IndexFunc(words, func(w string) bool { return strings.HasPrefix(w, "--") }); i >= 0 && words[i] != "--" {
		return command.Result{}, errors.New("usage: /diff [staged|all|session] [--stat] [path…]")
	} else if i >= 0 {
		words = slices.Delete(words, i, i+1)
	}

	list, patch, err := c.engine.Review(call.Session).changes(ctx, area)
	if errors.Is(err, git.ErrNoRepository) {
		err = fmt.Errorf("%w; /diff session shows what Hermes changed in it", err)
	}
	if err != nil {
		return command.Result{}, err
	}
	if area == areaChat && len(list.Files) == 0 && !c.on(call.Settings.LastGood()) {
		return command.Result{}, errOff
	}
	page, dir := diffPage{stat: stat}, fsutil.Resolve(call.Session.State().Chat.Dir)
	for _, f := range list.Files {
		if !under(dir, words, list.abs(f.Path)) {
			continue
		}
		var p diff.Patch
		if !page.full() {
			if p, err = patch(f); err != nil {
				return command.Result{}, err
			}
		}
		page.add(f, p)
	}
	return command.Result{Text: page.text("No changes.", list.Gap), Diff: page.files > 0}, nil
}

// under reports whether a file is, is in, or matches one of the paths that the user gave from dir. With none, every file is.
func under(dir string, wanted []string, file string) bool {
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(path string) bool {
		matches, _ := filepath.Match(path, filepath.Base(file))
		return matches || fsutil.Within(fsutil.Abs(dir, path), file)
	})
}

// A diffPage is the diffs of some files as plain text, cut to what a person would read.
type diffPage struct {
	stat           bool
	out            strings.Builder
	files, omitted int
	added, removed int
}

const maxPage, maxPageFiles = 48 << 10, 200

func (p *diffPage) full() bool { return p.out.Len() >= maxPage || p.files >= maxPageFiles }

func (p *diffPage) add(f diff.File, patch diff.Patch) {
	if p.full() {
		p.omitted++
		return
	}
	p.files, p.added, p.removed = p.files+1, p.added+patch.Added, p.removed+patch.Removed
	name := string(f.Path)
	if f.From != "" {
		name = string(f.From) + " → " + name
	}
	fmt.Fprintf(&p.out, "%s (%s, +%d -%d)\n", name, f.Status, patch.Added, patch.Removed)
	if p.stat {
		return
	}
	for _, hunk := range patch.Hunks {
		p.out.WriteString(hunk.Text)
	}
	p.out.WriteString(strings.TrimPrefix(patch.Note+"\n\n", "\n"))
}

func (p *diffPage) text(empty, gap string) string {
	text := p.out.String()
	if len(text) > maxPage {
		text = strings.ToValidUTF8(text[:maxPage], "") + "\n… The rest is cut. Name a path to see less.\n"
	}
	if p.stat && p.files > 0 {
		text += fmt.Sprintf("%s, +%d -%d\n", english.Plural(p.files, "file", ""), p.added, p.removed)
	}
	if p.omitted > 0 {
		text += fmt.Sprintf("Not shown: %s.\n", english.Plural(p.omitted, "more file", ""))
	}
	return strings.TrimSpace(cmp.Or(text, empty+"\n") + gap)
}
