package approval

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"hermes/backend/approval/script"
)

// review collects the findings on one Action.
type review struct {
	Policy
	dir      string
	places   func() *places
	findings findings
	// simple is set if the command is of the kind that an allowlist glob may match.
	simple bool
}

func examine(p Policy, a Action) *review {
	r := &review{Policy: p, dir: a.Dir, places: sync.OnceValue(p.findPlaces)}
	for _, path := range a.Reads {
		r.fileTool(path, read)
	}
	for _, path := range a.Writes {
		r.fileTool(path, write|remove)
	}
	for _, path := range a.Exposes {
		r.findings = append(r.findings, finding{level: unclear, label: "upload of a file from outside the project", path: path})
	}
	if a.Unchecked != "" {
		r.add(guarded, a.Unchecked, "")
	}
	ctx := script.Context{Dir: a.Dir, Changed: a.Exports, Vars: map[string]string{}}
	for name, dir := range map[string]string{"HOME": p.UserHome, "HERMES_HOME": p.HermesRoot} {
		if dir != "" {
			ctx.Vars[name] = filepath.ToSlash(dir)
		}
	}
	switch {
	case a.Command == "":
	case a.Opaque:
		r.add(unclear, "command for a shell that Hermes cannot read", a.Command)
		r.mentions(a.Command, a.Dir, a.Command)
		r.script(a.Command, script.Guess(a.Command, ctx))
	case a.Receiver != nil:
		r.typed(a.Command, a.Receiver, ctx)
	default:
		r.script(a.Command, script.Parse(a.Command, ctx))
		r.emptyVariables(a.Command, ctx)
	}
	return r
}

func (r *review) add(l level, label, source string) {
	r.findings = append(r.findings, finding{level: l, label: label, source: source})
}

// danger records that a call trips an ordinary rule.
func (r *review) danger(c *script.Call, label string) { r.add(dangerous, label, c.Source) }

// block records that a call is on the hard blocklist, which protects this
// machine. Rebooting a server of one's own is merely dangerous.
func (r *review) block(c *script.Call, label string) {
	if c.Remote {
		r.danger(c, label)
	} else {
		r.add(blocked, label, c.Source)
	}
}

func (r *review) script(command string, s *script.Script) {
	r.simple = s.Simple
	if s.TooLarge {
		r.add(blocked, "the command is too large or intricate to check, so it has to be split up", "")
		return
	}
	if s.ForkBomb != "" {
		r.add(blocked, "fork bomb", s.ForkBomb)
	}
	for _, text := range s.Unparsed {
		r.add(unclear, "command that cannot be parsed", text)
		r.mentions(text, r.dir, text)
	}
	r.userRules(command, s.Calls)
	for _, c := range s.Calls {
		if c.Dynamic {
			r.add(unclear, "program chosen at run time", c.Source)
		}
		r.program(c)
		r.code(c)
		if !c.Remote {
			r.files(c)
		}
	}
}

// typed reviews text that is sent to a running process, as whatever the
// programs that may be reading it would take it for.
func (r *review) typed(text string, to *Receiver, ctx script.Context) {
	readers := waitingForInput(script.Parse(to.Command, ctx))
	if i := slices.IndexFunc(readers, func(c *script.Call) bool { return c.Dynamic || c.Code != nil && c.Code.Shell }); i >= 0 {
		ctx.Dir, ctx.Remote = readers[i].Dir, readers[i].Remote
		readers = append(readers, waitingForInput(script.Parse(to.Earlier, ctx))...)
		ctx.Earlier = to.Earlier
		line := strings.Trim(text, "\x03\x04\x1a") // Ctrl-C, Ctrl-D and Ctrl-Z run nothing
		if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\n' }) {
			r.add(unclear, "keys that edit or recall a command line", text)
		}
		r.script(line, script.Parse(line, ctx))
		r.simple = false
	}
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		return
	}
	for _, c := range readers {
		switch {
		case script.Among(c.Name, sqlClients):
			r.sql(text, text)
		case c.Code != nil && !c.Code.Shell:
			r.add(dangerous, "code typed into an interpreter", text)
			r.mentions(text, c.Dir, text)
		}
	}
}

// waitingForInput returns the calls that would run what the script is sent.
func waitingForInput(s *script.Script) []*script.Call {
	return slices.DeleteFunc(s.Calls, func(c *script.Call) bool {
		interactive := c.Code != nil && (c.Code.From == script.Stdin || slices.Contains(c.Args, "-i"))
		// A pipe may pass the input on, as in `cat | sh`.
		open := !c.Stdin.Given || !c.Stdin.Heredoc && !script.Known(c.Stdin.Text)
		return !open || !interactive && !c.Dynamic && !script.Among(c.Name, sqlClients)
	})
}
