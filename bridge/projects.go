package bridge

import (
	"hermes/backend/chat"
	"hermes/backend/session"
)

// Projects manages the named sets of folders.
type Projects struct{ service }

// List returns every project, by name.
func (p *Projects) List() ([]chat.Project, error) { return p.engine.Projects() }

// Save stores a project, which is new if it has no id.
func (p *Projects) Save(project chat.Project) (chat.Project, error) {
	return p.engine.SaveProject(project)
}

// Delete removes a project. Its chats and folders stay.
func (p *Projects) Delete(id string) error { return p.engine.DeleteProject(id) }

// NewChat starts a conversation in a project and returns its id.
func (p *Projects) NewChat(project string) (string, error) {
	live := p.engine.NewChat(p.engine.StartDir())
	defer live.Release()
	_, err := p.engine.MoveToProject(live, project)
	return live.ID(), err
}

// Move puts a chat in a project.
func (p *Projects) Move(chat, project string) error {
	return p.with(chat, func(s *session.Session) error {
		_, err := p.engine.MoveToProject(s, project)
		return err
	})
}
