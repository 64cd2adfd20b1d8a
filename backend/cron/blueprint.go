package cron

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Blueprint is a job with blanks to fill in.
type Blueprint struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Summary string `json:"summary"`
	// Job has {name} in its prompt, schedule and folder for each slot.
	Job   Change `json:"job"`
	Slots []Slot `json:"slots,omitempty"`
}

// Slot is a blank. One with no default must be filled.
type Slot struct {
	Name     string `json:"name"`
	Question string `json:"question"`
	Default  string `json:"default,omitempty"`
}

func catalog() []Blueprint {
	at := func(usual string) Slot { return Slot{"time", "At what time of day?", usual} }
	folder := Slot{Name: "folder", Question: "In which folder? Give its full path."}
	web, shell := Names{"web"}, Names{"terminal", "file"}
	return []Blueprint{{
		Name: "news-digest", Title: "News digest", Summary: "What is new on a subject, without repeats",
		Slots: []Slot{{Name: "topic", Question: "On what subject?"}, at("08:00")},
		Job: Change{Schedule: new("daily at {time}"), Continuity: new(true), Toolsets: web, Prompt: new(
			"Search the web for the last day's news on {topic}. Report up to five items that you have not reported before, each with a sentence and its link.")},
	}, {
		Name: "page-watch", Title: "Page watch", Summary: "Word when a page changes, at no cost until it does",
		Slots: []Slot{{Name: "url", Question: "Which page?"}, {"every", "How often?", "1h"}},
		Job: Change{Schedule: new("every {every}"), Monitor: new("{url}"), Toolsets: web, Prompt: new(
			"Say in a few sentences what has changed at {url}. Dates, counters and advertisements are not worth a report.")},
	}, {
		Name: "standup", Title: "Stand-up notes", Summary: "The last working day's commits and unfinished work",
		Slots: []Slot{folder, at("09:00")},
		Job: Change{Schedule: new("weekdays at {time}"), Workdir: new("{folder}"), Toolsets: shell, Prompt: new(
			"From git's log and status, write short stand-up notes: what was committed on the last working day, and what is unfinished. Change nothing.")},
	}, {
		Name: "nightly-tests", Title: "Nightly tests", Summary: "Run a project's tests, and hear only of failures",
		Slots: []Slot{folder, at("03:00")},
		Job: Change{Schedule: new("daily at {time}"), Workdir: new("{folder}"), Toolsets: shell, Prompt: new(
			"Run this project's tests. Report each failure with its likely cause; if all pass, there is nothing to report. Change no files.")},
	}, {
		Name: "week-in-review", Title: "Week in review", Summary: "What you worked on with Hermes, and what is still open",
		Slots: []Slot{{"day", "On which day?", "friday"}, at("16:00")},
		Job: Change{Schedule: new("every {day} at {time}"), Toolsets: Names{"session_search"}, Prompt: new(
			"Look through the conversations of the last seven days. List what was finished, what was decided and what was left open.")},
	}, {
		Name: "disk-space", Title: "Disk space", Summary: "A warning before a disk fills up",
		Slots: []Slot{{"percent", "At how many percent full?", "90"}, at("10:00")},
		Job: Change{Schedule: new("daily at {time}"), Toolsets: shell, Prompt: new(
			"Check how full this machine's disks are. Report only those above {percent}%, with the folders that take the most room. Delete nothing.")},
	}}
}

// Blueprints returns ours, and then those of skills.
func (s *Scheduler) Blueprints() []Blueprint { return append(catalog(), s.Host.Blueprints()...) }

// Blueprint returns the one with a name, or the only one whose name starts so.
func (s *Scheduler) Blueprint(name string) (Blueprint, error) {
	var found []Blueprint
	for _, b := range s.Blueprints() {
		if strings.EqualFold(b.Name, name) {
			return b, nil
		} else if strings.HasPrefix(b.Name, strings.ToLower(name)) {
			found = append(found, b)
		}
	}
	if len(found) != 1 {
		return Blueprint{}, fmt.Errorf("%.60q is not the name of one blueprint; /blueprint lists them", name)
	}
	return found[0], nil
}

// Build creates a job from a blueprint, for a conversation. Besides its slots, values may have a schedule and a deliver.
func (s *Scheduler) Build(ctx context.Context, name string, values map[string]string, chat string) (Entry, error) {
	b, err := s.Blueprint(name)
	if err != nil {
		return Entry{}, err
	}
	c, err := b.fill(values)
	if c.Chat = chat; err != nil {
		return Entry{}, err
	}
	return s.Create(ctx, c)
}

func (b Blueprint) fill(values map[string]string) (Change, error) {
	c, unused := b.Job, maps.Clone(values)
	c.Name = &b.Title
	for key, field := range map[string]**string{"schedule": &c.Schedule, "deliver": &c.Deliver} {
		if value, ok := values[key]; ok {
			*field = &value
			delete(unused, key)
		}
	}
	var pairs []string
	for _, slot := range b.Slots {
		value := cmp.Or(values[slot.Name], slot.Default)
		if value == "" {
			return c, fmt.Errorf("%s needs %s=… (%s)", b.Name, slot.Name, slot.Question)
		}
		pairs = append(pairs, "{"+slot.Name+"}", value)
		delete(unused, slot.Name)
	}
	if len(unused) > 0 {
		return c, fmt.Errorf("%s has no slot called %s", b.Name, strings.Join(slices.Sorted(maps.Keys(unused)), " or "))
	}
	if c.Monitor != nil && !strings.Contains(values["url"], "://") { // or it would be taken for a script
		c.Monitor = new("https://{url}")
	}
	for _, field := range []**string{&c.Prompt, &c.Schedule, &c.Workdir, &c.Monitor} {
		if *field != nil {
			*field = new(strings.NewReplacer(pairs...).Replace(**field))
		}
	}
	return c, nil
}

// Guide is the prompt that has the agent fill in the blanks with the user.
func (b Blueprint) Guide() string {
	c := b.Job
	c.Name = &b.Title
	var text strings.Builder
	fmt.Fprintf(&text, "Set up the automation %q with me. Ask me what is listed here, and have me confirm the schedule.\n", b.Title)
	for _, slot := range b.Slots {
		fmt.Fprintf(&text, "\n- {%s}: %s", slot.Name, slot.Question)
		if slot.Default != "" {
			fmt.Fprintf(&text, " (usually %s)", slot.Default)
		}
	}
	return text.String() + "\n\nThen create it with cronjob, with my answers in place of the braces:\n\n```json\n" + string(encode(c)) + "\n```"
}
