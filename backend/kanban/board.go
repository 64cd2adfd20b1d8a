package kanban

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"gorm.io/gorm"
)

// DefaultBoard is always there.
const DefaultBoard = "default"

// Board is a set of tasks, which can depend only on each other.
type Board struct {
	Slug        string `json:"slug" gorm:"primaryKey"`
	Name        string `json:"name"`
	Description string `json:"description"`
	// Current marks the one that is meant where none is named.
	Current  bool `json:"current"`
	Archived bool `json:"archived"`
}

// isName reports whether text can name a board, a task or a profile, and so a folder.
func isName(text string) bool {
	const first = "abcdefghijklmnopqrstuvwxyz0123456789"
	return text != "" && len(text) <= 64 && strings.Contains(first, text[:1]) && strings.Trim(text, first+"-_") == ""
}

func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// All returns every board, the archived ones too.
func (b *Boards) All() ([]Board, error) {
	all := []Board{{Slug: DefaultBoard, Name: "Default", Current: true}}
	err := b.read(func(db *gorm.DB) error { return db.Order("rowid").Find(&all).Error })
	return all, err
}

// Board returns one that is not archived: that with a slug, or the current one.
func (b *Boards) Board(slug string) (Board, error) {
	all, err := b.All()
	slug = fold(slug)
	switch i := slices.IndexFunc(all, func(b Board) bool { return b.Slug == slug || slug == "" && b.Current }); {
	case err != nil:
		return Board{}, err
	case i < 0:
		return Board{}, fmt.Errorf("there is no board %q", slug)
	case all[i].Archived:
		return Board{}, fmt.Errorf("the board %s is archived; creating it again brings it back", slug)
	default:
		return all[i], nil
	}
}

// AddBoard makes a board, or brings back an archived one.
func (b *Boards) AddBoard(board Board) (Board, error) {
	board = Board{Slug: fold(board.Slug), Name: oneLine(board.Name), Description: board.Description}
	if !isName(board.Slug) {
		return board, fmt.Errorf("a board's slug is up to 64 letters, digits, - and _, and starts with a letter or digit; %q is not", board.Slug)
	}
	err := b.write(Actor{}, func(x *tx) error {
		var old Board
		if err := x.Find(&old, "slug = ?", board.Slug).Error; err != nil {
			return err
		} else if old.Slug != "" && !old.Archived {
			return fmt.Errorf("there is a board %s already", board.Slug)
		}
		board.Name, board.Description = cmp.Or(board.Name, old.Name, board.Slug), cmp.Or(board.Description, old.Description)
		x.changed = true
		return x.Save(&board).Error
	})
	return board, err
}

func (b *Boards) onBoard(slug string, do func(*tx, Board) error) error {
	board, err := b.Board(slug)
	if err != nil {
		return err
	}
	return b.write(Actor{}, func(x *tx) error {
		x.changed = true
		return do(x, board)
	})
}

// Switch makes a board the current one.
func (b *Boards) Switch(slug string) error {
	return b.onBoard(slug, func(x *tx, board Board) error { return x.makeCurrent(board.Slug) })
}

func (x *tx) makeCurrent(slug string) error {
	return x.Exec("UPDATE boards SET current = (slug = ?)", slug).Error
}

// Rename changes a board's name. Its slug stays.
func (b *Boards) Rename(slug, name string) error {
	return b.onBoard(slug, func(x *tx, board Board) error {
		return x.Model(&board).Update("name", cmp.Or(oneLine(name), board.Slug)).Error
	})
}

// RemoveBoard archives a board, or deletes it with its tasks and their files.
func (b *Boards) RemoveBoard(slug string, forGood bool) error {
	var gone []string
	err := b.onBoard(slug, func(x *tx, board Board) error {
		var busy int64
		switch err := x.Model(&Run{}).Where("live AND task_id IN (SELECT id FROM tasks WHERE board = ?)", board.Slug).Count(&busy).Error; {
		case err != nil:
			return err
		case board.Slug == DefaultBoard:
			return errors.New("the default board cannot be removed")
		case busy > 0:
			return fmt.Errorf("a worker is at work on the board %s; let it end, or block its task", board.Slug)
		case board.Current:
			if err := x.makeCurrent(DefaultBoard); err != nil {
				return err
			}
		}
		if !forGood {
			return x.Model(&board).Update("archived", true).Error
		}
		return errors.Join(x.Model(&Task{}).Where("board = ?", board.Slug).Pluck("id", &gone).Error, x.Delete(&board).Error)
	})
	if err != nil {
		return err
	}
	for _, id := range gone {
		err = errors.Join(err, os.RemoveAll(b.Scratch(id)), os.RemoveAll(b.attachmentDir(id)))
	}
	return err
}
