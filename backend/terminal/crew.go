package terminal

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// restTime is how long the lifeline waits for another job, so that a chat at rest holds no process.
const restTime = 2 * time.Second

// crew holds the jobs that may still have a process, so that none outlives its
// owner. The zero value is ready to use.
type crew struct {
	mu       sync.Mutex
	jobs     []*job
	lifeline lifeline
	resting  *time.Timer
	closed   bool
}

func (c *crew) start(l launch) (*job, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, errors.New("the terminal is closed")
	}
	j, err := startJob(l)
	if err != nil {
		return nil, fmt.Errorf("cannot start the shell: %w", err)
	}
	c.jobs = append(c.jobs, j)
	c.lifeline.hold(c.jobs)
	j.begin()
	go func() {
		<-j.done
		c.prune()
		<-j.drained
		c.prune()
	}()
	return j, nil
}

// prune forgets the jobs of which nothing is left.
func (c *crew) prune() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed || len(c.jobs) == 0 {
		return
	}
	c.jobs = slices.DeleteFunc(c.jobs, func(j *job) bool {
		over := closed(j.done) && !j.family.alive() && closed(j.drained)
		if over {
			j.family.release()
		}
		return over
	})
	if c.lifeline.hold(c.jobs); c.resting == nil {
		c.resting = time.AfterFunc(restTime, c.rest)
	}
	c.resting.Reset(restTime)
}

func (c *crew) rest() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.jobs) == 0 {
		c.lifeline.close()
	}
}

// stop ends the chosen jobs, all at once, and returns how many were alive.
func (c *crew) stop(grace time.Duration, chosen func(*job) bool) (n int) {
	c.mu.Lock()
	jobs := slices.Clone(c.jobs)
	c.mu.Unlock()

	var wg sync.WaitGroup
	for _, j := range jobs {
		if chosen(j) && j.family.alive() {
			wg.Go(func() { j.stop(grace) })
			n++
		}
	}
	wg.Wait()
	return n
}

func (c *crew) close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()

	c.stop(killGrace, func(*job) bool { return true })

	c.mu.Lock()
	defer c.mu.Unlock()
	for _, j := range c.jobs {
		j.output.Close()
		j.family.release()
	}
	c.jobs = nil
	c.lifeline.close()
}
