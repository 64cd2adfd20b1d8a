package email

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"

	"hermes/backend/platform"
)

// Listen keeps the id of the latest mail as its cursor. What is in the inbox at the first start is left alone.
func (a *account) Listen(ctx context.Context, inbox platform.Inbox) error {
	if a.checksSenders() && a.witness() == "" {
		return errors.New("set EMAIL_AUTHSERV_ID to the first word after Authentication-Results: in a mail that this mailbox has received, or anyone could write as you")
	}
	box, hangUp, err := a.inbox(ctx)
	if err != nil {
		return err
	}
	defer hangUp()
	mark := fmt.Sprint(a.address, " ", box.UIDValidity, " ")
	rest, ours := strings.CutPrefix(inbox.Cursor(), mark)
	n, err := strconv.ParseUint(rest, 10, 32)
	last := imap.UID(n)
	if !ours || err != nil {
		there, err := box.after(0)
		if err != nil {
			return err
		}
		last = slices.Max(append(there, 0))
		if err := inbox.SetCursor(fmt.Sprint(mark, last)); err != nil {
			return err
		}
	}
	inbox.Ready(a.address)
	seconds, _ := strconv.Atoi(a.settings.Get("poll_interval"))
	for {
		later, err := box.after(last)
		if err != nil {
			return err
		}
		for _, last = range later {
			if err := a.hear(box, inbox, last); err != nil {
				return err
			}
			if err := inbox.SetCursor(fmt.Sprint(mark, last)); err != nil {
				return err
			}
		}
		if err := box.wait(time.Duration(cmp.Or(max(seconds, 0), 15)) * time.Second); err != nil {
			return err
		}
	}
}

// hear marks as read only what it has passed on.
func (a *account) hear(box *mailbox, inbox platform.Inbox, uid imap.UID) error {
	data, err := box.read(uid, imap.PartSpecifierHeader)
	if err != nil || data == nil {
		return err
	}
	from, err := a.sender(parse(data).header)
	if err != nil {
		platform.Skip(inbox, "a mail was left unread: "+err.Error())
		return nil //nolint:nilerr // it is the mail's fault, and the next is read
	}
	if data, err = box.read(uid, imap.PartSpecifierNone); err != nil || data == nil {
		return err
	}
	l, ref := parse(data), fmt.Sprint(box.UIDValidity, "/", uid)
	in := l.incoming(from)
	in.Key = cmp.Or(in.Key, ref)
	if in.Sent, err = box.received(uid); err != nil {
		return err
	}
	for i, f := range l.files {
		if !a.settings.On("skip_attachments", false) {
			in.Files = append(in.Files, platform.File{Ref: fmt.Sprint(ref, "/", i), Name: f.name, Size: int64(len(f.data))})
		}
	}
	if err := inbox.Take(in); err != nil {
		return err
	}
	_ = box.Store(imap.UIDSetNum(uid), &imap.StoreFlags{Op: imap.StoreFlagsAdd, Silent: true, Flags: []imap.Flag{imap.FlagSeen}}, nil).Close() // it is only for people
	return nil
}
