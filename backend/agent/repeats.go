package agent

import (
	"encoding/json"
	"fmt"

	"hermes/backend/chat"
)

const (
	warnAfter = 3
	stopAfter = 5
)

// repeats notices a call that keeps failing the same way.
type repeats struct {
	byCall map[string]failure
	// stuck is set once the turn should stop.
	stuck error
}

type failure struct {
	text  string
	count int
}

// note counts a result, and returns it with a warning added if it is a repeat.
func (r *repeats) note(call chat.ToolCall, result chat.Message) chat.Message {
	key := identity(call)
	if !result.Failed {
		// After an edit, a test that still fails is an ordinary day's work.
		if result.Details != nil && len(result.Details.Diffs) > 0 {
			clear(r.byCall)
		}
		delete(r.byCall, key)
		return result
	}
	n := 1
	// Unusable arguments are one kind of failure, wherever they broke off.
	if last := r.byCall[key]; last.text == result.Text || call.Invalid != "" {
		n += last.count
	}
	r.byCall[key] = failure{result.Text, n}
	if n >= stopAfter {
		r.stuck = fmt.Errorf("%w: %s failed the same way %d times", ErrPartial, call.Name, n)
	} else if n >= warnAfter {
		result.Text += fmt.Sprintf("\n\n[This exact call has now failed this way %d times, and the turn ends at %d. Try something else, or tell the user what is in the way.]", n, stopAfter)
	}
	return result
}

// identity is the same for calls that differ only in the order or spacing of their arguments.
func identity(call chat.ToolCall) string {
	var args any
	_ = json.Unmarshal([]byte(call.Args), &args) // Args is always valid JSON
	sorted, _ := json.Marshal(args)
	return call.Name + string(sorted)
}
