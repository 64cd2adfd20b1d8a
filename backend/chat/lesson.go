package chat

// Edit adds a text if Old is empty, removes one if New is, and otherwise puts one in another's place.
type Edit struct {
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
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

// Lesson is one change to what Hermes has learnt.
type Lesson struct {
	ID int64 `json:"id"`
	// Time is in Unix milliseconds.
	Time int64 `json:"time"`
	// Target names what changed: memory or user.
	Target string      `json:"target"`
	Edits  []Edit      `json:"edits" gorm:"serializer:json"`
	State  LessonState `json:"state" ts_type:"'learnt' | 'proposed' | 'rejected' | 'undone'"`
	// Chat is where the agent learnt it, or empty for the user's own change. Title is empty once that chat is gone.
	Chat  string `json:"chat,omitempty"`
	Title string `json:"title,omitempty" gorm:"->"`
}
