package bridge

import (
	"hermes/backend/chat"
	"hermes/backend/memory"
	"hermes/backend/skill"
)

// Memory serves the page of what Hermes has learnt.
type Memory struct{ service }

// Learnt is the memory as it is, and how it came to be.
type Learnt struct {
	Pages   []memory.Page `json:"pages"`
	Lessons []chat.Lesson `json:"lessons"`
}

// Learnt returns the memory, with up to limit of its changes.
func (m *Memory) Learnt(limit int) (Learnt, error) {
	lessons, err := m.engine.Store.Lessons(limit)
	for i, l := range lessons {
		lessons[i] = skill.WithDiffs(l)
	}
	return Learnt{m.engine.Memory().Pages(), lessons}, err
}

// Edit adds, rewords or removes an entry.
func (m *Memory) Edit(target string, edit chat.Edit) error {
	return m.engine.EditMemory(m.ctx, target, edit)
}

// Settle moves a change to another state.
func (m *Memory) Settle(id int64, to string) error {
	return m.engine.SettleLesson(m.ctx, id, chat.LessonState(to))
}
