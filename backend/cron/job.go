package cron

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// The states of a job.
const (
	Scheduled = "scheduled"
	Paused    = "paused"
	Completed = "completed"
)

// self, in ContextFrom, stands for the job's own last report.
const self = "self"

// Job is what we know of an entry of jobs.json, under Python Hermes's names.
type Job struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Prompt string `json:"prompt"`
	Skills Names  `json:"skills"`
	// Skill is the first of Skills, and all that older files have.
	Skill         string `json:"skill"`
	Script        string `json:"script"`
	NoAgent       bool   `json:"no_agent"`
	MonitorScript string `json:"monitor_script"`
	MonitorURL    string `json:"monitor_url"`
	ContextFrom   Names  `json:"context_from"`
	Toolsets      Names  `json:"enabled_toolsets"`
	Workdir       string `json:"workdir"`

	Model    string `json:"model"`
	Provider string `json:"provider"`
	BaseURL  string `json:"base_url"`
	Effort   string `json:"reasoning_effort,omitempty"`
	// Cap limits each run in place of spending.per_job.
	Cap string `json:"cap,omitempty"`

	Schedule Schedule `json:"schedule"`
	Display  string   `json:"schedule_display"`
	Repeat   Repeat   `json:"repeat"`

	Enabled       bool   `json:"enabled"`
	State         string `json:"state"`
	PausedAt      string `json:"paused_at"`
	PausedReason  string `json:"paused_reason"`
	CreatedAt     string `json:"created_at"`
	NextRunAt     string `json:"next_run_at"`
	LastRunAt     string `json:"last_run_at"`
	LastStatus    string `json:"last_status"`
	LastError     string `json:"last_error"`
	Undelivered   string `json:"last_delivery_error"`
	FailureStreak int    `json:"failure_streak"`

	// Deliver lists targets, with commas: local, origin, all or platform[:chat[:thread]].
	Deliver string  `json:"deliver"`
	Origin  *Origin `json:"origin"`

	// problem says why the entry cannot be run. It then stays as it is.
	problem error
}

// Repeat counts a job's scheduled runs.
type Repeat struct {
	// Times is nil for no limit.
	Times     *int `json:"times"`
	Completed int  `json:"completed"`
}

// Origin is the chat on a messaging platform in which a job was made.
type Origin struct {
	Platform string `json:"platform"`
	Chat     Handle `json:"chat_id" ts_type:"string"`
	Thread   Handle `json:"thread_id" ts_type:"string"`
}

// Handle is a platform's id for something, which may be written as a number.
type Handle string

// UnmarshalJSON implements json.Unmarshaler.
func (h *Handle) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(h)) == nil {
		return nil
	}
	return json.Unmarshal(data, (*json.Number)(h))
}

// Names is a list that may be written as one text.
type Names []string

// UnmarshalJSON implements json.Unmarshaler.
func (n *Names) UnmarshalJSON(data []byte) error {
	var one string
	if string(data) != "null" && json.Unmarshal(data, &one) == nil {
		*n = append(Names{}, split(one)...)
		return nil
	}
	return json.Unmarshal(data, (*[]string)(n))
}

// split parts names at commas, and drops blanks and repeats.
func split(names ...string) (all Names) {
	for name := range strings.SplitSeq(strings.Join(names, ","), ",") {
		if name = strings.TrimSpace(name); name != "" && !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return all
}

// folderName matches the ids that can name a job's output folder.
var folderName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.-]{0,99}$`) })

func decodeJob(data []byte) *Job {
	j := &Job{Enabled: true}
	err := json.Unmarshal(plainNumbers(data), j)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be this %s", cmp.Or(wrong.Field, "a job"), wrong.Value)
	}
	if len(j.Skills) == 0 {
		j.Skills = split(j.Skill)
	}
	j.Name, j.Schedule.Kind = cmp.Or(j.Name, j.ownName()), strings.ToLower(strings.TrimSpace(j.Schedule.Kind))
	j.State = strings.ToLower(strings.TrimSpace(j.State))
	if err == nil && !folderName().MatchString(j.ID) {
		err = errors.New("its id must be made of letters, digits and hyphens")
	}
	if err == nil && j.NextRunAt != "" {
		_, err = parseTime(j.NextRunAt, time.UTC)
	}
	j.problem = cmp.Or(err, j.Schedule.check())
	return j
}

// plainNumbers rewrites a job's numbers that were typed as "10" or 10.0.
func plainNumbers(data []byte) []byte {
	o, ok := parseObject(data)
	if !ok {
		return data
	}
	for i, m := range o {
		switch strings.ToLower(m.key) {
		case "repeat", "schedule":
			o[i].value = plainNumbers(m.value)
		case "times", "completed", "minutes", "failure_streak":
			var typed json.Number
			_ = json.Unmarshal(m.value, &typed) // decoding the job reports what is no number
			if n, err := typed.Float64(); err == nil {
				o[i].value = encode(n)
			}
		}
	}
	return o.bytes()
}

func (j *Job) ownName() string {
	words := []rune(strings.Join(strings.Fields(cmp.Or(j.Prompt, strings.Join(j.Skills, ", "), j.Script, j.ID)), " "))
	return strings.TrimSpace(string(words[:min(len(words), 50)]))
}

// Scripts returns those that a run starts.
func (j *Job) Scripts() []string {
	return slices.DeleteFunc([]string{j.MonitorScript, j.Script}, func(name string) bool { return name == "" })
}

// left is the number of scheduled runs that the job may still have, up to most.
func (j *Job) left(most int) int {
	if j.Repeat.Times != nil && *j.Repeat.Times > 0 {
		return max(0, min(most, *j.Repeat.Times-j.Repeat.Completed))
	}
	return most
}

// due returns when the job is to run, which may have passed. It is zero if it is not to.
func (j *Job) due(now time.Time) time.Time {
	spent := j.left(1) == 0 || j.Schedule.Kind == Once && j.NextRunAt == "" && j.LastRunAt != ""
	if j.problem != nil || !j.Enabled || j.State == Paused || j.State == Completed || spent {
		return time.Time{}
	}
	stored, _ := parseTime(j.NextRunAt, now.Location())
	return j.Schedule.revise(stored, now)
}

// advance moves on to the next occurrence, or completes the job.
func (j *Job) advance(next time.Time) {
	if j.NextRunAt = stamp(next); next.IsZero() || j.left(1) == 0 {
		j.Enabled, j.State, j.NextRunAt = false, Completed, ""
	}
}

func (j *Job) pause(now time.Time) {
	j.Enabled, j.State, j.PausedAt, j.NextRunAt = false, Paused, stamp(now), ""
}

// resume starts from now, so nothing that came due meanwhile is run.
func (j *Job) resume(now time.Time) error {
	next := j.Schedule.Next(now)
	if next.IsZero() {
		return errors.New("its time has passed; give it a new schedule")
	} else if j.left(1) == 0 {
		j.Repeat.Completed = 0
	}
	j.Enabled, j.State, j.PausedAt, j.PausedReason, j.NextRunAt = true, Scheduled, "", "", stamp(next)
	return nil
}
