package tui

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"hermes/backend/command"
	"hermes/backend/filetree"
	"hermes/backend/fsutil"
)

func (m *model) commands() []command.Command {
	return slices.Concat(m.Commands.Commands(), m.Commands.SkillCommands(m.state.Chat.Dir))
}

// word returns what has been typed of the word at the cursor.
func (c *composer) word() string {
	before := c.beforeCursor()
	return before[strings.LastIndexByte(before, ' ')+1:]
}

func completion(label, detail, typed, text string) item {
	return item{label, detail, func(m *model) tea.Cmd { m.composer.replace(typed, text); return nil }}
}

// suggest offers commands after a slash at the start, and files after an @.
func (m *model) suggest() tea.Cmd {
	c := &m.composer
	c.suggestions = list{}
	text, word := c.area.Value(), c.word()
	if _, _, ok := command.Split(text); text == word && (ok || text == "/") {
		c.suggestions.items = m.commandsLike(text)
	}
	query, mentions := strings.CutPrefix(word, "@")
	if !mentions {
		return nil
	}
	index := m.fileIndex()
	return func() tea.Msg {
		var items []item
		for _, match := range index().Find(query).Matches {
			mention := match.Label
			if strings.ContainsAny(mention, ` "@`) {
				mention = strconv.Quote(mention)
			}
			items = append(items, completion(match.Label, "", word, "@"+mention+" "))
		}
		return act(func(m *model) tea.Cmd {
			if m.composer.area.Value() == text && m.composer.word() == word {
				m.composer.suggestions = list{items: items}
			}
			return nil
		})
	}
}

// commandsLike has first the one that the engine would take the name for.
func (m *model) commandsLike(typed string) (items []item) {
	name := strings.ToLower(typed[1:])
	starts := func(s string) bool { return strings.HasPrefix(s, name) }
	rest := m.commands()
	for _, fits := range []func(command.Command) bool{
		func(c command.Command) bool { return c.Name == name || slices.Contains(c.Aliases, name) },
		func(c command.Command) bool { return starts(c.Name) },
		func(c command.Command) bool { return slices.ContainsFunc(c.Aliases, starts) },
	} {
		for _, c := range rest {
			if fits(c) {
				items = append(items, completion("/"+c.Name, c.Summary, typed, "/"+c.Name+" "))
			}
		}
		rest = slices.DeleteFunc(rest, fits)
	}
	return items
}

// files is the names in a folder, as they were a moment ago.
type files struct {
	dir   string
	read  time.Time
	index func() filetree.Index
}

func (m *model) fileIndex() func() filetree.Index {
	const fresh = 10 * time.Second
	if dir := m.state.Chat.Dir; m.files.dir != dir || time.Since(m.files.read) > fresh {
		tree := m.FileTree([]string{dir})
		m.files = files{dir, time.Now(), sync.OnceValue(func() filetree.Index { return tree.Index(m.ctx, true) })}
	}
	return m.files.index
}

// completePath does what Tab does in a shell. A name may have spaces, so the longest run of words that starts one is taken.
func (m *model) completePath() tea.Cmd {
	const mostWords = 8
	words := strings.Split(m.composer.beforeCursor(), " ")
	var items []item
	for i := max(0, len(words)-mostWords); i < len(words) && items == nil; i++ {
		items = m.pathsLike(strings.Join(words[i:], " "))
	}
	if m.composer.suggestions = (list{items: items}); len(items) == 1 {
		return m.acceptSuggestion()
	}
	return nil
}

// special matches what a shell would not take as part of a name.
const special = "[][ !\"#$&'()*;<>?\\\\`{|}]"

func (m *model) pathsLike(typed string) (items []item) {
	path, inShell := typed, strings.HasPrefix(m.composer.area.Value(), "!")
	if inShell {
		path = strings.ReplaceAll(typed, `\`, "")
	}
	dir, start := filepath.Split(path)
	entries, _ := os.ReadDir(fsutil.Abs(m.state.Chat.Dir, dir)) // what cannot be read has nothing to offer
	for _, e := range entries {
		name, end := e.Name(), " "
		if e.IsDir() {
			name, end = name+"/", ""
		}
		if !strings.HasPrefix(strings.ToLower(name), strings.ToLower(start)) || start == "" && name[0] == '.' {
			continue
		}
		whole := dir + name
		if inShell {
			whole = regexp.MustCompile(special).ReplaceAllString(whole, `\$0`)
		}
		items = append(items, completion(name, "", typed, whole+end))
	}
	return items
}

func (m *model) acceptSuggestion() tea.Cmd {
	l := m.composer.suggestions
	m.composer.suggestions = list{}
	return l.items[l.at].choose(m)
}
