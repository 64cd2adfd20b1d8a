package engine

import (
	"context"

	"hermes/backend/artifact"
	"hermes/backend/chat"
)

// Artifacts returns up to limit of the things that chats produced, latest first. An empty kind or query lets all through.
func (e *Engine) Artifacts(ctx context.Context, kind chat.ArtifactKind, query string, limit int) ([]chat.Artifact, error) {
	if err := e.Store.IndexArtifacts(ctx, e.artifacts().In); err != nil {
		return nil, err
	}
	list, err := e.Store.Artifacts(kind, query, limit)
	artifact.MarkMissing(list)
	return list, err
}
