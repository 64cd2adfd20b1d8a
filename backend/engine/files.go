package engine

import (
	"hermes/backend/approval"
	"hermes/backend/editor"
	"hermes/backend/filetree"
)

// FileTree returns the folders below roots, as the files pane shows them.
func (e *Engine) FileTree(roots []string) filetree.Tree {
	return filetree.Tree{Roots: roots, Protected: e.protectedFiles()}
}

// Editor returns the files pane's editor.
func (e *Engine) Editor() editor.Editor { return editor.Editor{Protected: e.protectedFiles()} }

// protectedFiles covers keys, and our databases: closing a plain descriptor of one would drop SQLite's locks.
func (e *Engine) protectedFiles() func(path string) bool {
	return approval.Policy{HermesRoot: e.Home.Root, UserHome: userHome()}.Secrets()
}
