package chat

import (
	"fmt"
	"slices"
)

// Edit adds a text if Old is empty, removes one if New is, and otherwise puts one in another's place.
type Edit struct {
	// File is set where the texts are a whole file of a skill, and not an entry of the memory.
	File string `json:"file,omitempty"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
}

// LessonState says whether a lesson is in force.
type LessonState string

// The states.
const (
	Learnt LessonState = "learnt"
	// Proposed waits for the user's approval.
	Proposed LessonState = "proposed"
	Rejected LessonState = "rejected"
	Undone   LessonState = "undone"
)

// Source says where a lesson came from. Its zero value is the user.
type Source struct {
	// Chat is where the agent learnt it.
	Chat string `json:"chat,omitempty"`
	// Teacher is set if Hermes acted unasked.
	Teacher string `json:"teacher,omitempty" ts_type:"'review' | 'curator'"`
}

// The teachers.
const (
	Review  = "review"
	Curator = "curator"
)

// Lesson is one change to what Hermes has learnt.
type Lesson struct {
	ID int64 `json:"id"`
	// Time is in Unix milliseconds.
	Time int64 `json:"time"`
	// Target names what changed: memory, user or skill.
	Target string      `json:"target"`
	Edits  []Edit      `json:"edits" gorm:"serializer:json"`
	State  LessonState `json:"state" ts_type:"'learnt' | 'proposed' | 'rejected' | 'undone'"`
	Source
	// Title is that of the chat, or empty once it is gone.
	Title string `json:"title,omitempty" gorm:"->"`

	// Skill names one, and Act says what became of it, such as "created".
	Skill string `json:"skill,omitempty"`
	Act   string `json:"act,omitempty"`
	// Folder is the skill's. If Shelf is set, the whole folder moved to or from there, and Edits only show what it held.
	// Both are relative to the home folder if they are in it.
	Folder string `json:"-"`
	Shelf  string `json:"-"`
	// Diffs stand in for a skill's Edits on their way to a person.
	Diffs []FileDiff `json:"diffs,omitempty" gorm:"-"`
}

// CanBecome returns an error unless the lesson may move to a state.
func (l Lesson) CanBecome(to LessonState) error {
	from := map[LessonState][]LessonState{Learnt: {Proposed, Rejected, Undone}, Rejected: {Proposed}, Undone: {Learnt}}
	if !slices.Contains(from[to], l.State) {
		return fmt.Errorf("change %d is %s, so it cannot be %s", l.ID, l.State, to)
	}
	return nil
}
