package insight

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"hermes/backend/chat"
	"hermes/backend/store"
)

func TestDaysEndAtTheUsersOwnMidnight(t *testing.T) {
	db, err := store.Open(filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	now := time.Date(2026, 3, 1, 9, 0, 0, 0, time.FixedZone("Kathmandu", (5*60+45)*60))
	midnight := now.Add(-9 * time.Hour)
	for i, at := range []time.Time{midnight.Add(-24*time.Hour - time.Second), midnight.Add(-24 * time.Hour), midnight.Add(-time.Second), midnight} {
		ms := at.UnixMilli()
		err := db.Import(store.Foreign{
			Chat:     chat.Conversation{ID: fmt.Sprint(i), Source: []string{"cli", "desktop"}[i%2], Created: ms, Updated: ms},
			Messages: []chat.Message{{Role: chat.User, Time: ms}, {Role: chat.Tool, Tool: "patch", Failed: i == 3, Time: ms}},
			Charge:   store.Charge{Model: fmt.Sprint("model", i%2), Usage: chat.Usage{Requests: 1, Input: 1 << i}},
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	for source, want := range map[string]string{
		"":    "2026-02-28 6, 2026-03-01 8, 3 chats, model1 10, [{patch 3 1}]",
		"cli": "2026-02-28 4, 2026-03-01 0, 1 chats, model0 4, [{patch 1 0}]",
	} {
		r, err := Gather(t.Context(), db, now, 2, source)
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprintf("%s %d, %s %d, %d chats, %s %d, %v", r.Days[0].Date, r.Days[0].Usage.Input, r.Days[1].Date, r.Days[1].Usage.Input,
			r.Chats, r.Models[0].Model, r.Models[0].Usage.Input, r.Tools)
		if got != want {
			t.Errorf("source %q: got %s", source, got)
		}
	}
	for _, days := range []int{0, -1, MostDays + 1} {
		if _, err := Gather(t.Context(), db, now, days, ""); !errors.Is(err, ErrDays) {
			t.Errorf("%d days: got %v", days, err)
		}
	}
}
