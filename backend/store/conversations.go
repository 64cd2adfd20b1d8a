package store

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"hermes/backend/chat"
)

type conversation struct {
	ID, Title, Source, Dir     string
	Project                    string
	Pinned                     bool
	Created, Updated           int64
	Provider, Model, Effort    string
	ContextUsed, ContextWindow int
	Parent, Cap                string
	Goal                       *chat.Goal `gorm:"serializer:json"`
	Revision                   int64      `gorm:"->"`
	Preview                    string     `gorm:"->"`
}

func recordOf(c chat.Conversation) conversation {
	return conversation{
		ID: c.ID, Title: c.Title, Source: c.Source, Dir: c.Dir, Pinned: c.Pinned, Created: c.Created, Updated: c.Updated,
		Project: c.Project, Provider: c.Provider, Model: c.Model, Effort: c.Effort,
		ContextUsed: c.ContextUsed, ContextWindow: c.ContextWindow, Parent: c.Parent, Cap: c.Cap, Goal: c.Goal,
	}
}

func (c conversation) chat() chat.Conversation {
	return chat.Conversation{
		ID: c.ID, Title: c.Title, Source: c.Source, Dir: c.Dir, Pinned: c.Pinned, Created: c.Created, Updated: c.Updated,
		Project: c.Project, Provider: c.Provider, Model: c.Model, Effort: c.Effort,
		ContextUsed: c.ContextUsed, ContextWindow: c.ContextWindow, Parent: c.Parent, Cap: c.Cap, Goal: c.Goal,
	}
}

// Create stores a new conversation.
func (s *Store) Create(c chat.Conversation) error {
	record := recordOf(c)
	return s.db.Create(&record).Error
}

// Get returns a conversation with its usage, and the revision of its messages.
func (s *Store) Get(id string) (c chat.Conversation, revision int64, err error) {
	record, err := take(s.db.Where("id = ?", id))
	if err != nil {
		return c, 0, err
	}
	c = record.chat()
	tally, err := s.SpentOn(id)
	c.Usage = tally.Usage
	return c, record.Revision, err
}

// Brief returns a conversation without its usage, which takes a sum over all its requests.
func (s *Store) Brief(id string) (chat.Conversation, error) {
	record, err := take(s.db.Where("id = ?", id))
	return record.chat(), err
}

func take(query *gorm.DB) (record conversation, err error) {
	if err = query.Take(&record).Error; errors.Is(err, gorm.ErrRecordNotFound) {
		err = ErrNotFound
	}
	return record, err
}

// Update changes a conversation in one transaction, so that a rename in one
// process and a turn in another both hold. The result has no usage.
func (s *Store) Update(id string, change func(*chat.Conversation)) (c chat.Conversation, err error) {
	err = s.db.Transaction(func(tx *gorm.DB) error {
		record, err := take(tx.Where("id = ?", id))
		if err != nil {
			return err
		}
		c = record.chat()
		change(&c)
		record = recordOf(c)
		return tx.Save(&record).Error
	})
	return c, err
}

// Delete removes a conversation with its messages, its subagents and the draft that the window kept for it.
func (s *Store) Delete(id string) error {
	err := s.db.Where("id = ? OR parent = ? AND source = 'subagent'", id, id).Delete(&conversation{}).Error
	return errors.Join(err, s.Prefer("draft "+id, ""))
}

// Unlisted is the source of other programs' conversations, which people see only when they ask for them.
const Unlisted = "tool"

// listed leaves out subagents and the runs of jobs and tasks too, which are reached from their chat, job or task.
const listed = "source NOT IN ('" + Unlisted + "', '" + chat.FromSubagent + "', '" + chat.FromCron + "', '" + chat.FromKanban + "')"

// List returns up to limit conversations without their usage: the pinned
// ones, then the rest, latest first.
func (s *Store) List(limit int) ([]chat.Entry, error) {
	return entries(s.db.Where(listed).Order("pinned DESC, updated DESC").Limit(limit))
}

