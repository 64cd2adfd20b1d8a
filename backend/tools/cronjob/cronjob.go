// Package cronjob is the tool with which the agent schedules work.
package cronjob

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/cron"
	"hermes/backend/store"
	"hermes/backend/tool"
)

// Name is the tool's and its toolset's.
const Name = "cronjob"

// Options tie the tool to a conversation.
type Options struct {
	Jobs *cron.Scheduler
	Chat func() string
	// Confine keeps a job within the conversation's own tools, or says why it cannot.
	Confine cron.Vet
	// Review says what in a job goes beyond the conversation's rights, and so needs a person.
	Review func(cron.Job) approval.Action
}

type args struct {
	Action   string  `json:"action" enum:"create,list,update,pause,resume,run,remove,help"`
	ID       string  `json:"job_id,omitempty" jsonschema:"Or its name"`
	Schedule string  `json:"schedule,omitempty" jsonschema:"Once: 'in 30m' or ISO time. Recurring: 'every 2h', 'weekdays at 9am' or cron"`
	Prompt   *string `json:"prompt,omitempty" jsonschema:"Complete by itself: a run cannot see this chat"`
	Name     *string `json:"name,omitempty"`

	Repeat      json.Number `json:"repeat,omitempty" schema:"hidden"`
	Deliver     *string     `json:"deliver,omitempty" schema:"hidden"`
	Skills      cron.Names  `json:"skills,omitempty" schema:"hidden"`
	Skill       cron.Names  `json:"skill,omitempty" schema:"hidden"`
	Script      *string     `json:"script,omitempty" schema:"hidden"`
	NoAgent     *bool       `json:"no_agent,omitempty" schema:"hidden"`
	Monitor     *string     `json:"monitor,omitempty" schema:"hidden"`
	ContextFrom cron.Names  `json:"context_from,omitempty" schema:"hidden"`
	Continuity  *bool       `json:"continuity,omitempty" schema:"hidden"`
	Toolsets    cron.Names  `json:"enabled_toolsets,omitempty" schema:"hidden"`
	Workdir     *string     `json:"workdir,omitempty" schema:"hidden"`
	Paused      *bool       `json:"paused,omitempty" schema:"hidden"`
}

const description = "Schedule a task that runs later, unattended, in a fresh chat; its last reply goes to the user's inbox. " +
	"Action help gives more parameters: workdir, skills, scripts, watching a page, repeat, delivery."

const help = `More parameters for create and update. On update, one that is left out stays, and an empty one is cleared.
workdir: full path of the folder to work in. Without it a job is in no project.
repeat: stop after so many runs.
skills: list of skills to load for each run.
enabled_toolsets: list such as ["web"]; fewer tools make a run cheaper.
continuity: true shows each run its own last report, so that it need not repeat itself.
context_from: list of jobs whose last reports each run is given.
monitor: a URL or a script. The job runs only when its text has changed, and is given the difference.
script: a .sh or .py file in the scripts folder (scripts_folder). It runs first, and the run is given what it prints. A last line of {"wakeAgent": false} skips the run. The user is asked about scripts.
no_agent: true makes the script's output the result, with no model and no prompt. No output means nothing to report.
deliver: local (the inbox), origin, all or platform[:chat[:thread]], with commas.
paused: true creates it paused.
With run, prompt is a note for that run only, and you get the result. With list, job_id gives one job in full with its last runs.
A run cannot ask questions or schedule, and dangerous commands are denied. Only the user can set a job's model or spending cap.`

// Tool returns cronjob.
func Tool(o Options) tool.Tool {
	return tool.New(tool.Spec[args]{
		Name: Name, Aliases: []string{"cronjob_manage"}, Toolset: Name, Description: description, Action: o.action, Run: o.run,
	})
}

func (a args) change() (cron.Change, error) {
	c := cron.Change{
		Name: a.Name, Prompt: a.Prompt, Deliver: a.Deliver, Skills: a.Skills, Script: a.Script, NoAgent: a.NoAgent, Monitor: a.Monitor,
		ContextFrom: a.ContextFrom, Continuity: a.Continuity, Toolsets: a.Toolsets, Workdir: a.Workdir, Paused: a.Paused,
	}
	if a.Skills == nil {
		c.Skills = a.Skill
	}
	if a.Schedule != "" {
		c.Schedule = &a.Schedule
	}
	if a.Repeat != "" && json.Unmarshal([]byte(a.Repeat), &c.Repeat) != nil {
		return c, errors.New("repeat must be a whole number")
	}
	return c, nil
}

