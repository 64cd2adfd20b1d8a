package platform

import (
	"errors"
	"fmt"
	"time"
)

// An adapter wraps one of these where trying again cannot help. Any other error is taken to be passing.
var (
	// ErrRejected is about one message: its chat has gone, the bot is blocked, the file is too large.
	ErrRejected = errors.New("the service refused it")
	// ErrUnauthorized is about the account.
	ErrUnauthorized = errors.New("the service refused the credentials")
)

// RateLimit says how long to wait before trying again.
type RateLimit struct {
	After time.Duration
	// Global is set if it holds for all the account's chats.
	Global bool
}

func (r *RateLimit) Error() string { return fmt.Sprint("the service asks for a pause of ", r.After) }
