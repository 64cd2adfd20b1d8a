package store

import (
	"errors"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"hermes/backend/chat"
)

// Arrival is a message from a platform.
type Arrival struct {
	ID            int64
	Platform, Key string
	Time          int64
	Body          string
}

// Arrive stores a message and gives it its ID, unless it has come before.
func (s *Store) Arrive(a *Arrival) (fresh bool, err error) {
	a.Time = time.Now().UnixMilli()
	result := s.db.Clauses(clause.OnConflict{DoNothing: true}).Create(a)
	return result.RowsAffected > 0, result.Error
}

// Arrivals returns a platform's that follow an ID and have not been dealt with, in order.
func (s *Store) Arrivals(platform string, after int64) (waiting []Arrival, err error) {
	err = s.db.Where("id > ? AND +platform = ? AND body != ''", after, platform).Order("id").Find(&waiting).Error
	return waiting, err
}

// DealtWith records that a message needs nothing more.
func (s *Store) DealtWith(id int64) error {
	return s.db.Model(&Arrival{ID: id}).Update("body", "").Error
}

// Letter is a row of the outbox.
type Letter struct {
	ID             int64
	Platform, Chat string
	Time           int64
	Body           string
	// Sent counts the parts that have gone.
	Sent int
	// Error is why it was given up.
	Error string
}

// Post adds letters to the outbox. A route, which may be nil, is saved with them or not at all.
func (s *Store) Post(r *Route, letters ...Letter) error {
	return s.db.Transaction(func(tx *gorm.DB) error {
		for _, l := range letters {
			l.Time = time.Now().UnixMilli()
			if err := tx.Create(&l).Error; err != nil {
				return err
			}
		}
		if r == nil {
			return nil
		}
		return tx.Model(r).Select("*").Updates(r).Error
	})
}

// NextLetter returns a chat's oldest, whose ID is 0 if it has none.
func (s *Store) NextLetter(platform, chat string) (l Letter, err error) {
	err = s.db.Where("platform = ? AND chat = ? AND error = ''", platform, chat).Order("id").Limit(1).Find(&l).Error
	return l, err
}

// SaveLetter records how far a letter has got.
func (s *Store) SaveLetter(l Letter) error { return s.db.Save(&l).Error }

// DeleteLetter is for one that has been delivered.
func (s *Store) DeleteLetter(id int64) error { return s.db.Delete(&Letter{ID: id}).Error }

// Backlog counts the letters of one chat.
type Backlog struct {
	Platform, Chat  string
	Waiting, Failed int
}

// Backlogs returns the chats that have letters.
func (s *Store) Backlogs() (all []Backlog, err error) {
	err = s.db.Raw("SELECT platform, chat, sum(error = '') waiting, sum(error != '') failed FROM letters GROUP BY 1, 2").Scan(&all).Error
	return all, err
}

// TidyMessages forgets what was dealt with, or given up, before a time.
func (s *Store) TidyMessages(before time.Time) error {
	return errors.Join(
		s.db.Where("time < ? AND body = ''", before.UnixMilli()).Delete(&Arrival{}).Error,
		s.db.Where("time < ? AND error != ''", before.UnixMilli()).Delete(&Letter{}).Error,
	)
}

// Route ties a chat on a platform, or one person's part in it, to a conversation.
type Route struct {
	Key string `gorm:"primaryKey"`
	// Place is where replies go, and Name what people call that.
	Place, Name  string
	Conversation string
	// Delivered is the latest message that needs no delivering.
	Delivered int64
	// Busy is 0 at rest, and otherwise counts the times that the turn has been started.
	Busy int
	// ReplyTo and Asker are the latest message from the platform, and its sender.
	ReplyTo, Asker string
	Direct         bool
	// Voice is what /voice set.
	Voice string
}

// Route returns one whose Conversation is empty if there is none.
func (s *Store) Route(key string) (Route, error) {
	r := Route{Key: key}
	err := s.db.Limit(1).Find(&r).Error
	return r, err
}

// Routes returns those whose key starts with a platform or a chat, and a colon.
func (s *Store) Routes(under string) (all []Route, err error) {
	err = s.db.Where("instr(key, ?) = 1", under+":").Find(&all).Error
	return all, err
}

// RouteOf returns the key of the route that has a conversation, or "".
func (s *Store) RouteOf(conversation string) (key string, err error) {
	err = s.db.Raw("SELECT key FROM routes WHERE conversation = ?", conversation).Scan(&key).Error
	return key, err
}

// Unbind deletes a route. Its conversations stay.
func (s *Store) Unbind(key string) error { return s.db.Delete(&Route{Key: key}).Error }

// Bind saves a route with a new conversation.
func (s *Store) Bind(r Route) error {
	return s.db.Transaction(func(tx *gorm.DB) error {
		return errors.Join(tx.Save(&r).Error, tx.Exec("INSERT OR IGNORE INTO route_chats VALUES (?, ?)", r.Key, r.Conversation).Error)
	})
}

// ChatsOf returns the conversations that a route and its threads have had, latest first.
func (s *Store) ChatsOf(key string) ([]chat.Entry, error) {
	return entries(s.db.Where("id IN (SELECT conversation FROM route_chats WHERE instr(key || ':', ?) = 1)", key+":").Order("updated DESC"))
}

// Note returns what SetNote kept, or "".
func (s *Store) Note(key string) (value string, err error) {
	err = s.db.Raw("SELECT value FROM gateway_notes WHERE key = ?", key).Scan(&value).Error
	return value, err
}

// SetNote keeps a value for the gateway, or forgets it if it is empty.
func (s *Store) SetNote(key, value string) error {
	if value == "" {
		return s.db.Exec("DELETE FROM gateway_notes WHERE key = ?", key).Error
	}
	return s.db.Exec("INSERT OR REPLACE INTO gateway_notes VALUES (?, ?)", key, value).Error
}
