package engine

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"hermes/backend/chat"
	"hermes/backend/fsutil"
	"hermes/backend/importer"
	"hermes/backend/legacy"
	"hermes/backend/recall"
	"hermes/backend/store"
)

// MoveIn merges another agent's setup into this profile.
func (e *Engine) MoveIn(ctx context.Context, setup *importer.Setup, o importer.Options) ([]importer.Step, error) {
	defer e.Sessions.Announce()
	return importer.Run(ctx, setup, e.Memory(), o)
}

// Imported says what came of copying from Python Hermes.
type Imported struct {
	// Chats were new, and Extended had gone on there since the last time.
	Chats    int `json:"chats"`
	Extended int `json:"extended"`
	Projects int `json:"projects"`
	// Left names what was not copied, and why.
	Left []string `json:"left,omitempty"`
}

// Importable returns how many of Python Hermes's conversations have something to import.
func (e *Engine) Importable() (int, error) {
	imported, err := e.Store.Imported()
	if err != nil {
		return 0, err
	}
	return legacy.Count(e.Home.Path("state.db"), imported)
}

// chatID is what can safely name a conversation's lock.
var chatID = regexp.MustCompile(`^\w[\w.-]*$`)

// Import copies the conversations and projects of Python Hermes that have not been copied yet.
func (e *Engine) Import(ctx context.Context) (result Imported, err error) {
	defer e.Sessions.Announce()
	imported, err := e.Store.Imported()
	if err != nil {
		return result, err
	}
	mask, fresh := e.Form().Mask, e.newConversation(userHome())
	err = legacy.Conversations(e.Home.Path("state.db"), imported, func(f store.Foreign) error {
		// Its model may be one that cannot be reached from here.
		c := &f.Chat
		if c.Provider, c.Model, c.Effort, c.ContextWindow = fresh.Provider, fresh.Model, fresh.Effort, fresh.ContextWindow; !fsutil.IsDir(c.Dir) {
			c.Dir = fresh.Dir
		}
		for i, m := range f.Messages {
			if m.Role == chat.Tool {
				f.Messages[i].Text = mask(m.Text)
			}
		}
		if !chatID.MatchString(c.ID) || len(c.ID) > 100 {
			result.Left = append(result.Left, fmt.Sprintf("the conversation %q: its id is not a plain name", c.ID))
			return nil
		}
		switch err := e.Store.Import(f); {
		case errors.Is(err, store.ErrDiverged):
			result.Left = append(result.Left, fmt.Sprintf("the latest messages of %s: %v", c.ID, err))
		case err != nil:
			return err
		case f.After == 0:
			result.Chats++
		default:
			result.Extended++
		}
		return ctx.Err()
	})
	if err == nil && result.Chats+result.Extended > 0 { // or the first search would wait for it
		err = recall.Index(ctx, e.Store)
	}
	return result, errors.Join(err, e.importProjects(imported, &result))
}

func (e *Engine) importProjects(imported map[string]int64, result *Imported) error {
	projects, err := legacy.Projects(e.Home.Path("projects.db"))
	for _, p := range projects {
		if _, done := imported[p.ID]; done {
			continue
		}
		folders := slices.DeleteFunc(p.Folders, func(dir string) bool { return !fsutil.IsDir(dir) })
		if _, refused := e.SaveProject(chat.Project{Name: p.Name, Folders: folders}); refused != nil {
			result.Left = append(result.Left, fmt.Sprintf("the project %q: %v", p.Name, refused))
			continue
		}
		result.Projects++
		err = errors.Join(err, e.Store.NoteImport(p.ID))
	}
	return err
}
