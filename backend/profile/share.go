package profile

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"hermes/backend/archive"
	"hermes/backend/config"
	"hermes/backend/fsutil"
)

const (
	// shared is what a profile's file has of its home. Whatever is not named stays private.
	shared   = "config.yaml SOUL.md memories skills skill-bundles cron scripts plugins skins"
	maxBytes = 512 << 20
	maxFiles = 50_000
)

func matches(patterns, name string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		ok, _ := path.Match(pattern, name)
		return ok
	})
}

func unshared(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return !matches(shared, top) || top == "cron" && !matches("cron cron/jobs.json", name) ||
		matches(".git node_modules __pycache__ .venv .curator_backups *.md.lock *.json.lock ._* *.db-wal *.db-shm", path.Base(name))
}

// mayHoldCredentials is for the files of skills and plugins.
func mayHoldCredentials(name string) bool {
	const names = "*.env .env.* .envrc .netrc .npmrc .pypirc auth.json credentials* *token*.json *secret*.json cookies* *.pem *.key *.p12 id_rsa id_ed25519 id_ecdsa *.db *.sqlite *.sqlite3"
	base := strings.ToLower(path.Base(name))
	return matches(names, base) && !matches("*.example *.md *.py *.js *.ts *.sh", base)
}

// Export writes a profile to a new .tar.gz, and returns sentences about what it left out.
// mask hides the secrets that are known.
func Export(ctx context.Context, home config.Home, file string, mask func(string) string) ([]string, error) {
	files, links, err := archive.List(home.Dir, unshared)
	if err != nil {
		return nil, err
	}
	x := exporter{home: home, mask: mask}
	for _, link := range links {
		x.note("Left out the link %s.", link)
	}
	err = archive.Create(file, func(out io.Writer) error {
		packed := gzip.NewWriter(out)
		x.Writer = tar.NewWriter(packed)
		err := x.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: home.Profile + "/", Mode: 0o700, ModTime: time.Now()})
		for _, name := range files {
			if err = cmp.Or(err, ctx.Err()); err == nil {
				err = x.add(name)
			}
		}
		if err != nil {
			return err
		}
		return errors.Join(x.Close(), packed.Close())
	})
	return x.notes, err
}

type exporter struct {
	*tar.Writer
	home  config.Home
	mask  func(string) string
	size  int64
	notes []string
}

func (x *exporter) note(format string, args ...any) {
	x.notes = append(x.notes, fmt.Sprintf(format, args...))
}

func (x *exporter) add(name string) error {
	info, err := os.Stat(x.home.Path(name))
	if err != nil {
		return err
	} else if x.size += info.Size(); x.size > maxBytes {
		return fmt.Errorf("the profile is larger than the limit of %s; hermes backup takes any size", humanize.IBytes(maxBytes))
	}
	data, ok, err := x.content(name)
	if err != nil || !ok {
		return err
	}
	header := &tar.Header{Name: path.Join(x.home.Profile, name), Size: int64(len(data)), Mode: int64(info.Mode().Perm()), ModTime: info.ModTime()}
	if err = x.WriteHeader(header); err == nil {
		_, err = x.Write(data)
	}
	return err
}

func (x *exporter) content(name string) (data []byte, ok bool, err error) {
	if name == "config.yaml" {
		text, leftOut, err := config.Shareable(x.home, x.mask)
		if len(leftOut) > 0 {
			x.note("Left out of config.yaml: %s.", strings.Join(leftOut, ", "))
		}
		return []byte(text), true, err
	}
	if mayHoldCredentials(name) {
		x.note("Left out %s, which may hold credentials.", name)
		return nil, false, nil
	}
	if data, err = fsutil.ReadFile(x.home.Path(name), maxBytes); err != nil {
		return nil, false, err
	}
	text, _ := fsutil.Decode(data)
	switch masked := x.mask(text); {
	case strings.Contains(text, " PRIVATE KEY-----"), masked != text && !utf8.ValidString(text):
		x.note("Left out %s, which holds a secret.", name)
		return nil, false, nil
	case masked != text:
		x.note("Masked a secret in %s.", name)
		data, err = fsutil.Encode(masked, data)
	}
	return data, true, err
}

// Import makes a new profile of a file that Export wrote. Without a name, it takes that of the file's folder.
func Import(ctx context.Context, home config.Home, file, name string) (made config.Home, leftOut []string, err error) {
	parent := filepath.Join(home.Root, "profiles")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return made, nil, err
	}
	scratch, err := os.MkdirTemp(parent, ".hermes-")
	if err != nil {
		return made, nil, err
	}
	defer os.RemoveAll(scratch)
	if err := archive.Untar(ctx, file, scratch, archive.Limit{Bytes: maxBytes, Files: maxFiles}); err != nil {
		return made, nil, err
	}
	tops, _ := os.ReadDir(scratch)
	tops = slices.DeleteFunc(tops, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), "._") }) // from the tar of macOS
	if len(tops) != 1 || !tops[0].IsDir() {
		return made, nil, fmt.Errorf("%s is not a profile: it must hold one folder, and nothing beside it", file)
	}
	if name, err = home.FreeName(cmp.Or(name, tops[0].Name())); err != nil {
		return made, nil, fmt.Errorf("%w; choose another with --name", err)
	}
	dir := filepath.Join(scratch, tops[0].Name())
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if unshared(entry.Name()) {
			leftOut, err = append(leftOut, entry.Name()), errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	if err != nil {
		return made, nil, err
	} else if len(leftOut) > 0 && len(leftOut) == len(entries) {
		return made, nil, fmt.Errorf("%s is not a profile: it has no settings, persona, memory or skills", file)
	}
	made = home.Sibling(name)
	return made, leftOut, os.Rename(dir, made.Dir)
}
