package bridge

import (
	"sync"
	"time"
)

// keepFor is how long a page that has lost its connection can come back for its answers.
const keepFor = 5 * time.Minute

// ledger makes every call run once. A page that loses its connection cannot
// know which calls arrived, so it sends all that are unanswered again.
type ledger struct {
	mu    sync.Mutex
	pages map[string]*account
}

// account holds the calls of one page.
type account struct {
	// hangUp ends the page's connection, and expiry is running while it has none.
	hangUp func()
	expiry *time.Timer
	visits int

	mu    sync.Mutex
	calls map[int64]func() Frame
}

// open returns a page's account, whether it had one already, and a function for when the connection ends.
func (l *ledger) open(page string, hangUp func()) (a *account, known bool, left func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if a, known = l.pages[page]; known {
		a.hangUp() // the page has given up on that connection, though this end may not have noticed
		a.expiry.Stop()
	} else {
		a = &account{calls: map[int64]func() Frame{}}
		a.expiry = time.AfterFunc(keepFor, func() { l.forget(page) })
		a.expiry.Stop()
		l.pages[page] = a
	}
	a.hangUp = hangUp
	a.visits++
	visit := a.visits
	return a, known, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if a.visits == visit {
			a.expiry.Reset(keepFor)
		}
	}
}

func (l *ledger) forget(page string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.pages, page)
}

// once returns a function that gives a call's answer, running it only the first time that its id is seen.
func (a *account) once(id int64, run func() Frame) func() Frame {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.calls[id] == nil {
		a.calls[id] = sync.OnceValue(run)
	}
	return a.calls[id]
}

// settle drops the answers that the page has received.
func (a *account) settle(ids []int64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, id := range ids {
		delete(a.calls, id)
	}
}
