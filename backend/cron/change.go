package cron

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/fsutil"
)

const (
	maxPrompt = 100_000
	maxName   = 200
	maxJobs   = 500
)

// Change is what to set in a job. A field that is nil stays as it is, and an empty value clears one.
type Change struct {
	Name     *string `json:"name,omitempty"`
	Prompt   *string `json:"prompt,omitempty"`
	Schedule *string `json:"schedule,omitempty"`
	// Repeat of 0 is no limit.
	Repeat  *int    `json:"repeat,omitempty"`
	Deliver *string `json:"deliver,omitempty"`
	Skills  Names   `json:"skills,omitempty"`
	Script  *string `json:"script,omitempty"`
	NoAgent *bool   `json:"no_agent,omitempty"`
	// Monitor is a script, or an http or https address.
	Monitor     *string `json:"monitor,omitempty"`
	ContextFrom Names   `json:"context_from,omitempty"`
	Continuity  *bool   `json:"continuity,omitempty"`
	Toolsets    Names   `json:"enabled_toolsets,omitempty"`
	Workdir     *string `json:"workdir,omitempty"`
	Paused      *bool   `json:"paused,omitempty"`

	// These are for a person to set.
	Model    *string `json:"model,omitempty"`
	Provider *string `json:"provider,omitempty"`
	Effort   *string `json:"reasoning_effort,omitempty"`
	Cap      *string `json:"cap,omitempty"`

	// Chat is the conversation in which a new job is asked for, if any.
	Chat string `json:"-"`
	// Vet may be nil.
	Vet Vet `json:"-"`
}

// Vet sees a job before it is stored or run. It may refuse it, and narrow a new one.
type Vet func(j *Job, isNew bool) error

// Set makes the changes to what a job does. It checks nothing.
func (c Change) Set(j *Job) {
	for field, text := range map[*string]*string{
		&j.Name: c.Name, &j.Prompt: c.Prompt, &j.Deliver: c.Deliver, &j.Script: c.Script, &j.Workdir: c.Workdir,
		&j.Model: c.Model, &j.Provider: c.Provider, &j.Effort: c.Effort, &j.Cap: c.Cap,
	} {
		if text != nil {
			*field = strings.TrimSpace(*text)
		}
	}
	if c.Skills != nil {
		j.Skills, j.Skill = append(Names{}, split(c.Skills...)...), cmp.Or(split(c.Skills...)...)
	}
	if c.Toolsets != nil {
		j.Toolsets = split(c.Toolsets...)
	}
	if c.Monitor != nil {
		if j.MonitorScript, j.MonitorURL = strings.TrimSpace(*c.Monitor), ""; strings.Contains(*c.Monitor, "://") {
			j.MonitorScript, j.MonitorURL = "", j.MonitorScript
		}
	}
	if c.Workdir != nil && strings.HasPrefix(j.Workdir, "~") {
		j.Workdir = fsutil.Abs("", j.Workdir)
	}
	j.NoAgent = *cmp.Or(c.NoAgent, &j.NoAgent)
	j.Name, j.Deliver = strings.Join(strings.Fields(cmp.Or(j.Name, j.ownName())), " "), cmp.Or(j.Deliver, local)
}

func (s *Scheduler) apply(c Change, j *Job, all []*Job, now time.Time) error {
	c.Set(j)
	if err := cmp.Or(c.link(j, all), c.plan(j, now), checkTargets(*cmp.Or(c.Deliver, new("")))); err != nil {
		return err
	}
	if c.Paused != nil && *c.Paused { // which must work whatever is wrong with the job
		if j.pause(now); string(encode(c)) == `{"paused":true}` {
			return nil
		}
	}
	if err := s.check(j); err != nil || c.Vet == nil {
		return err
	}
	return c.Vet(j, !slices.Contains(all, j))
}

// link sets the jobs whose reports this one is given.
func (c Change) link(j *Job, all []*Job) error {
	continuity := *cmp.Or(c.Continuity, new(slices.Contains(j.ContextFrom, self) || slices.Contains(c.ContextFrom, self)))
	if c.ContextFrom != nil {
		j.ContextFrom = nil
	}
	for _, ref := range c.ContextFrom {
		if ref != self {
			other, err := find(all, ref)
			if err != nil {
				return err
			}
			j.ContextFrom = append(j.ContextFrom, other.ID)
		}
	}
	if !continuity {
		j.ContextFrom = slices.DeleteFunc(j.ContextFrom, func(id string) bool { return id == self })
	} else if !slices.Contains(j.ContextFrom, self) {
		j.ContextFrom = append(j.ContextFrom, self)
	}
	return nil
}

// plan sets when the job runs.
func (c Change) plan(j *Job, now time.Time) error {
	resume := c.Paused != nil && !*c.Paused && j.due(now).IsZero()
	if c.Schedule != nil {
		schedule, err := Parse(*c.Schedule, now)
		if err != nil {
			return err
		}
		if schedule.Kind == Once {
			j.Repeat = Repeat{Times: new(1)}
		} else if j.Schedule.Kind == Once {
			j.Repeat = Repeat{}
		}
		resume = resume || schedule != j.Schedule && (j.Enabled && j.State != Paused || j.State == Completed)
		j.Schedule, j.Display = schedule, schedule.Display
	}
	if c.Repeat != nil && *c.Repeat < 0 {
		return errors.New("the number of runs must be 0 or more")
	} else if c.Repeat != nil && j.Schedule.Kind != Once {
		if j.Repeat.Times = nil; *c.Repeat > 0 {
			j.Repeat.Times = c.Repeat
		}
		resume = resume || j.State == Completed && j.left(1) > 0
	}
	if resume {
		return j.resume(now)
	}
	return nil
}

// check says why a job could not run.
func (s *Scheduler) check(j *Job) error {
	for _, name := range j.Scripts() {
		if _, err := s.ScriptPath(name); err != nil {
			return err
		}
	}
	_, badCap := chat.ParseCap(j.Cap)
	switch {
	case j.NoAgent && j.Script == "":
		return errors.New("a job without the agent needs a script")
	case j.Prompt == "" && len(j.Skills) == 0 && !j.NoAgent:
		return errors.New("a job needs a prompt or a skill")
	case len(j.Prompt) > maxPrompt || len([]rune(j.Name)) > maxName:
		return fmt.Errorf("a job's prompt has at most %d bytes, and its name %d characters", maxPrompt, maxName)
	case j.Workdir != "" && (!filepath.IsAbs(j.Workdir) || !fsutil.IsDir(j.Workdir)):
		return fmt.Errorf("the working folder must be the full path of one that exists, which %q is not", j.Workdir)
	case badCap != nil:
		return fmt.Errorf("a cap %w", badCap)
	}
	return s.Host.Check(j)
}

// ScriptDir is the folder of jobs' scripts.
func (s *Scheduler) ScriptDir() string { return s.home().Path("scripts") }

// ScriptPath returns where a job's script is, which must be in the scripts folder.
func (s *Scheduler) ScriptPath(name string) (string, error) {
	dir := fsutil.Resolve(s.ScriptDir())
	path := fsutil.Resolve(fsutil.Abs(dir, name))
	if !fsutil.Within(dir, path) {
		return "", fmt.Errorf("a job's script must be in %s, which %q is not", dir, name)
	} else if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("there is no script %s", path)
	}
	return path, nil
}
