package drive

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Report is what an action did. Its JSON is for the model.
type Report struct {
	// Acted is the input that the page was seen to get.
	Acted string `json:"acted,omitempty"`
	URL   string `json:"url"`
	Title string `json:"title"`
	// Navigated says that this is another page, to which no earlier ref applies.
	Navigated bool       `json:"navigated,omitempty"`
	Text      TextChange `json:"text,omitzero"`
	Delta     *Delta     `json:"delta,omitempty"`

	// A new page has Excerpt and Elements, or else Snapshot.
	Excerpt  string    `json:"excerpt,omitempty"`
	Elements []Element `json:"elements,omitzero"`
	Snapshot string    `json:"snapshot,omitempty"`
	Count    *int      `json:"element_count,omitempty"`

	Scroll string `json:"scroll,omitempty"`
	Focus  string `json:"focus,omitempty"`

	ConsoleErrors  []string `json:"console_errors,omitempty"`
	FailedRequests []string `json:"failed_requests,omitempty"`
	OpenRequests   []string `json:"unfinished_requests,omitempty"`
	// Answered are the dialogs that the user's policy answered.
	Answered  []Dialog `json:"dialogs,omitempty"`
	Pending   []Dialog `json:"pending_dialogs,omitempty"`
	Downloads []string `json:"downloads,omitempty"`
	Note      string   `json:"note,omitempty"`

	// Subject is the label of the element that was acted on.
	Subject string `json:"-"`
	// NoEffect says that the page got input and shows nothing for it.
	NoEffect bool `json:"-"`
	// expectsEffect is set after input to which a page would normally react.
	expectsEffect bool
}

// TextChange is how the visible text differs, by lines.
type TextChange struct {
	Appeared []string `json:"appeared,omitempty"`
	Gone     []string `json:"gone,omitempty"`
	// Brief came and went again before the page settled.
	Brief []string `json:"shown_briefly,omitempty"`
	// Reordered is the start of the part that has the same lines in another order.
	Reordered []string `json:"reordered,omitempty"`
	// Earlier appeared between the last report and this action.
	Earlier []string `json:"appeared_before_action,omitempty"`
	// Ticking had been changing with no action.
	Ticking []string `json:"changing_by_itself,omitempty"`
}

// Delta is how the elements differ from the last report.
type Delta struct {
	Added []Element `json:"added,omitempty"`
	// Changed elements have only the fields that differ.
	Changed []Element `json:"changed,omitempty"`
	Removed []string  `json:"removed,omitempty"`
	// Rebound refs are as good as ever, though the page rebuilt their nodes.
	Rebound []string `json:"rebound,omitempty"`
	Same    int      `json:"same"`
}

// Element is a control as the model sees it.
type Element struct {
	Ref   string `json:"ref"`
	Role  string `json:"role,omitempty"`
	Label string `json:"label,omitempty"`
	// Near is the text that tells it from others like it.
	Near string `json:"near,omitempty"`
	// State has value, checked, disabled and so on, where they apply.
	State map[string]any `json:"-"`
}

// MarshalJSON puts the state beside the other fields.
func (e Element) MarshalJSON() ([]byte, error) {
	type fields Element
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(fields(e)); err != nil || len(e.State) == 0 {
		return out.Bytes(), err
	}
	err := enc.Encode(e.State)
	return bytes.Replace(out.Bytes(), []byte("}\n{"), []byte(","), 1), err
}

// String gives the element as a line of a snapshot.
func (e Element) String() string {
	words := []string{"[" + e.Ref + "]"}
	if e.Role != "" {
		words = append(words, e.Role)
	}
	if e.Label != "" {
		words = append(words, quote(e.Label))
	}
	if e.Near != "" {
		words = append(words, "near "+quote(e.Near))
	}
	for _, name := range slices.Sorted(maps.Keys(e.State)) {
		switch value := e.State[name].(type) {
		case string:
			words = append(words, name+"="+quote(value))
		case bool:
			words = append(words, map[bool]string{false: "not-"}[value]+name)
		}
	}
	return strings.Join(words, " ")
}

func quote(text string) string { return `"` + strings.ReplaceAll(text, "\n", `\n`) + `"` }

// Dialog is a question that a page has asked in a dialog of the browser's.
type Dialog struct {
	ID      int    `json:"id"`
	Type    string `json:"type"`
	Message string `json:"message,omitempty"`
	Default string `json:"default,omitempty"`
	// Answer is "accepted" or "dismissed".
	Answer string `json:"answer,omitempty"`
}

// AddNote adds a sentence to the note.
func (r *Report) AddNote(sentence string) {
	if !strings.Contains(r.Note, sentence) {
		r.Note = strings.TrimSpace(r.Note + " " + sentence)
	}
}

// mask covers the fields that are not masked as they are cut to length.
func (r *Report) mask(mask func(string) string) {
	for _, text := range []*string{&r.URL, &r.Title, &r.Subject} {
		*text = mask(*text)
	}
}

// clip shortens a text to so many characters.
func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	if runes := []rune(text); len(runes) > most {
		return strings.TrimSpace(string(runes[:most-1])) + "…"
	}
	return text
}
