package acp

import (
	"bytes"
	"io"
	"sync"
)

// output tells when a message has gone out, which the SDK does not. An editor
// drops the updates of a session until it has had the reply with that session's id.
type output struct {
	to io.Writer
	// awaited maps a text to a channel.
	awaited sync.Map
}

// sent returns a channel that is closed once a message with the text has been written.
func (o *output) sent(text string) <-chan struct{} {
	done := make(chan struct{})
	o.awaited.Store(text, done)
	return done
}

// Write gets one whole message at a time.
func (o *output) Write(message []byte) (int, error) {
	n, err := o.to.Write(message)
	for text, done := range o.awaited.Range {
		if bytes.Contains(message, []byte(text.(string))) {
			o.awaited.Delete(text)
			close(done.(chan struct{}))
		}
	}
	return n, err
}
