// Package wake hears "Hey Hermes", with no network and no cgo. All sound is
// 16 kHz mono. docs/wake-word.md tells how it works and how it was trained.
package wake

import (
	"errors"
	"fmt"
	"io/fs"

	"hermes/backend/voice/wake/internal/head"
	"hermes/backend/voice/wake/internal/speech"
)

// ErrNoModel is the error of a program that was built without the speech network.
var ErrNoModel = errors.New("this build of Hermes lacks the wake word's model: use the desktop app from `make build`")

// A Head decides whether what the speech network heard was the phrase. Store a
// taught one with MarshalBinary.
type Head = head.Head

// ParseHead reads what MarshalBinary wrote.
func ParseHead(data []byte) (*Head, error) { return head.Parse(data) }

// Model is the speech network and the stock head. It is safe for concurrent use.
type Model struct {
	files   fs.FS
	network *speech.Network
	stock   *Head
}

// Load parses the files of package assets. A program that leaves them out passes nil.
func Load(files fs.FS) (*Model, error) {
	if files == nil {
		return nil, ErrNoModel
	}
	data, err := fs.ReadFile(files, speech.File)
	if err != nil {
		return nil, ErrNoModel
	}
	m := &Model{files: files}
	if m.network, err = speech.Parse(data); err != nil {
		return nil, err
	}
	if data, err = fs.ReadFile(files, head.File); err != nil {
		return nil, fmt.Errorf("the stock wake word: %w", err)
	}
	if m.stock, err = head.Parse(data); err != nil {
		return nil, fmt.Errorf("the stock wake word: %w", err)
	}
	return m, nil
}

// Head returns the stock head, which is for any voice.
func (m *Model) Head() *Head { return m.stock }
