package post

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/gofrs/flock"

	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/store"
)

// State says how a platform is doing.
type State string

// The states. One that is Ready is set up, but no gateway runs.
const (
	Unset      State = "not set up"
	Off        State = "off"
	Ready      State = "ready"
	Connecting State = "connecting"
	Connected  State = "connected"
	Paused     State = "paused"
	Tripped    State = "tripped"
)

// Status is how the gateway of a profile is doing.
type Status struct {
	Running bool `json:"running"`
	PID     int  `json:"pid,omitempty"`
	// Platforms has every Kind.
	Platforms []Standing `json:"platforms"`
}

// Standing is how one platform is doing.
type Standing struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	State   State  `json:"state" ts_type:"'not set up' | 'off' | 'ready' | 'connecting' | 'connected' | 'paused' | 'tripped'"`
	Account string `json:"account,omitempty"`
	Problem string `json:"problem,omitempty"`
	// Waiting and Failed count letters.
	Waiting int `json:"waiting"`
	Failed  int `json:"failed"`
}

func statusFile(home config.Home) string { return home.Path("run", "gateway.json") }

// GatewayLock is held by the gateway while it runs.
func GatewayLock(home config.Home) *flock.Flock { return flock.New(home.Path("run", "gateway.lock")) }

// OutboxLock is held by whichever process works off the outbox.
func OutboxLock(home config.Home) *flock.Flock { return flock.New(home.Path("run", "outbox.lock")) }

// Publish tells other processes how the gateway's platforms are doing.
func Publish(home config.Home, platforms []Standing) error {
	data, _ := json.Marshal(Status{PID: os.Getpid(), Platforms: platforms})
	return fsutil.WriteAtomic(statusFile(home), data, 0o600)
}

// ReadStatus works from any process.
func ReadStatus(cfg *config.Config, db *store.Store) (Status, error) {
	var live Status
	lock := GatewayLock(cfg.Home)
	defer lock.Close()
	if free, err := lock.TryRLock(); !free && err == nil {
		data, _ := os.ReadFile(statusFile(cfg.Home))
		_ = json.Unmarshal(data, &live) // one that is just starting has written none
		live.Running = true
	}
	status := Status{Running: live.Running, PID: live.PID}
	backlogs, err := db.Backlogs()
	for _, kind := range Kinds() {
		s := Standing{State: Ready}
		switch i := slices.IndexFunc(live.Platforms, func(s Standing) bool { return s.Name == kind.Name }); {
		case !cfg.Platform(kind.Name).On("enabled", true):
			s.State = Off
		case Check(cfg, kind) != nil:
			s.State = Unset
		case i >= 0:
			s = live.Platforms[i]
		case live.Running:
			s.State = Connecting
		}
		s.Name, s.Title = kind.Name, kind.Title
		for _, b := range backlogs {
			if b.Platform == kind.Name {
				s.Waiting, s.Failed = s.Waiting+b.Waiting, s.Failed+b.Failed
			}
		}
		status.Platforms = append(status.Platforms, s)
	}
	return status, err
}

// String puts all but the name into words.
func (s Standing) String() string {
	text := string(s.State)
	if s.Account != "" {
		text += " as " + s.Account
	}
	if s.Waiting > 0 {
		text += fmt.Sprintf(", %d to send", s.Waiting)
	}
	if s.Failed > 0 {
		text += fmt.Sprintf(", %d not delivered", s.Failed)
	}
	if s.Problem != "" {
		text += ": " + s.Problem
	}
	return text
}