// action shows the gate the job as the call would leave it.
func (o Options) action(a args) approval.Action {
	var j cron.Job
	switch a.Action {
	case "create":
	case "update", "resume", "run":
		stored, _ := o.Jobs.Find(a.ID) // without one, the call fails
		j = stored.Job
	default:
		return approval.Action{}
	}
	if c, _ := a.change(); a.Action == "create" || a.Action == "update" {
		c.Set(&j)
	}
	return o.Review(j)
}

type object = map[string]any

func (o Options) run(ctx context.Context, _ tool.Call, a args) (tool.Result, error) {
	c, err := a.change()
	if err != nil {
		return tool.Result{}, err
	}
	c.Chat, c.Vet = o.Chat(), o.Confine
	var e cron.Entry
	switch a.Action {
	case "help":
		return tool.Result{Value: object{"help": help, "scripts_folder": o.Jobs.ScriptDir()}}, nil
	case "list":
		return o.list(ctx, a.ID)
	case "run":
		return o.runNow(ctx, a)
	case "create":
		e, err = o.Jobs.Create(ctx, c)
	case "update":
		e, err = o.Jobs.Update(ctx, a.ID, c)
	case "pause":
		e, err = o.Jobs.Update(ctx, a.ID, cron.Change{Paused: new(true)})
	case "resume":
		e, err = o.Jobs.Update(ctx, a.ID, cron.Change{Paused: new(false), Vet: o.Confine})
	case "remove":
		e, err = o.Jobs.Remove(ctx, a.ID)
		e.State, e.Next = "removed", nil
	default:
		err = errors.New("give an action")
	}
	if err != nil {
		return tool.Result{}, err
	}
	result := brief(e)
	if result["success"] = true; len(e.Next) > 0 {
		add(result, "tell_the_user", o.Jobs.Caveat(&e.Job))
	}
	return tool.Result{Value: result, Details: chat.Details{Summary: e.Words, Output: e.Job.Prompt}}, nil
}

func brief(e cron.Entry) object {
	j := e.Job
	o := object{"job_id": j.ID, "name": j.Name, "schedule": e.Words, "state": e.State}
	add(o, "next_run_at", j.NextRunAt)
	add(o, "last_run_at", j.LastRunAt)
	add(o, "last_error", cmp.Or(e.Problem, j.LastError, j.Undelivered))
	return o
}

func add(o object, key, value string) {
	if value != "" {
		o[key] = value
	}
}

func (o Options) list(ctx context.Context, ref string) (tool.Result, error) {
	if ref != "" {
		e, err := o.Jobs.Find(ref)
		if err != nil {
			return tool.Result{}, err
		}
		runs, err := o.Jobs.History(ctx, store.RunFilter{Job: e.Job.ID, Limit: 3})
		reports := []string{}
		for _, r := range runs {
			reports = append(reports, tool.Clip(r.Report(), 4000))
		}
		return tool.Result{Value: object{"success": true, "job": e.Job, "last_results": reports}}, err
	}
	entries, err := o.Jobs.List(ctx)
	jobs := []object{}
	for _, e := range entries {
		jobs = append(jobs, brief(e))
	}
	result := object{"success": true, "count": len(jobs), "jobs": jobs, "now": o.Jobs.Now().Format(cron.Moment + " MST")}
	if len(jobs) > 0 {
		add(result, "tell_the_user", o.Jobs.Notice())
	}
	return tool.Result{Value: result}, err
}

func (o Options) runNow(ctx context.Context, a args) (tool.Result, error) {
	claim, err := o.Jobs.Claim(ctx, a.ID, o.Confine)
	if err != nil {
		return tool.Result{}, err
	}
	claim.Note = *cmp.Or(a.Prompt, new(""))
	r := claim.Run(ctx)
	result := object{"success": r.Error == "", "job_id": r.Job, "name": r.Name, "result": r.Report()}
	add(result, "not_delivered", r.Undelivered)
	return tool.Result{Value: result, Failed: r.Error != "", Details: chat.Details{Summary: r.Name, Output: r.Report()}}, nil
}
