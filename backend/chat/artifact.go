package chat

// ArtifactKind says what an Artifact is.
type ArtifactKind string

// The kinds of artifact.
const (
	ImageArtifact ArtifactKind = "image"
	FileArtifact  ArtifactKind = "file"
	LinkArtifact  ArtifactKind = "link"
)

// Artifact is something that a chat produced.
type Artifact struct {
	Kind ArtifactKind `json:"kind" ts_type:"'image' | 'file' | 'link'"`
	// Target is a path or a web address.
	Target string `json:"target"`
	Label  string `json:"label"`

	// These say where it last came up. Time is in Unix milliseconds.
	Chat    string `json:"chat"`
	Title   string `json:"title"`
	Message int64  `json:"message"`
	Time    int64  `json:"time"`
	// Missing is set for a file that is no longer there.
	Missing bool `json:"missing,omitempty"`
}
