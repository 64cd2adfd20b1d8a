package store

import (
	"cmp"
	"time"

	"gorm.io/gorm/clause"

	"hermes/backend/chat"
)

// ClaimRun stores a new run, unless its occurrence already has one.
func (s *Store) ClaimRun(r *chat.Run) (claimed bool, err error) {
	result := s.db.Clauses(clause.OnConflict{DoNothing: true}).Create(r)
	return result.RowsAffected == 1, result.Error
}

// SaveRun stores how a run stands. Of its job's runs with that status, it keeps the latest few, and ten times as many if they are unread.
func (s *Store) SaveRun(r chat.Run, keep int) error {
	if err := s.db.Save(&r).Error; err != nil {
		return err
	}
	return s.db.Exec(`DELETE FROM runs WHERE id IN (SELECT id FROM
		(SELECT id, unread, row_number() OVER (ORDER BY id DESC) AS n FROM runs WHERE job = ? AND status = ?)
		WHERE n > ? * iif(unread, 10, 1))`, r.Job, r.Status, keep).Error
}

// RunFilter says which runs are wanted. Each field that is zero lets all through.
type RunFilter struct {
	Job    string
	Status chat.RunStatus
	// Inbox leaves those that have something to tell.
	Inbox bool
	// UnreadSince leaves the unread ones that ended after it.
	UnreadSince time.Time
	Limit       int
}

// Runs returns them with their usage, latest first.
func (s *Store) Runs(f RunFilter) (runs []chat.Run, err error) {
	query := s.db.Where(&chat.Run{Job: f.Job, Status: f.Status}).Limit(cmp.Or(f.Limit, -1))
	if f.Inbox {
		query = query.Where("status NOT IN (?, ?)", chat.RunRunning, chat.RunSilent).Order("unread DESC")
	}
	if !f.UnreadSince.IsZero() {
		query = query.Where("unread AND ended >= ?", f.UnreadSince.UnixMilli())
	}
	err = query.Order("id DESC").Find(&runs).Error
	for i := 0; err == nil && i < len(runs); i++ {
		if runs[i].Chat != "" {
			var spent Tally
			spent, err = s.SpentOn(runs[i].Chat)
			runs[i].Usage = spent.Usage
		}
	}
	return runs, err
}

// UnreadRuns counts them.
func (s *Store) UnreadRuns() (n int, err error) {
	err = s.db.Raw("SELECT count(*) FROM runs WHERE unread").Scan(&n).Error
	return n, err
}

// ReadRun marks a run as read. With an id of 0, it marks all.
func (s *Store) ReadRun(id int64) error {
	return s.db.Exec("UPDATE runs SET unread = 0 WHERE unread AND ? IN (0, id)", id).Error
}
