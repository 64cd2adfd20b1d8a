package preview

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"hermes/backend/browser"
)

// follow reports the window's state and, while the pane is visible, keeps the active page awake and on screen.
func (v *Viewer) follow(ctx context.Context) {
	var (
		told    browser.State
		release func()
		waking  atomic.Bool
		tasks   sync.WaitGroup
	)
	defer func() {
		v.cast.show(ctx, nil)
		if tasks.Wait(); release != nil {
			release()
		}
	}()
	for {
		visible := v.visible.Load()
		if visible && release == nil {
			release = v.window.Hold()
		} else if !visible && release != nil {
			release()
			release = nil
		}

		changed := v.window.Changed()
		if state := v.window.State(); !reflect.DeepEqual(state, told) {
			told = state
			v.out.Update(Update{State: &state})
		}
		var page *browser.Page
		if tab := v.window.Active(); visible && tab != nil {
			if page = tab.Current(); asleep(tab.Info()) && waking.CompareAndSwap(false, true) {
				tasks.Go(func() {
					_, _ = tab.Page(ctx) // a failure becomes the tab's problem
					waking.Store(false)
					offer(v.wake, struct{}{})
				})
			}
		}
		v.cast.show(ctx, page)

		select {
		case <-changed:
			time.Sleep(10 * time.Millisecond) // a loading page changes with every request
		case <-v.wake:
		case <-ctx.Done():
			return
		}
	}
}

func asleep(t browser.TabInfo) bool {
	return t.URL != "" && t.Kind.InBrowser() && !t.Awake && !t.Loading && t.Problem == ""
}
