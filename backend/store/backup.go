package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrDamaged is returned for a file that SQLite cannot read as a database.
var ErrDamaged = errors.New("it is damaged, or not a database")

// Copy puts one database's content in place of another's, through SQLite's backup
// interface. Both may be open in any process, and the change is one transaction.
// Our driver does not offer that interface, so this calls the library below it.
func Copy(ctx context.Context, from, to string) error {
	tls := libc.NewTLS()
	defer tls.Close()
	source, err := openRaw(tls, from, sqlite3.SQLITE_OPEN_READONLY)
	defer sqlite3.Xsqlite3_close_v2(tls, source)
	if err != nil {
		return err
	}
	target, err := openRaw(tls, to, sqlite3.SQLITE_OPEN_READWRITE|sqlite3.SQLITE_OPEN_CREATE)
	defer sqlite3.Xsqlite3_close_v2(tls, target)
	if err != nil {
		return err
	}
	schema, err := libc.CString("main")
	if err != nil {
		return err
	}
	defer libc.Xfree(tls, schema)
	backup := sqlite3.Xsqlite3_backup_init(tls, target, schema, source, schema)
	if backup == 0 {
		return codeError(tls, to, sqlite3.Xsqlite3_errcode(tls, target))
	}
	// All pages go in one step, since a write between two steps would start it over.
	code := sqlite3.Xsqlite3_backup_step(tls, backup, -1)
	for tries := 1; code == sqlite3.SQLITE_BUSY && tries < 15 && ctx.Err() == nil; tries++ {
		code = sqlite3.Xsqlite3_backup_step(tls, backup, -1)
	}
	if finish := sqlite3.Xsqlite3_backup_finish(tls, backup); code == sqlite3.SQLITE_DONE {
		code = finish
	}
	return codeError(tls, "copying "+from, code)
}

// openRaw returns a connection that must be closed even after an error.
func openRaw(tls *libc.TLS, path string, flags int32) (uintptr, error) {
	name, err := libc.CString(path)
	if err != nil {
		return 0, err
	}
	defer libc.Xfree(tls, name)
	const size = 8
	out := tls.Alloc(size)
	defer tls.Free(size)
	clear(libc.GoBytes(out, size))
	code := sqlite3.Xsqlite3_open_v2(tls, name, out, flags|sqlite3.SQLITE_OPEN_FULLMUTEX, 0)
	db := uintptr(binary.NativeEndian.Uint64(libc.GoBytes(out, size)))
	if code == sqlite3.SQLITE_OK {
		code = sqlite3.Xsqlite3_busy_timeout(tls, db, 1000)
	}
	return db, codeError(tls, path, code)
}

func codeError(tls *libc.TLS, what string, code int32) error {
	switch code & 0xff { // the rest refines it
	case sqlite3.SQLITE_OK:
		return nil
	case sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT:
		return fmt.Errorf("%s: %w", what, ErrDamaged)
	}
	return fmt.Errorf("%s: %s", what, libc.GoString(sqlite3.Xsqlite3_errstr(tls, code)))
}

// Check reads the whole database, and returns the first fault in it.
func (s *Store) Check() error {
	var verdict string
	if err := s.db.Raw("PRAGMA integrity_check(1)").Scan(&verdict).Error; err != nil {
		return err
	} else if verdict != "ok" {
		return fmt.Errorf("it is damaged: %s", verdict)
	}
	return nil
}

// Count returns the number of conversations.
func (s *Store) Count() (n int, err error) {
	err = s.db.Raw("SELECT count(*) FROM conversations").Scan(&n).Error
	return n, err
}

// PrepareCopy makes an old copy fit to take the live database's place: sound, in today's
// format, and with revisions that no running process can take for the ones that it has read.
func PrepareCopy(path string) error {
	s, err := Open(path)
	if err != nil {
		return err
	}
	if err = s.Check(); err == nil {
		err = s.db.Exec("UPDATE conversations SET revision = ?", time.Now().UnixMicro()).Error
	}
	return errors.Join(err, s.Close())
}
