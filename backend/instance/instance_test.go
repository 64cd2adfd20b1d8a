package instance

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
)

func TestOfManyLaunchesOneOpensAndHearsTheRest(t *testing.T) {
	const launches = 6
	dir := t.TempDir()
	ctx, quit := context.WithCancel(t.Context())
	knocks := make(chan Knock, 2*launches)
	var opened atomic.Int32
	var claims, windows sync.WaitGroup
	for range launches {
		claims.Go(func() {
			only, err := Claim(ctx, dir, Knock{Dir: "/work"})
			if err != nil {
				t.Error(err)
			}
			if only == nil {
				return
			}
			opened.Add(1)
			windows.Go(func() {
				defer only.Close()
				if err := only.Answer(ctx, func(k Knock) { knocks <- k }); err != nil {
					t.Error(err)
				}
			})
		})
	}
	claims.Wait()
	quit()
	windows.Wait()
	if opened.Load() != 1 || len(knocks) != launches-1 || (<-knocks).Dir != "/work" {
		t.Errorf("%d windows opened and heard %d knocks", opened.Load(), len(knocks))
	}
}

func TestALaunchTakesOverFromAWindowThatIsClosing(t *testing.T) {
	dir := t.TempDir()
	closing, err := Claim(t.Context(), dir, Knock{})
	if err != nil {
		t.Fatal(err)
	}
	go closing.Close()
	next, err := Claim(t.Context(), dir, Knock{Dir: "/work"})
	if next == nil {
		t.Fatal("no window opened:", err)
	}
	defer next.Close()
	ended, end := context.WithCancel(t.Context())
	end()
	_ = next.Answer(ended, func(Knock) { t.Error("it heard its own knock") })
}
