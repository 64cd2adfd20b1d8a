// Package hub fetches skills from elsewhere: a folder, a git repository or a
// URL. It also keeps the taps, which are the repositories that the user searches.
package hub

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/git"
	"hermes/backend/skill"
)

const maxDownload = 50 << 20

// Hub is a profile's.
type Hub struct {
	Home config.Home
	// Dir is what a relative path starts from.
	Dir string
	// Env is git's.
	Env func() []string
}

var (
	onGitHub  = regexp.MustCompile(`^(?:https://github\.com/)?(\w[\w-]*/[\w.-]+?)(?:\.git)?(?:/(?:tree|blob)/([^/]+))?(?:/(.*))?$`)
	isAddress = regexp.MustCompile(`^(\w+://|[\w.-]+@[\w.-]+:)`)
)

// place is a folder in a repository.
type place struct{ repo, branch, path string }

func locate(source string) (p place, ok bool) {
	source, p.path, _ = strings.Cut(source, "#")
	if m := onGitHub.FindStringSubmatch(source); m != nil {
		return place{"https://github.com/" + m[1], m[2], path.Join(strings.TrimSuffix(m[3], skill.Main), p.path)}, true
	}
	p.repo = source
	return p, isAddress.MatchString(source)
}

// Fetch gives use the files at a source, and a name for a skill at their top. No link leads out of them.
func (h Hub) Fetch(ctx context.Context, source string, use func(files fs.FS, name string) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, 3*time.Minute, errors.New("fetching took over 3 minutes"))
	defer cancel()
	local := fsutil.Abs(h.Dir, source)
	if fsutil.IsDir(local) {
		return inFolder(local, ".", filepath.Base(local), use)
	}
	if f, err := os.Open(local); err == nil {
		defer f.Close()
		if strings.EqualFold(filepath.Base(local), skill.Main) {
			return h.Fetch(ctx, filepath.Dir(local), use)
		}
		return inFile(f, filepath.ToSlash(local), use)
	}
	p, ok := locate(source)
	if u, err := url.Parse(source); err == nil && strings.HasPrefix(u.Scheme, "http") && p.branch == "" && isFile(u.Path) {
		return download(ctx, u, use)
	} else if !ok {
		return fmt.Errorf("%q is not a folder, a file, a URL or owner/repository", source)
	}
	return inTemp(func(dir string) error {
		if err := git.Clone(ctx, p.repo, p.branch, dir, h.Env); err != nil {
			return err
		}
		return inFolder(dir, path.Join(".", p.path), strings.TrimSuffix(path.Base(path.Join(p.repo, p.path)), ".git"), use)
	})
}

func isFile(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext == ".md" || ext == ".zip" || ext == ".skill"
}

func inTemp(use func(dir string) error) error {
	dir, err := os.MkdirTemp("", "hermes-skill-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return use(dir)
}

func inFolder(dir, sub, name string, use func(fs.FS, string) error) error {
	top, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer top.Close()
	root, err := top.OpenRoot(sub)
	if err != nil {
		return fmt.Errorf("there is no folder %q there", sub)
	}
	defer root.Close()
	return use(root.FS(), name)
}

func download(ctx context.Context, u *url.URL, use func(fs.FS, string) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("%s: %w", u.Host, errors.Unwrap(err)) // the whole URL may hold a token
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("%s answered %s", u.Host, response.Status)
	case response.ContentLength > maxDownload:
		return errTooLarge
	case strings.HasPrefix(response.Header.Get("Content-Type"), "text/html"):
		return errors.New("that address is a web page; give the one of the raw file")
	}
	return inFile(response.Body, u.Path, use)
}

var errTooLarge = errors.New("that is over the limit of 50 MiB")

// inFile takes a zip archive, or a lone SKILL.md by any name.
func inFile(r io.Reader, file string, use func(fs.FS, string) error) error {
	if !isFile(file) {
		return errors.New("a file must be a .md, a .zip or a .skill")
	}
	data, err := io.ReadAll(io.LimitReader(r, maxDownload+1))
	if err != nil {
		return err
	} else if len(data) > maxDownload {
		return errTooLarge
	}
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if !strings.EqualFold(path.Ext(file), ".md") {
		archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return err
		}
		return use(archive, name)
	}
	if strings.EqualFold(name, "skill") {
		name = path.Base(path.Dir(file))
	}
	return inTemp(func(dir string) error {
		if err := os.WriteFile(filepath.Join(dir, skill.Main), data, 0o600); err != nil {
			return err
		}
		return inFolder(dir, ".", name, use)
	})
}
