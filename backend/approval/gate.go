package approval

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"hermes/backend/chat"
)

// Verdict is the opinion of the judge in smart mode.
type Verdict int

// Only Safe saves a question. Unsafe is shown to the person who is asked.
const (
	Unsure Verdict = iota
	Safe
	Unsafe
)

// Gate decides on the tool calls of one conversation. It is safe for concurrent use.
type Gate struct {
	// Policy is read at each check.
	Policy func() Policy
	// Judge gives a model's opinion in smart mode. It may be nil.
	Judge func(context.Context, chat.Approval) (Verdict, error)
	// Ask asks a person, and may fail with chat.ErrNobody or chat.ErrTimedOut.
	// Nil means that there is nobody.
	Ask func(context.Context, chat.Approval) (chat.Choice, error)
	// Remember adds labels to the allowlist. It may be nil.
	Remember func(labels []string) error

	mu      sync.Mutex
	allowed []string // labels allowed for this chat
}

const noDetour = " Do not try to get the same effect another way; tell the user instead."

// refusal is a sentence for the model.
type refusal string

func (r refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error {
	return refusal(fmt.Sprintf(format, args...) + noDetour)
}

// Check returns nil if the action may go ahead, and otherwise tells the model why not.
func (g *Gate) Check(ctx context.Context, a Action) error {
	if a.Command == "" && a.Unchecked == "" && len(a.Reads)+len(a.Writes)+len(a.Exposes) == 0 {
		return nil
	}
	p := g.Policy()
	r := examine(p, a)
	if a.Elsewhere != nil { // the rules for here hold too, since it may be this machine or share its folders
		r.findings = append(r.findings, examine(p.At(a.Elsewhere.Home), a).findings...)
	}
	if labels := r.findings.at(blocked).labels(); len(labels) > 0 {
		return refuse("Blocked: %s. No setting or approval can allow this.", strings.Join(labels, "; "))
	}
	if globs := r.findings.at(denied).labels(); len(globs) > 0 {
		return refuse("Denied by the user's rule %q in approvals.deny.", globs[0])
	}
	open := g.unsettled(p, r.findings, r.simple && p.allowsCommand(a.Command))
	if len(open) == 0 {
		return nil
	}

	question := open.question(a)
	if p.Mode == "smart" && g.Judge != nil && !question.OnceOnly {
		switch verdict, err := g.Judge(ctx, question); {
		case err != nil:
			slog.Warn("the approval judge failed, so asking instead", "error", err)
		case verdict == Safe:
			return nil
		case verdict == Unsafe:
			question.Reasons = append(question.Reasons, "the reviewing model judged it unsafe")
			question.OnceOnly = true
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return g.ask(ctx, p, question)
}

// unsettled returns the findings that no setting or earlier answer covers.
func (g *Gate) unsettled(p Policy, all findings, listed bool) findings {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.DeleteFunc(all, func(f finding) bool {
		if f.level == guarded {
			return false
		}
		return p.permissive() || listed ||
			f.level == dangerous && (p.allowsLabel(f.label) || slices.Contains(g.allowed, f.label))
	})
}

func (g *Gate) ask(ctx context.Context, p Policy, question chat.Approval) error {
	choice, err := chat.Deny, chat.ErrNobody
	if g.Ask != nil {
		choice, err = g.Ask(ctx, question)
	}
	reasons := strings.Join(question.Reasons, "; ")
	switch {
	case errors.Is(err, chat.ErrNobody):
		if p.Unattended && !question.OnceOnly {
			return nil
		}
		return refuse("Not run: it needs approval (%s), and there is nobody to ask.", reasons)
	case errors.Is(err, chat.ErrTimedOut):
		return refuse("Not run: it needs approval (%s), and the question timed out. The user neither agreed nor refused.", reasons)
	case err != nil:
		return fmt.Errorf("not run, because asking for approval failed: %w", err)
	case choice != chat.Once && choice != chat.ForChat && choice != chat.Always:
		return refuse("Refused by the user (%s).", reasons)
	case choice != chat.Once && !question.OnceOnly:
		g.allow(question.Reasons, choice == chat.Always)
	}
	return nil
}

func (g *Gate) allow(labels []string, always bool) {
	g.mu.Lock()
	g.allowed = append(g.allowed, labels...)
	g.mu.Unlock()
	if always && g.Remember != nil {
		if err := g.Remember(labels); err != nil {
			slog.Warn("cannot save the approval, so it holds for this chat only", "error", err)
		}
	}
}
