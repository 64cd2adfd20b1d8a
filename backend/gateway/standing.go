package gateway

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"hermes/backend/post"
)

const withdrawn = "This no longer waits for an answer."

// standingNote is the key of the note that lets the next run withdraw the questions that this one leaves.
const standingNote = "questions"

func (qs *questions) record() error {
	if len(qs.standing) == 0 {
		return qs.Store.SetNote(standingNote, "")
	}
	data, _ := json.Marshal(slices.Collect(maps.Values(qs.standing))) // they hold only text
	return qs.Store.SetNote(standingNote, string(data))
}

// withdrawLeft takes the buttons from the questions of a run that was killed.
func (qs *questions) withdrawLeft() error {
	note, err := qs.Store.Note(standingNote)
	if note == "" {
		return err
	}
	var letters []post.Letter
	return errors.Join(json.Unmarshal([]byte(note), &letters), qs.record(), qs.post(letters...))
}