// Listing says which conversations are wanted. Each field that is zero lets all through.
type Listing struct {
	Source string
	// Listed leaves out the Unlisted source, subagents and runs, unless they are what is wanted.
	Listed bool
	// Within leaves those that work in this folder or below it.
	Within string
	// IdleSince leaves those that have not changed since, and are not pinned.
	IdleSince time.Time
	// After and Before leave those that were going on at some time between them.
	After, Before time.Time
	Limit         int
}

// Recent returns conversations without their usage, latest first.
func (s *Store) Recent(l Listing) ([]chat.Entry, error) {
	query := s.db.Where("lower(?) IN ('', source)", l.Source).Order("updated DESC").Limit(cmp.Or(l.Limit, -1))
	if l.Listed && l.Source == "" {
		query = query.Where(listed)
	}
	if l.Within != "" {
		slash := string(filepath.Separator)
		query = query.Where("instr(dir || ?, ?) = 1", slash, strings.TrimSuffix(l.Within, slash)+slash)
	}
	if !l.After.IsZero() {
		query = query.Where("updated >= ?", l.After.UnixMilli())
	}
	if !l.Before.IsZero() {
		query = query.Where("created < ?", l.Before.UnixMilli())
	}
	if !l.IdleSince.IsZero() {
		query = query.Where("updated < ? AND NOT pinned", l.IdleSince.UnixMilli())
	}
	return entries(query)
}

func entries(query *gorm.DB) ([]chat.Entry, error) {
	var records []conversation
	err := query.Select(`*, (SELECT substr(text, 1, 120) FROM messages
		WHERE conversation_id = conversations.id AND NOT undone ORDER BY id LIMIT 1) AS preview`).Find(&records).Error
	list := make([]chat.Entry, len(records))
	for i, record := range records {
		list[i] = chat.Entry{Chat: record.chat(), Preview: record.Preview, Status: chat.Idle}
	}
	return list, err
}

// Find returns the id of the conversation with the given id, else the latest
// with that title, else the only one whose id starts that way.
func (s *Store) Find(ref string) (string, error) {
	if ref == "" { // as from a variable that was not set; it would fit every untitled one
		return "", fmt.Errorf("%w: the id or title is empty", ErrNotFound)
	}
	for _, where := range []string{"id = ?", "title = ? COLLATE NOCASE", "instr(id, ?) = 1"} {
		var ids []string
		if err := s.db.Model(&conversation{}).Where(where, ref).Order("updated DESC").Limit(4).Pluck("id", &ids).Error; err != nil {
			return "", err
		}
		if len(ids) > 1 && strings.HasPrefix(where, "instr") {
			return "", fmt.Errorf("%q is the start of several conversation ids, such as %s", ref, strings.Join(ids, ", "))
		}
		if len(ids) > 0 {
			return ids[0], nil
		}
	}
	// SQLite knows the cases of ASCII only.
	var titled []conversation
	err := s.db.Select("id, title").Where("title GLOB '*[^ -~]*'").Order("updated DESC").Find(&titled).Error
	for _, c := range titled {
		if strings.EqualFold(norm.NFC.String(c.Title), norm.NFC.String(ref)) {
			return c.ID, nil
		}
	}
	return "", cmp.Or(err, fmt.Errorf("%w: %q", ErrNotFound, ref))
}

// Prefix is the unchanging start of a conversation's requests.
type Prefix struct {
	ConversationID string `gorm:"primaryKey"`
	// Basis names what the prefix was built from. A different one means a rebuild.
	Basis  string
	System string
	Tools  []chat.ToolSchema `gorm:"serializer:json"`
}

// Prefix returns a conversation's prefix, which is empty if none was saved.
func (s *Store) Prefix(id string) (p Prefix, err error) {
	err = s.db.Where("conversation_id = ?", id).Find(&p).Error
	return p, err
}

// DropPrefix has a conversation's prefix built anew for its next turn.
func (s *Store) DropPrefix(id string) error {
	return s.db.Where("conversation_id = ?", id).Delete(&Prefix{}).Error
}

// SavePrefix replaces a conversation's prefix.
func (s *Store) SavePrefix(p Prefix) error {
	return s.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(&p).Error
}
