package skill

import (
	"context"
	"errors"
	"strings"

	"hermes/backend/diff"
	"hermes/backend/edit"
	"hermes/backend/fsutil"
)

// Create makes a skill from a SKILL.md that names it.
func (l Library) Create(ctx context.Context, text string) error {
	s := describe(text, "")
	if s.front.Name == "" && s.Description != "" {
		return errors.New("its front matter needs a name")
	} else if s.Problem != "" {
		return errors.New(s.Problem)
	}
	_, err := l.Change(ctx, Operation{Action: "create", Name: s.Name, Text: text})
	return err
}

// Remove moves a skill to the archive.
func (l Library) Remove(ctx context.Context, name string) error {
	_, err := l.Change(ctx, Operation{Action: "delete", Name: name})
	return err
}

// Save stores a file as the user has edited it, starting from the text was. What others changed meanwhile stays.
func (l Library) Save(ctx context.Context, name, file, was, text string) error {
	s, err := l.Find(name)
	if err != nil {
		return err
	}
	raw, err := s.raw(file)
	if err != nil {
		return err
	}
	now, err := fsutil.Decode(raw)
	if err != nil {
		return err
	}
	lf := func(text string) []byte { return []byte(strings.ReplaceAll(text, "\r\n", "\n")) }
	merged, ok := diff.Merge(lf(was), lf(now), lf(text))
	if !ok {
		return errors.New("the same lines have been changed since you opened the file; copy your text and open it again")
	}
	data, err := fsutil.Encode(strings.ReplaceAll(string(merged), "\n", edit.Ending(now)), raw)
	if err == nil {
		_, err = l.Change(ctx, Operation{Action: "write_file", Name: name, File: file, Text: string(data)})
	}
	return err
}
