package machine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// maxFile is the largest file that is fetched.
	maxFile = 32 << 20
	// changeTime bounds a change, which no interrupt stops half way.
	changeTime = 2 * time.Minute
	// codeMissing is how a script says that its file does not exist.
	codeMissing = 44
)

// Disk is the machine's files, for the length of one call. Its methods are like their namesakes in os and fsutil.
type Disk struct {
	machine *Machine
	ctx     context.Context
}

// Disk returns a Disk whose reading ends with ctx.
func (m *Machine) Disk(ctx context.Context) Disk { return Disk{m, ctx} }

func (d Disk) ask(script, name string) (string, error) {
	out, err := d.machine.Ask(d.ctx, script, filepath.ToSlash(name))
	if exit, ok := errors.AsType[*ExitError](err); ok && exit.Code == codeMissing {
		return "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return out, err
}

// Abs makes name absolute against dir.
func (d Disk) Abs(dir, name string) string { return d.machine.Facts().Abs(dir, name) }

// Stat knows a file's kind, permissions and size. It reads ls, since stat(1) differs from system to system.
func (d Disk) Stat(name string) (fs.FileInfo, error) {
	out, err := d.ask(`[ -e "$1" ] || exit 44; unset BLOCK_SIZE LS_BLOCK_SIZE; ls -ldnL "$1"`, name)
	if err != nil {
		return nil, err
	}
	columns := strings.Fields(out)
	if len(columns) < 5 || len(columns[0]) < 10 {
		return nil, fmt.Errorf("cannot understand what ls says of %s: %s", name, out)
	}
	i := info{name: filepath.Base(name)}
	i.size, _ = strconv.ParseInt(columns[4], 10, 64) // a device has none
	for bit, letter := range columns[0][1:10] {
		if !strings.ContainsRune("-ST", letter) {
			i.mode |= 0o400 >> bit
		}
	}
	if kind := columns[0][0]; kind == 'd' {
		i.mode |= fs.ModeDir
	} else if kind != '-' {
		i.mode |= fs.ModeIrregular
	}
	return i, nil
}

// IsLink reports whether name is a symbolic link.
func (d Disk) IsLink(name string) bool {
	_, err := d.ask(`[ -L "$1" ]`, name)
	return err == nil
}

// Forbidden reports whether the user may not write to a file.
func (d Disk) Forbidden(name string) bool {
	_, err := d.ask(`[ ! -w "$1" ]`, name)
	return err == nil
}

// Resolve returns where a write to name would land.
func (d Disk) Resolve(name string) string {
	out, err := d.steady().ask(`at=$1 rest= links=0
until [ -d "$at" ]; do
	if [ -L "$at" ] && [ $((links += 1)) -le 40 ]; then
		to=$(readlink "$at")
		case $to in /*) at=$to ;; *) at=${at%/*}/$to ;; esac
	else
		rest=/${at##*/}$rest at=${at%/*}
		at=${at:-/}
	fi
done
cd -P "$at" && printf %s "$PWD/$rest"`, name)
	if err != nil {
		return name
	}
	return path.Clean(out)
}

// Names lists up to limit entries of a folder.
func (d Disk) Names(dir string, limit int) []string {
	out, _ := d.ask(fmt.Sprintf(`ls -A "$1" 2>/dev/null | head -n %d`, limit), dir)
	return strings.FieldsFunc(out, func(r rune) bool { return r == '\n' })
}

// ReadFile fetches a whole file.
func (d Disk) ReadFile(name string) ([]byte, error) {
	out, err := d.machine.output(d.ctx, maxFile, nil, `cat "$1"`, filepath.ToSlash(name))
	return []byte(out), err
}

// WriteAtomic checks the size before it replaces the file, because a lost connection looks like the end of the data.
func (d Disk) WriteAtomic(name string, data []byte, perm fs.FileMode) error {
	ctx, cancel := context.WithTimeoutCause(d.steady().ctx, changeTime, ErrLost)
	defer cancel()
	_, err := d.machine.output(ctx, 0, bytes.NewReader(data), `new=$(mktemp "${1%/*}/.hermes-XXXXXXXX") || exit
trap 'rm -f "$new"' EXIT; trap exit HUP TERM
if [ -e "$1" ]; then cp -p "$1" "$new"; fi
cat >"$new" && [ $(wc -c <"$new") -eq "$2" ] || exit
[ -e "$1" ] || chmod "$3" "$new"
mv -f "$new" "$1" 2>/dev/null || cat "$new" >"$1"`, // a file mounted into a container can be written but not replaced
		filepath.ToSlash(name), strconv.Itoa(len(data)), fmt.Sprintf("%o", perm))
	return err
}

// Remove removes a file or an empty folder.
func (d Disk) Remove(name string) error {
	_, err := d.steady().ask(`if [ -d "$1" ] && [ ! -L "$1" ]; then rmdir "$1"; else rm -f "$1"; fi`, name)
	return err
}

// Rename moves a file to a name that is free.
func (d Disk) Rename(from, to string) error {
	_, err := d.steady().ask(`mv -f "$1" `+Quote(filepath.ToSlash(to)), from)
	return err
}

// Mkdir makes one folder.
func (d Disk) Mkdir(name string) error {
	_, err := d.steady().ask(`mkdir "$1"`, name)
	return err
}

// steady is for changes, which must be finished or taken back even after an interrupt.
func (d Disk) steady() Disk { return Disk{d.machine, context.WithoutCancel(d.ctx)} }

type info struct {
	name string
	size int64
	mode fs.FileMode
}

func (i info) Name() string       { return i.name }
func (i info) Size() int64        { return i.size }
func (i info) Mode() fs.FileMode  { return i.mode }
func (i info) IsDir() bool        { return i.mode.IsDir() }
func (i info) ModTime() time.Time { return time.Time{} }
func (i info) Sys() any           { return nil }
