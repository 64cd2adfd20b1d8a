package store

import (
	"io/fs"
	"slices"

	"gorm.io/gorm"
)

// CheckpointKind says who changed the files.
type CheckpointKind string

// The kinds of checkpoint.
const (
	ByTool   CheckpointKind = "tool"
	ByRewind CheckpointKind = "rewind"
	// ByRevert is the user discarding changes in the review pane.
	ByRevert CheckpointKind = "revert"
	// ByEditor is the user saving a file. It belongs to no conversation.
	ByEditor CheckpointKind = "editor"
)

// Checkpoint is one step that may have changed files.
type Checkpoint struct {
	ID             int64
	ConversationID string
	Kind           CheckpointKind
	// Call is the id of the tool call.
	Call string
	// Turn and Message are the ids of the latest prompt and the latest message at the time.
	Turn, Message int64
	// Dir is the folder that the conversation was in.
	Dir  string
	Time int64
	// Dropped holds the ids of the messages that a rewind took out.
	Dropped []int64 `gorm:"serializer:json"`
	Changes []Change
}

// Change is what a step did to one path, which is absolute.
type Change struct {
	ID, CheckpointID int64
	Path             string
	Old              Version `gorm:"serializer:json"`
	New              Version `gorm:"serializer:json"`
	// UndoneBy is the rewind that took the change back, or 0.
	UndoneBy int64
}

// Version is a state of a path. In the zero Version nothing is there.
type Version struct {
	Mode fs.FileMode `json:"mode,omitempty"`
	// Hash names the content of a file or the target of a link.
	Hash string `json:"hash,omitempty"`
	// Unkept says why there is no copy of the content.
	Unkept string `json:"unkept,omitempty"`
}

// batch keeps a statement within SQLite's limit on variables.
const batch = 1000

// AddCheckpoint stores c and sets its id. It marks the changes with the given ids as undone by c.
func (s *Store) AddCheckpoint(c *Checkpoint, undoes ...int64) error {
	return s.db.Session(&gorm.Session{CreateBatchSize: batch}).Transaction(func(tx *gorm.DB) error {
		if err := tx.Create(c).Error; err != nil {
			return err
		}
		return inBatches(undoes, func(ids []int64) *gorm.DB {
			return tx.Exec("UPDATE changes SET undone_by = ? WHERE id IN ?", c.ID, ids)
		})
	})
}

func inBatches[T any](all []T, run func([]T) *gorm.DB) error {
	for some := range slices.Chunk(all, batch) {
		if err := run(some).Error; err != nil {
			return err
		}
	}
	return nil
}

// Checkpoints returns a conversation's checkpoints with their changes, earliest first.
func (s *Store) Checkpoints(conversation string) (list []Checkpoint, err error) {
	var changes []Change
	err = s.db.Transaction(func(tx *gorm.DB) error {
		if err := tx.Where("conversation_id = ?", conversation).Order("id").Find(&list).Error; err != nil {
			return err
		}
		return tx.Where("checkpoint_id IN (SELECT id FROM checkpoints WHERE conversation_id = ?)", conversation).Order("id").Find(&changes).Error
	})
	of := map[int64][]Change{}
	for _, c := range changes {
		of[c.CheckpointID] = append(of[c.CheckpointID], c)
	}
	for i := range list {
		list[i].Changes = of[list[i].ID]
	}
	return list, err
}

// UserCheckpoints returns the rewinds and reverts that came while the given
// message, or a later one, was the conversation's latest.
func (s *Store) UserCheckpoints(conversation string, message int64) (list []Checkpoint, err error) {
	err = s.db.Preload("Changes").Where("conversation_id = ? AND kind != ? AND message >= ?", conversation, ByTool, message).Order("id").Find(&list).Error
	return list, err
}

// LastChange returns the id of the latest change in any conversation.
func (s *Store) LastChange() (id int64, err error) {
	err = s.db.Raw("SELECT coalesce(max(id), 0) FROM changes").Scan(&id).Error
	return id, err
}

// ChangesAfter returns the changes in any conversation that followed the one with the given id.
func (s *Store) ChangesAfter(id int64) (list []Change, err error) {
	err = s.db.Where("id > ?", id).Order("id").Find(&list).Error
	return list, err
}

// Retract makes it as if a rewind or revert had not touched any path but those in except.
func (s *Store) Retract(id int64, except []string) error {
	return s.db.Transaction(func(tx *gorm.DB) error {
		var changes []Change
		if err := tx.Where("checkpoint_id = ? OR undone_by = ?", id, id).Find(&changes).Error; err != nil {
			return err
		}
		var own, undone []int64
		for _, c := range changes {
			switch {
			case slices.Contains(except, c.Path):
			case c.CheckpointID == id:
				own = append(own, c.ID)
			default:
				undone = append(undone, c.ID)
			}
		}
		if err := inBatches(own, func(ids []int64) *gorm.DB { return tx.Delete(&Change{}, ids) }); err != nil {
			return err
		}
		return inBatches(undone, func(ids []int64) *gorm.DB { return tx.Exec("UPDATE changes SET undone_by = 0 WHERE id IN ?", ids) })
	})
}

// DeleteCheckpoint removes one checkpoint.
func (s *Store) DeleteCheckpoint(id int64) error { return s.db.Delete(&Checkpoint{}, id).Error }

// DeleteCheckpoints removes all of a conversation's checkpoints, and returns how many there were.
func (s *Store) DeleteCheckpoints(conversation string) (int64, error) {
	result := s.db.Exec("DELETE FROM checkpoints WHERE conversation_id = ?", conversation)
	return result.RowsAffected, result.Error
}

// ExpireCheckpoints removes the checkpoints from before a time. In each
// conversation it also removes those from before the latest so many turns that
// changed files, unless turns is 0.
func (s *Store) ExpireCheckpoints(before int64, turns int) error {
	if err := s.db.Exec("DELETE FROM checkpoints WHERE time < ?", before).Error; err != nil || turns <= 0 {
		return err
	}
	return s.db.Exec(`WITH ranked AS (
			SELECT conversation_id, max(id) AS last, row_number() OVER (PARTITION BY conversation_id ORDER BY max(id) DESC) AS n
			FROM checkpoints WHERE kind = ? AND id IN (SELECT checkpoint_id FROM changes) GROUP BY conversation_id, turn)
		DELETE FROM checkpoints WHERE id IN (
			SELECT c.id FROM checkpoints c JOIN ranked r USING (conversation_id) WHERE r.n = ? AND c.id <= r.last)`,
		ByTool, turns+1).Error
}
