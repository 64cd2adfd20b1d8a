package compact

import (
	"errors"
	"fmt"
	"slices"

	"hermes/backend/chat"
)

// ErrNothingToCut is returned when a summary would free next to no room.
var ErrNothingToCut = errors.New("there is too little older history to summarise")

// leastGain is the fewest tokens that are worth a summary.
const leastGain = 300

// Wish is what a person asks of a compaction.
type Wish struct {
	// Exchanges, unless 0, is how many of the latest prompts stay word for word, with all that followed them.
	Exchanges int
	// Focus is a topic that the summary should dwell on.
	Focus string
}

// Check says at once why a conversation plainly has nothing for the wish to summarise.
func (w Wish) Check(messages []chat.Message) error {
	old := View(messages)
	if w.Exchanges > 0 {
		if old = old[:startOfLast(old, w.Exchanges)]; len(old) == 0 {
			return fmt.Errorf("%w before the last %d of your messages", ErrNothingToCut, w.Exchanges)
		}
	}
	if tokens(slices.DeleteFunc(slices.Clone(old), func(m chat.Message) bool { return m.Kind == chat.Summary })...) < leastGain {
		return ErrNothingToCut
	}
	return nil
}

// startOfLast returns where the nth exchange from the end starts, or 0 if there are fewer.
func startOfLast(view []chat.Message, n int) int {
	for i, m := range slices.Backward(view) {
		if m.StartsTurn() {
			if n--; n == 0 {
				return i
			}
		}
	}
	return 0
}

// cut returns where the messages that stay word for word start: at a prompt if
// there is one in reach, else at a reply, and so never among a call's results.
func (j Job) cut(view []chat.Message, room int) int {
	if j.Exchanges > 0 {
		return startOfLast(view, j.Exchanges)
	}
	cut, atPrompt := j.unseen(view), false
	size := tokens(view[cut:]...)
	for i := cut - 1; i > 0; i-- {
		size += tokens(view[i])
		wanted := len(view)-i <= j.ProtectLastN || float64(size) <= j.TargetRatio*float64(j.Limit())
		if !wanted || size > room/3 {
			break
		}
		if m := view[i]; m.StartsTurn() || m.Role == chat.Assistant && !atPrompt {
			cut, atPrompt = i, m.StartsTurn()
		}
	}
	return cut
}

// unseen returns where what the model has yet to answer starts. A prompt always
// stays. So do results, with their calls, unless they leave no room for a summary.
func (j Job) unseen(view []chat.Message) int {
	for i, m := range slices.Backward(view) {
		switch {
		case m.StartsTurn():
			return i
		case m.Role != chat.Assistant:
		case len(m.Calls) == 0:
			return i + 1
		case j.Window > 0 && tokens(view[i:]...) > max(j.Window-j.Prefix, 2*leastRoom)/2:
			return len(view)
		default:
			return i
		}
	}
	return min(1, len(view)) // all but the summary
}
