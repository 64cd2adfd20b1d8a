package kanban

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"hermes/backend/fsutil"
)

// Status is the column that a task is in.
type Status string

// A task in Todo waits for others, and becomes Ready by itself. One in Triage waits for a person.
const (
	Triage    Status = "triage"
	Todo      Status = "todo"
	Scheduled Status = "scheduled"
	Ready     Status = "ready"
	Running   Status = "running"
	Blocked   Status = "blocked"
	Review    Status = "review"
	Done      Status = "done"
	Archived  Status = "archived"
)

// Statuses returns them in the order of the columns.
func Statuses() []Status {
	return []Status{Triage, Todo, Scheduled, Ready, Running, Blocked, Review, Done, Archived}
}

// ParseStatus reads one as a person would write it.
func ParseStatus(text string) (Status, error) {
	if s := Status(fold(text)); slices.Contains(Statuses(), s) {
		return s, nil
	}
	return "", fmt.Errorf("%q is no status; there are %s", text, strings.Trim(fmt.Sprint(Statuses()), "[]"))
}

// The kinds of workspace: an empty folder of the task's own, a folder that exists, or a git worktree of one.
const (
	InScratch  = "scratch"
	InDir      = "dir"
	InWorktree = "worktree"
)

// Limits on what a task holds.
const (
	maxTitle   = 300
	maxText    = 64 << 10
	maxRuntime = 366 * 24 * 60 * 60
)

// Task is a piece of work. Times are in seconds since 1970, and 0 for none.
type Task struct {
	ID     string `json:"id"`
	Board  string `json:"board"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	Status Status `json:"status" ts_type:"'triage' | 'todo' | 'scheduled' | 'ready' | 'running' | 'blocked' | 'review' | 'done' | 'archived'"`
	// Assignee and Reviewer are profiles. Without one, that part is left to a person.
	Assignee string   `json:"assignee"`
	Reviewer string   `json:"reviewer,omitempty"`
	Priority int      `json:"priority"`
	Tenant   string   `json:"tenant,omitempty"`
	Parents  []string `json:"parents" gorm:"-"`

	WorkspaceKind  string `json:"workspace_kind"`
	WorkspacePath  string `json:"workspace_path,omitempty"`
	IdempotencyKey string `json:"idempotency_key,omitempty"`
	MaxRuntime     int    `json:"max_runtime_seconds,omitempty"`
	// MaxRetries replaces Limits.Failures unless it is 0.
	MaxRetries   int      `json:"max_retries,omitempty"`
	Skills       []string `json:"skills,omitempty" gorm:"serializer:json"`
	GoalMode     bool     `json:"goal_mode,omitempty"`
	GoalMaxTurns int      `json:"goal_max_turns,omitempty"`
	Model        string   `json:"model,omitempty"`
	Provider     string   `json:"provider,omitempty"`

	// Result and Metadata are what was last handed over.
	Result   string         `json:"result,omitempty"`
	Metadata map[string]any `json:"metadata,omitempty" gorm:"serializer:json"`
	// Reason says why it is blocked, or how its worker is getting on.
	Reason    string `json:"reason,omitempty"`
	BlockKind string `json:"block_kind,omitempty"`
	Failures  int    `json:"consecutive_failures,omitempty"`
	// InReview stays set while the reviewer runs or is blocked. Rounds counts the times that one sent it back.
	InReview bool  `json:"in_review,omitempty"`
	Rounds   int   `json:"-"`
	RunID    int64 `json:"current_run_id,omitempty"`

	// Origin is the task whose worker made this one.
	Origin      string `json:"origin,omitempty"`
	CreatedBy   string `json:"created_by"`
	CreatedAt   int64  `json:"created_at"`
	UpdatedAt   int64  `json:"updated_at"`
	ScheduledAt int64  `json:"scheduled_at,omitempty"`
	CompletedAt int64  `json:"completed_at,omitempty"`
}

// Worker returns the profile whose turn it is.
func (t Task) Worker() string {
	if t.InReview {
		return t.Reviewer
	}
	return t.Assignee
}

func (t Task) over() bool { return t.Status == Done || t.Status == Archived }

// CheckProfiles refuses a name that is none of the known ones. An empty one stands for a person.
func CheckProfiles(known []string, names ...string) error {
	for _, name := range names {
		if fold(name) != "" && !slices.Contains(known, fold(name)) {
			return fmt.Errorf("there is no profile %q; there are %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// Scratch returns the folder of a task that has no other. It is kept until the task is archived.
func (b *Boards) Scratch(id string) string { return b.path("kanban", "scratch", id) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func checkText(what, text string) error {
	if len(text) > maxText {
		return fmt.Errorf("%s is over the limit of %d KiB; attach it as a file", what, maxText>>10)
	}
	return nil
}

// needText is checkText for what must be given.
func needText(what, text string) error {
	if strings.TrimSpace(text) == "" {
		return fmt.Errorf("%s is empty", what)
	}
	return checkText(what, text)
}

// tidy puts what a person may edit into its one form, or says what is wrong with it.
func (t *Task) tidy() error {
	t.Title, t.Tenant, t.Assignee, t.Reviewer = oneLine(t.Title), oneLine(t.Tenant), fold(t.Assignee), fold(t.Reviewer)
	for _, name := range []string{t.Assignee, t.Reviewer} {
		if name != "" && !isName(name) {
			return fmt.Errorf("%q cannot be the name of a profile", name)
		}
	}
	switch {
	case t.Title == "":
		return errors.New("a task needs a title")
	case utf8.RuneCountInString(t.Title) > maxTitle:
		return fmt.Errorf("a title is up to %d characters; put the rest in the body", maxTitle)
	case min(t.MaxRuntime, t.MaxRetries, t.GoalMaxTurns) < 0:
		return errors.New("a limit cannot be negative")
	case t.MaxRuntime > maxRuntime:
		return errors.New("the longest runtime is a year")
	}
	metadata, err := json.Marshal(t.Metadata)
	return cmp.Or(err, checkText("the body", t.Body), checkText("the result", t.Result), checkText("the metadata", string(metadata)))
}

// CheckWorkspace says why a worker cannot have the task's folder. Links can change, so it is asked again for each run.
func (b *Boards) CheckWorkspace(t Task) error {
	switch kind, path := t.WorkspaceKind, t.WorkspacePath; {
	case kind == InScratch && path == "":
		return nil
	case kind == InScratch:
		return errors.New("a scratch workspace takes no path; use the kind dir or worktree")
	case kind != InDir && kind != InWorktree:
		return fmt.Errorf("a workspace is scratch, dir or worktree, not %q", kind)
	case !filepath.IsAbs(path):
		return fmt.Errorf("a %s workspace needs an absolute path", kind)
	case !fsutil.IsDir(path):
		return fmt.Errorf("there is no folder %s", path)
	case fsutil.Within(fsutil.Resolve(b.root), fsutil.Resolve(path)):
		return fmt.Errorf("%s is in Hermes's own folder, which cannot be a workspace", path)
	}
	return nil
}
