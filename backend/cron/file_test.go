package cron

import (
	"strings"
	"testing"
	"time"

	"hermes/backend/fsutil"
)

const pythonJobs = `{
  "jobs": [
    {
      "id": "0123456789ab",
      "name": "job",
      "prompt": "Caf\u00e9 <news> & 日本",
      "skills": [],
      "skill": null,
      "model": null,
      "schedule": {
        "kind": "cron",
        "expr": "0 9 * * *",
        "display": "0 9 * * *"
      },
      "repeat": {
        "times": null,
        "completed": 4
      },
      "enabled": true,
      "state": "scheduled",
      "next_run_at": "2030-01-01T09:00:00+00:00",
      "last_run_at": null,
      "last_status": null,
      "failure_streak": 0,
      "deliver": "local",
      "origin": {
        "platform": "telegram",
        "chat_id": -1001234567890123,
        "chat_name": "Family"
      },
      "newer_field": 1.50
    }
  ],
  "updated_at": "2029-12-31T09:00:00+00:00"
}`

func TestARunChangesOnlyItsOwnFields(t *testing.T) {
	want := strings.NewReplacer(
		`"completed": 4`, `"completed": 5`, "2030-01-01T09", "2030-01-02T09", "2029-12-31T09", "2030-01-01T09",
		`"last_run_at": null`, `"last_run_at": "2030-01-01T09:00:00+00:00"`, `"last_status": null`, `"last_status": "ok"`,
	).Replace(pythonJobs)
	for name, save := range map[string]func(string) string{
		"as Python writes it":  func(s string) string { return s },
		"on Windows":           func(s string) string { return "\ufeff" + strings.ReplaceAll(s+"\n", "\n", "\r\n") },
		"with a count as text": func(s string) string { return strings.Replace(s, `"times": null`, `"times": "10"`, 1) },
		"with a point":         func(s string) string { return strings.Replace(s, `"times": null`, `"times": 10.0`, 1) },
		"with tabs":            func(s string) string { return strings.ReplaceAll(s, "  ", "\t") },
	} {
		t.Run(name, func(t *testing.T) {
			o := newOwner(t, "UTC", "2030-01-01T08:00")
			o.write("cron/jobs.json", save(pythonJobs))
			o.equal(len(o.after(0)), 0)
			o.equal(o.file(), save(pythonJobs))
			o.equal(len(o.after(time.Hour)), 1)
			o.equal(o.prompts[0], "Café <news> & 日本")
			o.equal(o.file(), save(want))
		})
	}
}

func TestAFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	for text, want := range map[string]string{
		"{\n\"jobs\": [\n{},\n]}":             "jobs.json, line 4: JSON allows no comma after the last entry",
		"// mine\n" + pythonJobs:              "line 1: JSON allows no comments",
		"```json\n" + pythonJobs + "\n```":    "line 1: remove Markdown's fences",
		`{"jobs": [{"prompt": "a/`:            "line 1: unexpected end",
		`{"jobs": 3}`:                         "must have a list",
		pythonJobs[:200]:                      "line 11",
		strings.Repeat(" ", fsutil.MaxFile+1): "jobs.json: it is larger than the limit of 64 MiB",
	} {
		o.write("cron/jobs.json", text)
		_, err := o.Create(o.Context(), Change{Schedule: new("1h"), Prompt: new("look")})
		o.fails(err, want)
		_, err = o.Tick(o.Context())
		o.fails(err, want)
		o.equal(o.file() == text, true)
	}
}

func TestABrokenJobDoesNotStopTheOthers(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	const due = `"prompt": "look", "schedule": {"kind": "once", "run_at": "2030-01-01T07:00"}}`
	o.write("cron/jobs.json", `{"jobs": [null, {"id": "../up", `+due+`, {"id": "a", "enabled": "maybe", `+due+`, {"id": "b", `+due+`, {"id": "b", `+due+`,
		{"id": "c", "schedule": {"kind": "cron", "expr": "soon"}}]}`)
	o.equal(len(o.after(0)), 1)
	entries, err := o.List(o.Context())
	o.must(err)
	o.equal(len(entries), 6)
	for i, want := range []string{"its id", "its id", "enabled cannot be this string", "", "same id", "five fields"} {
		o.has(entries[i].Problem, want)
	}
	o.has(o.file(), `"maybe"`, "null,")
}

func TestABadJobIsRefused(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	o.add("1h", Change{})
	before := o.file()
	for want, c := range map[string]Change{
		"needs a prompt":   {Prompt: new(" ")},
		"at most 100000":   {Prompt: new(strings.Repeat("a", maxPrompt+1))},
		"needs a script":   {NoAgent: new(true)},
		"must be in":       {Script: new("../config.yaml")},
		"no script":        {Monitor: new("absent.sh")},
		"full path":        {Workdir: new("here")},
		"a cap":            {Cap: new("lots")},
		"no job with":      {ContextFrom: Names{"other"}},
		`platform "pager"`: {Deliver: new("local, Pager:1")},
		"0 or more":        {Repeat: new(-1)},
	} {
		_, err := o.Update(o.Context(), "job", c)
		o.fails(err, want)
	}
	o.equal(o.file(), before)

	o.add("2h", Change{Name: new("JOB")})
	_, err := o.Remove(o.Context(), "job")
	o.fails(err, "several jobs")
}

func TestJobsPastTheLimitAreRefused(t *testing.T) {
	o := newOwner(t, "UTC", "2030-01-01T08:00")
	o.write("cron/jobs.json", `{"jobs": [`+strings.Repeat(`{"id": "a"},`, maxJobs-1)+`{"id": "b"}]}`)
	before := o.file()
	_, err := o.Create(o.Context(), Change{Schedule: new("1h"), Prompt: new("look")})
	o.fails(err, "500 jobs already")
	o.equal(o.file(), before)
}
