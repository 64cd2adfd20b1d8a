package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/kballard/go-shellquote"

	"hermes/backend/approval"
	"hermes/backend/cron"
	"hermes/backend/fsutil"
	"hermes/backend/tool"
	"hermes/backend/tools/cronjob"
)

// noToolsets is the list of a job that has no tools, since an empty one means the usual ones.
const noToolsets = "none"

func (w *worker) cronTool() tool.Tool {
	return cronjob.Tool(cronjob.Options{Jobs: w.Jobs, Chat: func() string { return w.session.ID() }, Confine: w.confineJob, Review: w.reviewJob})
}

// confineJob keeps the agent from gaining a tool by way of a job. A new one that names no toolsets gets only the chat's.
func (w *worker) confineJob(j *cron.Job, isNew bool) error {
	cfg, o := w.Settings.LastGood(), w.jobOptions(j)
	var shared, beyond []string
	for _, t := range w.Catalog() {
		switch own := w.unavailable(cfg, t) == nil; {
		case t.Name == "web_extract" && j.MonitorURL != "" && !own:
			return errors.New("this chat cannot read the web, so it cannot have a job watch a page")
		case !forJobs(t) || w.unavailableWith(&o, cfg, t) != nil:
		case own:
			shared = append(shared, t.Name)
		default:
			beyond = append(beyond, t.Name)
		}
	}
	switch {
	case len(beyond) == 0 || j.NoAgent:
	case isNew && len(j.Toolsets) == 0 && len(shared) == 0:
		j.Toolsets = cron.Names{noToolsets}
	case isNew && len(j.Toolsets) == 0:
		j.Toolsets = shared
	default:
		return fmt.Errorf("the job would have tools that this chat lacks (%s); the user can do this with /cron", strings.Join(beyond, ", "))
	}
	return nil
}

// reviewJob has a person asked if a job could do what this chat could not.
func (w *worker) reviewJob(j cron.Job) (a approval.Action) {
	var powers, scripts []string
	for _, name := range j.Scripts() {
		powers = append(powers, "runs the script "+name+" without approvals")
		if path, err := w.Jobs.ScriptPath(name); err == nil { // otherwise the call fails
			a.Reads, scripts = append(a.Reads, path), append(scripts, asCommand(path))
		}
	}
	dir := fsutil.Resolve(w.session.State().Chat.Dir)
	if j.Workdir != "" && !fsutil.Within(dir, fsutil.Resolve(j.Workdir)) {
		powers = append(powers, "works in another folder, "+j.Workdir)
	}
	for _, to := range j.NamedChats() {
		if to != w.opts().Origin {
			powers = append(powers, "sends its results to "+to.String())
		}
	}
	own, p := w.Settings.LastGood().Approvals, w.policy()
	if (own.CronMode == "approve" || own.Mode == "off") && !p.Yolo && p.Mode != "off" {
		powers = append(powers, "may run dangerous commands unasked")
	}
	if powers != nil {
		a.Unchecked = "a scheduled job that " + strings.Join(powers, " and ")
	}
	a.Command, a.Dir = strings.Join(scripts, "\n"), cmp.Or(j.Workdir, w.Jobs.ScriptDir())
	return a
}

// asCommand is a script in a form that the rules can judge and a person can read.
func asCommand(path string) string {
	const longest = 32 << 10
	program := "python3"
	if interpreter(path) == "bash" {
		program = "bash"
	}
	if info, err := os.Stat(path); err != nil || info.Size() > longest {
		return shellquote.Join(program, path)
	}
	text, _ := fsutil.ReadText(path)
	end := "END"
	for strings.Contains(text, end) {
		end += "_"
	}
	return fmt.Sprintf("%s <<'%s'\n%s\n%[2]s", program, end, strings.TrimSpace(text))
}
