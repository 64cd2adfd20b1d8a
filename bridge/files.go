package bridge

import (
	"context"

	"hermes/backend/editor"
	"hermes/backend/filetree"
	"hermes/backend/fsutil"
	"hermes/backend/session"
)

// Files reads and saves for the files pane. Folders and searches use streams.
type Files struct{ service }

func (s service) rootsOf(chat string) (roots []string, err error) {
	err = s.with(chat, func(live *session.Session) error {
		roots = s.engine.Folders(live.State().Chat)
		return nil
	})
	return roots, err
}

// Roots returns a chat's folders, its own first.
func (f *Files) Roots(chat string) ([]string, error) { return f.rootsOf(chat) }

// Locate makes a whole path of one that may start with ~, or be relative to a chat's folder.
func (f *Files) Locate(chat, path string) (whole string, err error) {
	err = f.with(chat, func(live *session.Session) error {
		whole = fsutil.Abs(live.State().Chat.Dir, path)
		return nil
	})
	return whole, err
}

// Read reads a file.
func (f *Files) Read(path string) (editor.File, error) { return f.engine.Editor().Read(path) }

// Save writes a file, and returns its new version.
func (f *Files) Save(path string, draft editor.Draft) (string, error) {
	defer f.engine.Checkpoints.UserEdit(f.ctx, path)()
	return f.engine.Editor().Save(path, draft)
}

// FileWatch starts the stream "files", which takes each later interest and gives changes.
type FileWatch struct {
	Roots    []string          `json:"roots"`
	Interest filetree.Interest `json:"interest"`
}

// FileSearch starts the stream "find file", which takes each later query and gives what is found.
type FileSearch struct {
	Chat    string `json:"chat"`
	Folders bool   `json:"folders"`
	Query   string `json:"query"`
}

// FilesStreams names the types of its streams, so that the front end gets them too.
type FilesStreams struct {
	Watch  FileWatch       `json:"watch"`
	Change filetree.Change `json:"change"`
	Search FileSearch      `json:"search"`
	Found  filetree.Found  `json:"found"`
}

func (s service) filesStreams() map[string]stream {
	return map[string]stream{"files": streamOf(s.watchFiles), "find file": streamOf(s.findFile)}
}

func (s service) watchFiles(ctx context.Context, w FileWatch, p pipe[filetree.Interest, filetree.Change]) error {
	return s.engine.FileTree(w.Roots).Watch(ctx, w.Interest, p.in, p.send)
}

// findFile reads the tree once, and keeps the index for as long as the user is searching.
func (s service) findFile(ctx context.Context, search FileSearch, p pipe[string, filetree.Found]) error {
	roots, err := s.rootsOf(search.Chat)
	if err != nil {
		return err
	}
	index := s.engine.FileTree(roots).Index(ctx, search.Folders)
	for query := search.Query; ; {
		if len(p.in) == 0 { // or else it is out of date already
			p.send(index.Find(query))
		}
		select {
		case query = <-p.in:
		case <-ctx.Done():
			return nil
		}
	}
}
