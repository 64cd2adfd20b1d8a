package terminal

import "context"

// Capture makes a Log of output that came by way of Attach.
type Capture struct {
	*Log
	filter plainText
}

// NewCapture returns an empty Capture.
func NewCapture() *Capture { return &Capture{Log: newLog()} }

// Add takes output as a program printed it.
func (c *Capture) Add(raw []byte) { c.write(c.filter.append(nil, raw, false)) }

// Show passes output to live as Run does, until stop is called.
func (c *Capture) Show(live func(string)) (stop func()) {
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		relay(context.Background(), c.Log, done, live)
	}()
	return func() {
		close(done)
		<-stopped
	}
}
