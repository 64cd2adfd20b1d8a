package wire

import "hermes/backend/platform"

// Save keeps a cursor as JSON, unless that is what was saved last.
func Save(inbox platform.Inbox, saved *string, cursor any) error {
	now := JSON(cursor)
	if now == *saved {
		return nil
	}
	*saved = now
	return inbox.SetCursor(now)
}
