package cron

import (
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
	// kept is the number of reports that stay for each job.
	kept        = 50
	monitorFile = "monitor_last_output.txt"
	replyMark   = "\n## Response\n"
)

func (s *Scheduler) outputPath(id, name string) string {
	return s.home().Path("cron", "output", id, name)
}

func (s *Scheduler) writeOutput(id, name, text string) error {
	path := s.outputPath(id, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return fsutil.WriteAtomic(path, []byte(text), 0o600)
}

// reports returns the paths of a job's reports, latest first. Their names would not say so once the clock has gone back.
func (s *Scheduler) reports(id string) (paths []string) {
	entries, _ := os.ReadDir(s.outputPath(id, ""))
	written := map[string]time.Time{}
	for _, e := range slices.Backward(entries) {
		if info, err := e.Info(); err == nil && filepath.Ext(e.Name()) == ".md" {
			path := s.outputPath(id, e.Name())
			paths, written[path] = append(paths, path), info.ModTime()
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return written[b].Compare(written[a]) })
	return paths
}

func (s *Scheduler) saveReport(r chat.Run) error {
	now, body := s.Now(), replyMark+"\n"+r.Output
	if r.Error != "" {
		body = "\n## Error\n\n" + r.Error
	}
	name := fmt.Sprintf("%s_%d.md", now.Format("2006-01-02_15-04-05"), r.ID)
	err := s.writeOutput(r.Job, name, fmt.Sprintf("# %s\n\n%s\n%s\n", r.Name, now.Format(Moment), body))
	all := s.reports(r.Job)
	for _, path := range all[min(kept, len(all)):] {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

// lastReport returns the latest thing that a job had to say, here or in Python Hermes.
func (s *Scheduler) lastReport(id string) string {
	for _, path := range s.reports(id) {
		text, _ := fsutil.ReadText(path)
		if _, reply, ok := strings.Cut(fsutil.LF(text), replyMark); ok && !silent(reply) {
			return reply
		}
	}
	return ""
}
