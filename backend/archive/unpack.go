// Package archive lists the files of a folder for packing, and unpacks archives that anybody may have made.
package archive

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
)

// Limit bounds what an archive may unpack to.
type Limit struct {
	Bytes int64
	Files int
}

// unpacker writes plain files below one folder, and nothing else.
type unpacker struct {
	root        *os.Root
	limit, used Limit
}

func unpack(file, dir string, limit Limit, read func(*unpacker) error) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := read(&unpacker{root: root, limit: limit}); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

func (u *unpacker) add(ctx context.Context, name string, mode fs.FileMode, content io.Reader) error {
	local := filepath.FromSlash(path.Clean(name))
	switch u.used.Files++; {
	case ctx.Err() != nil:
		return ctx.Err()
	case u.used.Files > u.limit.Files:
		return fmt.Errorf("it holds more than the limit of %s files", humanize.Comma(int64(u.limit.Files)))
	case !filepath.IsLocal(local) || strings.Contains(name, `..\`):
		return fmt.Errorf("its entry %q leads out of the folder", name)
	case mode.IsDir():
		return u.root.MkdirAll(local, 0o700)
	case !mode.IsRegular():
		return fmt.Errorf("its entry %q is a link or a device, and only plain files are taken", name)
	}
	if err := u.root.MkdirAll(filepath.Dir(local), 0o700); err != nil {
		return err
	}
	out, err := u.root.OpenFile(local, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600|mode&0o100)
	if err != nil {
		return err
	}
	// The size that an archive states may be a lie.
	n, err := io.Copy(out, io.LimitReader(content, u.limit.Bytes-u.used.Bytes+1))
	if u.used.Bytes += n; u.used.Bytes > u.limit.Bytes {
		err = fmt.Errorf("it unpacks to more than the limit of %s", humanize.IBytes(uint64(u.limit.Bytes)))
	}
	return errors.Join(err, out.Close())
}

// Untar unpacks a .tar.gz into an empty folder.
func Untar(ctx context.Context, file, dir string, limit Limit) error {
	in, err := os.Open(file)
	if err != nil {
		return err
	}
	defer in.Close()
	return unpack(file, dir, limit, func(u *unpacker) error {
		plain, err := gzip.NewReader(in)
		if err != nil {
			return errors.New("it is not a .tar.gz file")
		}
		for entries := tar.NewReader(plain); ; {
			h, err := entries.Next()
			if errors.Is(err, io.EOF) {
				_, err = io.Copy(io.Discard, io.LimitReader(plain, 1<<20)) // the checksum comes last
				return err
			} else if err != nil {
				return err
			}
			mode := h.FileInfo().Mode()
			switch h.Typeflag {
			case tar.TypeXGlobalHeader:
				continue
			case tar.TypeLink:
				mode |= fs.ModeSymlink
			}
			if err := u.add(ctx, h.Name, mode, entries); err != nil {
				return err
			}
		}
	})
}

// Unzip unpacks a .zip into an empty folder.
func Unzip(ctx context.Context, file, dir string, limit Limit) error {
	in, err := zip.OpenReader(file)
	if errors.Is(err, zip.ErrFormat) {
		return fmt.Errorf("%s is not a .zip file, or is cut short", file)
	} else if err != nil {
		return err
	}
	defer in.Close()
	return unpack(file, dir, limit, func(u *unpacker) error {
		for _, entry := range in.File {
			content, err := entry.Open()
			if err != nil {
				return err
			}
			if err := errors.Join(u.add(ctx, entry.Name, entry.Mode(), content), content.Close()); err != nil {
				return err
			}
		}
		return nil
	})
}
