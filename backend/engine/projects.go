package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/fsutil"
	"hermes/backend/project"
	"hermes/backend/prompt"
	"hermes/backend/session"
	"hermes/backend/tool"
	"hermes/backend/tools/projects"
)

// Projects returns every project, by name.
func (e *Engine) Projects() (project.List, error) { return e.Store.Projects() }

// SaveProject checks and stores a project, which is new if it has no id.
func (e *Engine) SaveProject(p chat.Project) (chat.Project, error) {
	defer e.Sessions.Announce()
	base := e.StartDir()
	return e.Store.SaveProject(func(all []chat.Project) (chat.Project, error) { return project.List(all).Admit(p, base) })
}

// DeleteProject removes a project, and leaves its chats and folders as they are.
func (e *Engine) DeleteProject(id string) error {
	defer e.Sessions.Announce()
	return e.Store.DeleteProject(id)
}

// EnterProject moves a chat into a project, and to its first folder if it has one.
func (e *Engine) EnterProject(s *session.Session, p chat.Project) error {
	if dir := p.Primary(); dir != "" && !fsutil.IsDir(dir) {
		return fmt.Errorf("the project's folder %s is not there", dir)
	}
	return s.Update(func(c *chat.Conversation) { c.Project, c.Dir = p.ID, cmp.Or(p.Primary(), c.Dir) })
}

// MoveToProject is EnterProject for the project with a name, slug or id.
func (e *Engine) MoveToProject(s *session.Session, ref string) (p chat.Project, err error) {
	all, err := e.Projects()
	if err != nil {
		return p, err
	}
	if p, err = all.Find(ref); err != nil {
		return p, err
	}
	return p, e.EnterProject(s, p)
}

func (e *Engine) projectOf(c chat.Conversation) chat.Project {
	all, _ := e.Projects() // without them, the chat still has its own folder
	p, _ := all.Of(c)
	return p
}

// Folders returns the folders that a chat works in: its own, then the others of its project.
func (e *Engine) Folders(c chat.Conversation) []string {
	others := slices.DeleteFunc(e.projectOf(c).Folders, func(dir string) bool { return dir == c.Dir })
	return append([]string{c.Dir}, others...)
}

func (w *worker) projectTools() []tool.Tool {
	return projects.Tools(projects.Options{
		List: w.Projects, Save: w.SaveProject, Dir: w.shell.Dir,
		Chat: func() chat.Conversation { return w.session.State().Chat },
		Enter: func(p chat.Project) error {
			err := w.EnterProject(w.session, p)
			if err == nil && p.Primary() != "" {
				w.shell.Move(p.Primary()) // at once, for the calls that follow in the same reply
			}
			return err
		},
	})
}

// followChat moves the worker to the chat's folder, if a change of project has moved that.
func (w *worker) followChat(c chat.Conversation) {
	if c.Dir != w.dir {
		w.dir, w.guide = c.Dir, prompt.NewGuide(c.Dir)
		w.shell.Move(c.Dir)
	}
}

func (e *Engine) projectCommand() command.Command {
	return command.Command{
		Name: "project", Args: "[name]", Summary: "List the projects, or move this chat to one",
		Run: func(_ context.Context, c command.Call) (result command.Result, err error) {
			if c.Args != "" {
				p, err := e.MoveToProject(c.Session, c.Args)
				return command.Result{Text: fmt.Sprintf("This chat is now in %s.", p.Name)}, err
			}
			all, err := e.Projects()
			active, _ := all.Of(c.Session.State().Chat)
			for _, p := range all {
				row := command.Row{Label: p.Name, Value: strings.Join(p.Folders, "\n")}
				if p.ID == active.ID {
					row.Label += " (this chat)"
				}
				result.Rows = append(result.Rows, row)
			}
			if len(all) == 0 {
				result.Text = "There are no projects. Make one in the sidebar, or ask Hermes to."
			}
			return result, err
		},
	}
}
