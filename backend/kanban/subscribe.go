package kanban

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"hermes/backend/platform"
)

// Subscription is a messaging chat's wish to hear when a task ends or needs somebody.
type Subscription struct {
	TaskID string `json:"task_id"`
	// Profile is the one whose bot is in the chat.
	Profile string `json:"profile"`
	platform.Place
	// Cursor is the last event that the chat need not hear of.
	Cursor int64 `json:"-"`
}

func (s Subscription) row(db *gorm.DB) *gorm.DB {
	return db.Model(&Subscription{}).Where("task_id = ? AND profile = ? AND platform = ? AND chat = ? AND thread = ?",
		fold(s.TaskID), s.Profile, s.Platform, s.Chat, s.Thread)
}

// Subscribe does nothing if the chat follows the task already.
func (b *Boards) Subscribe(s Subscription) error {
	t, err := b.Task(s.TaskID)
	if err != nil {
		return err
	}
	s.TaskID = t.ID
	return b.write(Actor{}, func(x *tx) error {
		x.changed = true
		return x.Clauses(clause.OnConflict{DoNothing: true}).Create(&s).Error
	})
}

// Unsubscribe takes a Subscribe back.
func (b *Boards) Unsubscribe(s Subscription) error {
	return b.write(Actor{}, func(x *tx) error {
		gone := s.row(x.DB).Delete(&Subscription{})
		if gone.Error == nil && gone.RowsAffected == 0 {
			return fmt.Errorf("%s does not follow %s", s.Place, s.TaskID)
		}
		return gone.Error
	})
}

// Subscriptions returns those of one task, or of all.
func (b *Boards) Subscriptions(id string) ([]Subscription, error) {
	all := []Subscription{}
	err := b.read(func(db *gorm.DB) error { return db.Order("rowid").Find(&all, "? IN ('', task_id)", fold(id)).Error })
	return all, err
}

// Deliver gives send what the chats of one profile have yet to hear, in order. Processes take turns at it, so each
// event goes once. What send refuses is offered again by the next call, and holds back only that chat's later news.
func (b *Boards) Deliver(ctx context.Context, profile string, send func(platform.Place, Event) error) error {
	return b.read(func(db *gorm.DB) error {
		turn, err := b.lockFile("news-" + profile)
		if err == nil {
			_, err = turn.TryLockContext(ctx, 50*time.Millisecond)
		}
		if err != nil {
			return err
		}
		defer turn.Close()
		var due []struct {
			platform.Place
			Event
		}
		err = db.Raw(`SELECT events.*, title, platform, chat, thread FROM subscriptions s
			JOIN events ON events.task_id = s.task_id AND events.id > cursor JOIN tasks ON tasks.id = s.task_id
			WHERE profile = ? AND kind IN ? ORDER BY events.id`,
			profile, []string{completed, reviewRequested, blocked, gaveUp, crashed, timedOut}).Scan(&due).Error
		refused := map[platform.Place]bool{}
		for _, n := range due {
			if refused[n.Place] {
				continue
			}
			unsent := send(n.Place, n.Event)
			if unsent == nil {
				unsent = Subscription{TaskID: n.TaskID, Profile: profile, Place: n.Place}.row(db).Update("cursor", n.ID).Error
			}
			refused[n.Place], err = unsent != nil, errors.Join(err, unsent)
		}
		return err
	})
}
