package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/terminal"
	"hermes/backend/tool"
	"hermes/backend/tools/delegate"
)

// withWorker makes a command of something that the conversation's worker does between turns.
func withWorker(run func(w *worker, args string) (command.Result, error)) func(context.Context, command.Call) (command.Result, error) {
	return func(_ context.Context, c command.Call) (command.Result, error) {
		hired, err := c.Session.Worker()
		if err != nil {
			return command.Result{}, err
		}
		w, ok := hired.(*worker)
		if !ok {
			return command.Result{}, errors.New("the demo has no model to do that with")
		}
		return run(w, c.Args)
	}
}

func (e *Engine) agentCommands() []command.Command {
	return []command.Command{{
		Name: "background", Aliases: []string{"bg"}, Args: "<task>", Summary: "Do a task in a chat of its own, and show the result here",
		Run: withWorker((*worker).background),
	}, {
		Name: "review", Args: "[what to look for]", Summary: "Have a subagent check the latest work with fresh eyes",
		Run: withWorker((*worker).secondOpinion),
	}, {
		Name: "agents", Aliases: []string{"tasks"}, Args: "[stop ID|steer ID NOTE]", Summary: "List what works for this chat, or stop or steer an agent",
		Run: e.manageAgents,
	}}
}

func (w *worker) background(task string) (command.Result, error) {
	b, err := w.hire(w.ctx, chat.FromBackground, config.Target{}, delegate.Task{Goal: task})
	if err != nil {
		return command.Result{}, err
	}
	w.tasks.Go(func() {
		b.run(func(results []delegate.Result) {
			if !w.closing() {
				w.session.Tell(w.secrets.Mask(agentNews(results[0], true)))
			}
		})
	})
	return command.Result{}, nil
}

const reviewerBrief = `You did not do this work, so do not trust what is said of it. Find the code, document or pull request that the exchange below is about, read it, and run it where you can. Change nothing. Report the faults that you confirmed, the gravest first, each with its place and evidence; then say what you could not check.`

func (w *worker) secondOpinion(wish string) (command.Result, error) {
	const recent = 10
	said := slices.DeleteFunc(slices.Clone(w.session.State().Messages), func(m chat.Message) bool { return m.Role == chat.Tool || m.Text == "" })
	if len(said) == 0 {
		return command.Result{}, errors.New("there is nothing to review yet")
	}
	brief := []string{reviewerBrief}
	for _, m := range said[max(0, len(said)-recent):] {
		brief = append(brief, fmt.Sprintf("%s: %q", m.Role, tool.Clip(m.Text, 8000)))
	}
	task := delegate.Task{Goal: strings.TrimSpace("Review the latest work. " + wish), Context: strings.Join(brief, "\n\n")}
	b, err := w.hire(w.ctx, chat.FromSubagent, w.Settings.LastGood().Auxiliary["review"], task)
	if err == nil {
		w.tasks.Go(func() { b.run(w.notify) })
	}
	return command.Result{}, err
}

func (e *Engine) manageAgents(ctx context.Context, c command.Call) (command.Result, error) {
	verb, rest := cutWord(c.Args)
	id, note := cutWord(rest)
	switch verb = strings.ToLower(verb); {
	case verb == "":
		return e.listAgents(c.Session.State()), nil
	case verb == "stop" && id != "" && note == "":
		return withWorker(func(w *worker, _ string) (command.Result, error) {
			return command.Result{Text: "Stopped."}, w.crew.Stop("", id)
		})(ctx, c)
	case verb == "steer" && note != "":
		return withWorker(func(w *worker, _ string) (command.Result, error) {
			return command.Result{Text: "It gets the note after its current step."}, w.crew.Steer("", id, note)
		})(ctx, c)
	}
	return command.Result{}, errors.New("usage: /agents [stop ID|steer ID NOTE]")
}

// cutWord returns the first word of text, and the rest as it was written.
func cutWord(text string) (word, rest string) {
	words := strings.Fields(text)
	if len(words) == 0 {
		return "", ""
	}
	return words[0], strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), words[0]))
}

func (e *Engine) listAgents(state chat.State) (r command.Result) {
	for _, a := range state.Activity.Agents {
		age := time.Since(time.UnixMilli(a.Started)).Round(time.Second)
		value := fmt.Sprintf("%s (%s, %v): %s", a.Goal, english.Plural(a.Steps, "step", ""), age, cmp.Or(a.Doing, "thinking"))
		r.Rows = append(r.Rows, command.Row{Label: a.ShortID(), Value: value})
	}
	for _, p := range e.Processes(state.Chat.ID) {
		if p.Status() == terminal.Running {
			r.Rows = append(r.Rows, command.Row{Label: p.ID, Value: e.Mask(p.Command)})
		}
	}
	if len(r.Rows) == 0 {
		r.Text = "No agent or background process is at work for this chat."
	}
	return r
}
