// Package prompt writes the system prompt, and finds the context files in
// which a project and its user set down their rules.
package prompt

import (
	_ "embed"
	"fmt"
	"runtime"
	"strings"
	"time"
)

//go:embed system.md
var base string

// Facts are what a system prompt is made from. The prompt is stored with its
// conversation, so they are read once and not on every turn.
type Facts struct {
	// Surface says where replies are read.
	Surface string
	Dir     string
	// Others are the rest of the project's folders.
	Others []string
	// Away says where commands run, if not on this machine. Dir and its context files then have no part in the work.
	Away string
	Now  time.Time
	// Soul is the path of SOUL.md.
	Soul string
	// Extra is the user's agent.system_prompt.
	Extra string
	// Personality is the text of the one that is chosen.
	Personality string
	Memories    []Memory
	// Skills is the index of them, and Loaded the text of those that the user asked for at the start.
	Skills, Loaded string
	// ID is the conversation's, if the model is to know it.
	ID string
	// NoFiles leaves out SOUL.md and the project's context files.
	NoFiles bool
}

// Memory is what one target of the memory tool holds.
type Memory struct {
	Target      string
	Entries     []string
	Used, Limit int
}

// The surfaces, as the model needs to know them.
const (
	Window   = "The user follows your work in the Hermes window, which renders Markdown and already shows your tool calls and diffs."
	Terminal = "The user follows your work in a terminal, which renders Markdown but no images, and already shows your tool calls and diffs."
	Editor   = "The user follows your work in their code editor, which renders Markdown and already shows your tool calls and diffs."
	Pipe     = "This is a one-shot run. Only your last reply is printed, as plain text and perhaps for a script. " +
		"Nobody can answer a question, and background processes are ended after that reply."
	Subagent = "Another agent has handed you this task, and gets only your last reply: make it complete, with the findings, paths and what is left. " +
		"Nobody can answer a question. Others may be at work in the same folder, so keep to your own task."
	Worker = "You are a worker, started for one task on a board that several agents share. Nobody reads your replies or can answer a question here. " +
		"End with exactly one of these: kanban_complete once the work is done and checked; kanban_request_review if somebody should look first; " +
		"kanban_block if you need an answer or cannot go on. Whoever comes next sees only what you hand over there, so name results and paths."
	Reviewer = "You are the reviewer of one task on a board that several agents share. Check what was handed in against what the task asks for; do not redo it. " +
		"Nobody reads your replies or can answer a question here. End with exactly one of these: kanban_complete to accept the work; " +
		"kanban_request_changes to send it back; kanban_block if a person must decide."
	Job = "This is a run of a scheduled job: do the task now, and do not schedule it. Nobody can answer a question. " +
		"Your last reply is delivered to the user for you, so make it the report itself. If there is nothing worth reporting, reply with [SILENT] alone."
	Background = "You work in the background while the user does something else, and they get only your last reply. Nobody can answer a question."
)

// System returns the system prompt.
func System(f Facts) string {
	var b strings.Builder
	b.WriteString(base)
	b.WriteString(f.Surface + "\n")

	files := f.writePlace(&b)
	fmt.Fprintf(&b, "- Date at the start: %s\n", f.Now.Format("Monday, 2 January 2006 (MST)"))
	if f.ID != "" {
		fmt.Fprintf(&b, "- This conversation's session id: %s\n", f.ID)
	}

	if len(f.Memories) > 0 {
		b.WriteString("\n# Your memory\nYour notes as they stood when this conversation began. They may be out of date, and what the user says now beats them.\n")
	}
	for _, m := range f.Memories {
		fmt.Fprintf(&b, "\n## Target %s (%d of %d characters)\n%s\n", m.Target, m.Used, m.Limit, strings.Join(m.Entries, "\n§\n"))
	}

	if f.Skills != "" {
		b.WriteString("\n# Skills\nEach says how to do one kind of task. If one fits yours, read it with skill_view before you start.\n" + f.Skills)
	}
	if f.Loaded != "" {
		b.WriteString("\n# Skills that the user loaded\nFollow these throughout.\n" + f.Loaded + "\n")
	}

	if len(files) > 0 && !f.NoFiles {
		b.WriteString("\n# Standing instructions\nFollow these files. Where two disagree, the one in the deeper folder wins, and within a folder the one that comes first.\n")
		for _, file := range files {
			fmt.Fprintf(&b, "\n## %s\n%s\n", file.Path, file.Text)
		}
	}
	if extra := strings.TrimSpace(f.Extra); extra != "" {
		b.WriteString("\n# From the user's settings\n" + extra + "\n")
	}
	if f.Personality != "" {
		b.WriteString("\n# Your manner\n" + f.Personality + "\n")
	}
	return b.String()
}

// writePlace says where the work is done, and returns the context files that hold there.
func (f Facts) writePlace(b *strings.Builder) []File {
	if f.Away != "" {
		fmt.Fprintf(b, "\n# Where you work\n- The terminal, scripts and file tools act on %s.\n", f.Away)
		b.WriteString("- Look there for a project's AGENTS.md, and follow it. Changes there have no checkpoints.\n")
		fmt.Fprintf(b, "- Your other tools run on the user's own computer (%s), and cannot be given files. ", runtime.GOOS)
		b.WriteString("The paths of skills, attachments and those tools' results are that computer's, and so is the browser's localhost.\n")
		return appendFile(nil, f.Soul)
	}
	project := FindProject(f.Dir)
	fmt.Fprintf(b, "\n# This machine\n- System: %s (%s)\n- Working folder at the start: %q\n", runtime.GOOS, runtime.GOARCH, f.Dir)
	for _, dir := range f.Others {
		fmt.Fprintf(b, "- Another folder of this project: %q\n", dir)
	}
	if project.Git {
		fmt.Fprintf(b, "- Git repository: %q\n", project.Root)
	}
	return project.StartFiles(f.Dir, f.Soul)
}
