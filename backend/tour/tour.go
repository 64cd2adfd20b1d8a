// Package tour defines the commands of tours and tips, and carries them into
// previewed pages. The front end's lib/tour performs them, there as in the window.
package tour

// Step is one bubble.
type Step struct {
	Selector string `json:"selector,omitempty"`
	Title    string `json:"title,omitempty"`
	Text     string `json:"text,omitempty"`
	Side     string `json:"side,omitempty" enum:"top,right,bottom,left" ts_type:"'top' | 'right' | 'bottom' | 'left'"`
	// Navigate and Pane take the window to where the element is.
	Navigate string `json:"navigate,omitempty"`
	Pane     string `json:"pane,omitempty"`
}

// Command is one thing to do on a surface.
type Command struct {
	// Action is one of the tour tool's, or tip, or Wait.
	Action string `json:"action" ts_type:"'targets' | 'show' | 'start' | 'next' | 'prev' | 'stop' | 'tip' | 'wait'"`
	Steps  []Step `json:"steps,omitempty"`
	// Index is the step to start at.
	Index int `json:"index,omitempty"`
	// Strict refuses a tour in which an element is known to be missing. Otherwise that step is centred.
	Strict bool `json:"strict,omitempty"`
}

// The actions that a page is not simply given.
const (
	// Stop goes to every tab, since the user may have turned to another.
	Stop = "stop"
	// Wait answers once no tour is running.
	Wait = "wait"
)

// Target is an element that a step can point at.
type Target struct {
	Selector string `json:"selector"`
	Label    string `json:"label"`
	// Stable selectors rest on the element's identity, and the others on its position.
	Stable bool `json:"stable"`
}

// Outcome is what became of a command.
type Outcome struct {
	Targets []Target `json:"targets,omitempty"`
	Title   string   `json:"title,omitempty"`
	URL     string   `json:"url,omitempty"`

	ActiveStep *int `json:"activeStep,omitempty"`
	Steps      int  `json:"steps,omitempty"`
	Done       bool `json:"done,omitempty"`
	// Unmatched are the selectors for whose sake nothing was shown.
	Unmatched []string `json:"unmatched,omitempty"`
	Note      string   `json:"note,omitempty"`
}
