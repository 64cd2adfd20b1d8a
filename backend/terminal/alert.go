package terminal

import (
	"bytes"
	"fmt"
	"time"
)

// Every alert can cost a model call, so a chatty process gets few of them.
const (
	alertInterval = 15 * time.Second
	maxAlerts     = 5 // for each pattern
	maxExcerpt    = 2000
)

// Alerts says what Options.Notify is told about a background process.
type Alerts struct {
	OnExit bool
	// Patterns are plain texts to look for in the output.
	Patterns []string
}

// Notifies reports whether alerts reach anyone.
func (s *Shell) Notifies() bool { return s.opts.Notify != nil }

func (p *Process) announceExit(notify func(string)) {
	<-p.job.done
	p.mu.Lock()
	seen := p.waiters > 0
	p.mu.Unlock()
	if !seen && p.Status() == Exited {
		notify(fmt.Sprintf("%s exited with code %d. Its output ends:\n%s", p.title(), p.ExitCode(), p.Output().Tail(maxExcerpt)))
	}
}

func (p *Process) title() string {
	return fmt.Sprintf("Background process %s (%s)", p.ID, firstPart([]byte(p.Command), 200))
}

// watcher looks for patterns in the output of one process.
type watcher struct {
	title    string
	notify   func(string)
	patterns []watched
	line     []byte // the unfinished last line
}

type watched struct {
	text   []byte
	alerts int
	last   time.Time
}

func newWatcher(p *Process, patterns []string, notify func(string)) *watcher {
	w := &watcher{title: p.title(), notify: notify}
	for _, pattern := range patterns {
		if pattern != "" {
			w.patterns = append(w.patterns, watched{text: []byte(pattern)})
		}
	}
	return w
}

// scan does not wait for the end of a line, since a prompt has none.
func (w *watcher) scan(fresh []byte) {
	old := len(w.line)
	w.line = append(w.line, fresh...)
	text := w.line
	for i := range w.patterns {
		p := &w.patterns[i]
		if p.alerts == maxAlerts || time.Since(p.last) < alertInterval {
			continue
		}
		from := max(0, old-len(p.text)+1)
		at := bytes.Index(text[from:], p.text)
		if at < 0 {
			continue
		}
		p.alerts, p.last = p.alerts+1, time.Now()
		start := bytes.LastIndexByte(text[:from+at], '\n') + 1
		line, _, _ := bytes.Cut(text[start:], []byte{'\n'})
		w.notify(fmt.Sprintf("%s printed %q:\n%s", w.title, p.text, bytes.TrimSpace(firstPart(line, maxExcerpt))))
	}
	w.line = append(w.line[:0], lastPart(text[bytes.LastIndexByte(text, '\n')+1:], maxExcerpt)...)
}
