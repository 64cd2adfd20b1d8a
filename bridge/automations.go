package bridge

import (
	"hermes/backend/chat"
	"hermes/backend/cron"
	"hermes/backend/store"
)

// Automations serves the page of scheduled jobs.
type Automations struct{ service }

// Agenda is every job, with the name of the zone that their times are in.
type Agenda struct {
	Entries []cron.Entry `json:"entries"`
	Zone    string       `json:"zone"`
}

// List returns the jobs.
func (a *Automations) List() (Agenda, error) {
	entries, err := a.engine.Jobs.List(a.ctx)
	return Agenda{entries, a.engine.Jobs.Now().Format("MST")}, err
}

// Preview says what a schedule means.
func (a *Automations) Preview(schedule string) (cron.Entry, error) {
	return a.engine.Jobs.Preview(schedule)
}

// Save changes a job, or creates one if id is empty.
func (a *Automations) Save(id string, change cron.Change) (cron.Entry, error) {
	if id == "" {
		return a.engine.Jobs.Create(a.ctx, change)
	}
	return a.engine.Jobs.Update(a.ctx, id, change)
}

// Remove deletes a job.
func (a *Automations) Remove(id string) error {
	_, err := a.engine.Jobs.Remove(a.ctx, id)
	return err
}

// Run starts a job now.
func (a *Automations) Run(id string) error { return a.engine.StartJob(id, nil) }

// Runs returns up to limit runs of a job or, if id is empty, of the inbox.
func (a *Automations) Runs(id string, limit int) ([]chat.Run, error) {
	return a.engine.Jobs.History(a.ctx, store.RunFilter{Job: id, Inbox: id == "", Limit: limit})
}

// Unread counts the unread results.
func (a *Automations) Unread() (int, error) { return a.engine.Store.UnreadRuns() }

// Read marks a result as read or, with 0, all of them.
func (a *Automations) Read(run int64) error {
	defer a.engine.Announce()
	return a.engine.Store.ReadRun(run)
}

// Ideas are the templates, and the jobs that wait for a yes.
type Ideas struct {
	Blueprints  []cron.Blueprint   `json:"blueprints"`
	Suggestions []*cron.Suggestion `json:"suggestions"`
}

// Ideas returns them.
func (a *Automations) Ideas() (Ideas, error) {
	waiting, err := a.engine.Jobs.Suggestions(a.ctx, false)
	return Ideas{a.engine.Jobs.Blueprints(), append([]*cron.Suggestion{}, waiting...)}, err
}

// Settle accepts or dismisses a suggestion.
func (a *Automations) Settle(id string, accept bool) (err error) {
	defer a.engine.Announce()
	if !accept {
		return a.engine.Jobs.Dismiss(a.ctx, id)
	}
	_, err = a.engine.Jobs.Accept(a.ctx, id, "")
	return err
}

// Build creates a job from a template.
func (a *Automations) Build(blueprint string, values map[string]string) (cron.Entry, error) {
	return a.engine.Jobs.Build(a.ctx, blueprint, values, "")
}
