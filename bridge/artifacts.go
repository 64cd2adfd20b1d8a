package bridge

import (
	"hermes/backend/chat"
	"hermes/backend/preview"
)

// Artifacts serves the page of what chats produced.
type Artifacts struct{ service }

// List returns up to limit artifacts, latest first. An empty kind or query lets all through.
func (a *Artifacts) List(kind, query string, limit int) ([]chat.Artifact, error) {
	return a.engine.Artifacts(a.ctx, chat.ArtifactKind(kind), query, limit)
}

// Picture reads an image for its card.
func (a *Artifacts) Picture(path string) (preview.Document, error) { return preview.ReadDocument(path) }
