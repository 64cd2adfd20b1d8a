package email

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"hermes/backend/platform"
)

const (
	// maxMail is more than any large provider delivers.
	maxMail = 64 << 20
	// patience bounds one command, since the client would wait for ever on a dead connection.
	patience = 3 * time.Minute
)

// mailbox is a connection with INBOX selected.
type mailbox struct {
	*imapclient.Client
	*imap.SelectData
	// news has a value when the server has told of mail.
	news chan struct{}
	// watchdog ends the connection.
	watchdog *time.Timer
}

func (a *account) inbox(ctx context.Context) (_ *mailbox, hangUp func(), err error) {
	ctx, cancel := context.WithCancel(ctx)
	box := &mailbox{news: make(chan struct{}, 1), watchdog: time.AfterFunc(patience, cancel)}
	hangUp = func() {
		box.watchdog.Stop()
		cancel()
	}
	if err := a.signIn(ctx, box); err != nil {
		hangUp()
		return nil, nil, err
	}
	return box, hangUp, nil
}

func (a *account) signIn(ctx context.Context, box *mailbox) error {
	conn, err := a.imap.dial(ctx)
	if err != nil {
		return err
	}
	options := &imapclient.Options{TLSConfig: a.imap.tls, UnilateralDataHandler: &imapclient.UnilateralDataHandler{
		Mailbox: func(*imapclient.UnilateralDataMailbox) {
			select {
			case box.news <- struct{}{}:
			default:
			}
		},
	}}
	if a.imap.security != upgraded {
		box.Client = imapclient.New(conn, options)
	} else if box.Client, err = imapclient.NewStartTLS(conn, options); err != nil {
		return fmt.Errorf("%s gives no safe connection: %w", a.imap.address, err)
	}
	err = box.Login(a.address, a.password).Wait()
	if refusal, ok := errors.AsType[*imap.Error](err); ok && refusal.Type == imap.StatusResponseTypeNo && refusal.Code != imap.ResponseCodeUnavailable {
		return fmt.Errorf("%w: %s says: %s", platform.ErrUnauthorized, a.imap.address, refusal.Text)
	} else if err != nil {
		return fmt.Errorf("cannot sign in at %s: %w", a.imap.address, err)
	}
	box.SelectData, err = box.Select("INBOX", nil).Wait()
	return err
}

// after returns the ids of the mails that came after one, oldest first.
func (box *mailbox) after(last imap.UID) (later []imap.UID, err error) {
	box.watchdog.Reset(patience)
	found, err := box.UIDSearch(&imap.SearchCriteria{UID: []imap.UIDSet{{{Start: last + 1}}}}, nil).Wait()
	if err != nil {
		return nil, err
	}
	for _, uid := range found.AllUIDs() {
		if uid > last { // an open range always has the latest mail
			later = append(later, uid)
		}
	}
	slices.Sort(later)
	return later, nil
}

// read returns a mail without marking it as read, or nothing if it has gone.
func (box *mailbox) read(uid imap.UID, part imap.PartSpecifier) ([]byte, error) {
	box.watchdog.Reset(patience)
	section := &imap.FetchItemBodySection{Specifier: part, Peek: true, Partial: &imap.SectionPartial{Size: maxMail}}
	mails, err := box.Fetch(imap.UIDSetNum(uid), &imap.FetchOptions{BodySection: []*imap.FetchItemBodySection{section}}).Collect()
	for _, m := range mails {
		if len(m.BodySection) > 0 {
			return m.BodySection[0].Bytes, err
		}
	}
	return nil, err
}

// received returns when the server got a mail, as Incoming.Sent has it. The mail's own Date is by its sender's clock.
func (box *mailbox) received(uid imap.UID) (int64, error) {
	mails, err := box.Fetch(imap.UIDSetNum(uid), &imap.FetchOptions{InternalDate: true}).Collect()
	for _, m := range mails {
		if !m.InternalDate.IsZero() {
			return m.InternalDate.UnixMilli() + 999, err
		}
	}
	return 0, err
}

// wait returns when there may be mail. A server that cannot tell is asked at an interval.
func (box *mailbox) wait(interval time.Duration) error {
	var idle *imapclient.IdleCommand
	if box.Caps().Has(imap.CapIdle) {
		var err error
		if idle, err = box.Idle(); err != nil {
			return err
		}
		interval = 5 * time.Minute // so that a dead connection is noticed
	}
	box.watchdog.Reset(interval + patience)
	select {
	case <-box.news:
	case <-time.After(interval):
	case <-box.Closed():
		return errors.New("the connection to the mailbox broke")
	}
	if idle == nil {
		return box.Noop().Wait()
	}
	return errors.Join(idle.Close(), idle.Wait())
}

// Fetch reads the mail again.
func (a *account) Fetch(ctx context.Context, f platform.File) (io.ReadCloser, error) {
	var validity, uid, index uint32
	_, _ = fmt.Sscanf(f.Ref, "%d/%d/%d", &validity, &uid, &index) // no mailbox has a validity of 0
	box, hangUp, err := a.inbox(ctx)
	if err != nil {
		return nil, err
	}
	defer hangUp()
	if box.UIDValidity == validity {
		data, err := box.read(imap.UID(uid), imap.PartSpecifierNone)
		if err != nil {
			return nil, err
		}
		if files := parse(data).files; int(index) < len(files) {
			return io.NopCloser(bytes.NewReader(files[index].data)), nil
		}
	}
	return nil, fmt.Errorf("%w: the mail has left the inbox", platform.ErrRejected)
}
