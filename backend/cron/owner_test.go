package cron

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/store"
)

// owner has a home with jobs, a clock to set, and stands in for the engine.
type owner struct {
	*testing.T
	*Scheduler
	dir config.Home

	mu      sync.Mutex
	now     time.Time
	prompts []string
	posts   []string
	// reply is the agent, printed what scripts and pages give, and from where chats take place.
	reply   func(context.Context) (string, error)
	printed string
	from    platform.Place
}

func newOwner(t *testing.T, zone, now string) *owner {
	t.Helper()
	t.Parallel()
	root := t.TempDir()
	o := &owner{T: t, dir: config.Home{Root: root, Dir: root, Profile: config.DefaultProfile}, now: at(t, zone, now)}
	o.says("done", nil)
	o.write("config.yaml", "timezone: "+zone)
	o.restart()
	return o
}

// restart forgets all that is not in a file.
func (o *owner) restart() {
	db, err := store.Open(o.dir.Path("hermes.db"))
	o.must(err)
	o.Cleanup(func() { o.must(db.Close()) })
	o.Scheduler = &Scheduler{Settings: config.NewLive(o.dir), Store: db, Host: o, Log: slog.New(slog.DiscardHandler), Clock: func() time.Time {
		o.mu.Lock()
		defer o.mu.Unlock()
		return o.now
	}}
}

func (o *owner) Check(*Job) error                                     { return nil }
func (o *owner) Script(context.Context, *Job, string) (string, error) { return o.printed, nil }
func (o *owner) Fetch(context.Context, string) (string, error)        { return o.printed, nil }
func (o *owner) Origin(string) platform.Place                         { return o.from }
func (o *owner) Blueprints() []Blueprint                              { return nil }
func (o *owner) Mask(text string) string                              { return text }
func (o *owner) Announce()                                            {}

func (o *owner) Ask(ctx context.Context, _ *Job, prompt string, _ func(string)) (string, error) {
	o.mu.Lock()
	o.prompts = append(o.prompts, prompt)
	o.mu.Unlock()
	return o.reply(ctx)
}

func (o *owner) Post(to platform.Place, text string) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.posts = append(o.posts, to.String()+" "+text)
	return nil
}

func (o *owner) says(text string, err error) {
	o.reply = func(context.Context) (string, error) { return text, err }
}

func (o *owner) pass(d time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.now = o.now.Add(d)
}

// add creates a job called "job", unless the change names it.
func (o *owner) add(schedule string, c Change) Job {
	o.Helper()
	if c.Schedule, c.Prompt = &schedule, new("look"); c.Name == nil {
		c.Name = new("job")
	}
	e, err := o.Create(o.Context(), c)
	o.must(err)
	return e.Job
}

func (o *owner) change(c Change) {
	o.Helper()
	_, err := o.Update(o.Context(), "job", c)
	o.must(err)
}

func (o *owner) job() Entry {
	o.Helper()
	e, err := o.Find("job")
	o.must(err)
	return e
}

// after ticks once some time has passed.
func (o *owner) after(d time.Duration) []chat.Run {
	o.Helper()
	o.pass(d)
	runs, err := o.Tick(o.Context())
	o.must(err)
	return runs
}

// during ticks each quarter of an hour, and returns when jobs ran.
func (o *owner) during(d time.Duration) string {
	o.Helper()
	var times []string
	for range d / (15 * time.Minute) {
		for range o.after(15 * time.Minute) {
			times = append(times, o.Now().Format("2 15:04 MST"))
		}
	}
	return strings.Join(times, ", ")
}

func (o *owner) write(name, text string) {
	o.Helper()
	o.must(os.MkdirAll(filepath.Dir(o.dir.Path(name)), 0o700))
	o.must(os.WriteFile(o.dir.Path(name), []byte(text), 0o600))
}

func (o *owner) file() string {
	o.Helper()
	data, err := os.ReadFile(o.dir.Path("cron", "jobs.json"))
	o.must(err)
	return string(data)
}

func (o *owner) must(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

func (o *owner) equal(got, want any) {
	o.Helper()
	if got != want {
		o.Errorf("got:\n%v\nwant:\n%v", got, want)
	}
}

func (o *owner) has(text string, parts ...string) {
	o.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			o.Errorf("%q is missing in:\n%s", part, text)
		}
	}
}

func (o *owner) fails(err error, with string) {
	o.Helper()
	if err == nil {
		o.Fatal("no error, want:", with)
	}
	o.has(err.Error(), with)
}
