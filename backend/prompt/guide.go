package prompt

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"hermes/backend/chat"
	"hermes/backend/fsutil"
)

// Guide hands out the context files of subfolders as the agent reaches them.
// They travel in tool results, which keeps the system prompt unchanged.
type Guide struct {
	project Project

	mu      sync.Mutex
	history []chat.Message
	visited map[string]bool
}

// NewGuide returns a Guide for a conversation that started in dir.
func NewGuide(dir string) *Guide { return &Guide{project: FindProject(dir)} }

// Reset tells the Guide what the model can see: the context files of dir, and
// whichever were handed out in history.
func (g *Guide) Reset(dir string, history []chat.Message) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.history, g.visited = history, map[string]bool{}
	for _, folder := range g.project.Folders(dir) {
		g.visited[folder] = true
	}
}

// Reach returns the context files on the way to paths that the model has not seen.
func (g *Guide) Reach(paths ...string) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	var b strings.Builder
	for _, path := range paths {
		if !fsutil.IsDir(path) {
			path = filepath.Dir(path)
		}
		for _, folder := range g.project.Folders(path) {
			// A dependency's rules are for its own contributors.
			if name := filepath.Base(folder); folder != g.project.Root && (name == "node_modules" || name == "vendor") {
				break
			}
			if !g.visited[folder] {
				g.visited[folder] = true
				g.write(&b, folder)
			}
		}
	}
	return b.String()
}

func (g *Guide) write(b *strings.Builder, folder string) {
	for _, file := range g.project.Files(folder) {
		heading := fmt.Sprintf("\n\n[Rules for work in this folder, from %s]\n", file.Path)
		if !slices.ContainsFunc(g.history, func(m chat.Message) bool { return strings.Contains(m.Text, heading) }) {
			b.WriteString(heading + file.Text)
		}
	}
}
