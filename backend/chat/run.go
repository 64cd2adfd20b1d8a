package chat

// Run is one run of a scheduled job. Its times are in Unix milliseconds.
type Run struct {
	ID   int64  `json:"id"`
	Job  string `json:"job"`
	Name string `json:"name"`
	// Due is the occurrence that it stands for, or 0 if it was started by hand.
	Due     int64     `json:"due"`
	Started int64     `json:"started"`
	Ended   int64     `json:"ended"`
	Status  RunStatus `json:"status" ts_type:"'running' | 'ok' | 'silent' | 'error' | 'interrupted'"`
	Output  string    `json:"output"`
	Error   string    `json:"error,omitempty"`
	// Undelivered says which of the job's targets did not get the result, and why.
	Undelivered string `json:"undelivered,omitempty"`
	// Chat is its conversation, if it needed a model. Usage is what that has spent.
	Chat   string `json:"chat,omitempty"`
	Usage  Usage  `json:"usage" gorm:"-"`
	Unread bool   `json:"unread"`
}

// RunStatus is how a run stands.
type RunStatus string

// A silent run went well and had nothing to report.
const (
	RunRunning     RunStatus = "running"
	RunOK          RunStatus = "ok"
	RunSilent      RunStatus = "silent"
	RunFailed      RunStatus = "error"
	RunInterrupted RunStatus = "interrupted"
)

// Report is what there is to tell a person of a run that has ended.
func (r Run) Report() string {
	switch r.Status {
	case RunFailed:
		return "Failed: " + r.Error
	case RunInterrupted:
		return "Interrupted: " + r.Error
	case RunSilent:
		return "Nothing to report."
	}
	return r.Output
}
