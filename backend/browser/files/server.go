// Package files serves previewed files to the browser, and says when they change.
//
// A file: URL would let a page show any file of the user's. Here each previewed
// folder is a site of its own, with an unguessable name under .localhost, and
// nothing outside it or hidden in it can be reached.
package files

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"hermes/backend/fsutil"
)

// Server starts listening when the first file is shared.
type Server struct {
	private func() func(path string) bool
	changed func(path string, usedBy func(url string) bool)

	mu      sync.Mutex
	http    *http.Server
	port    int
	watcher *watcher
	closed  bool
	// sites maps a host, with its port, to a folder.
	sites map[string]string
}

// NewServer takes a maker of tests for the files that must never be served, which
// may be nil, and a function to call when a file that was shared or served changes.
func NewServer(private func() func(string) bool, changed func(path string, usedBy func(url string) bool)) *Server {
	return &Server{private: private, changed: changed, sites: map[string]string{}}
}

// Share watches a file and, if it is for the browser, returns its URL. That
// opens the file's folder to it, or a folder above that is open already.
func (s *Server) Share(file string) (string, error) {
	if s.isPrivate(file) {
		return "", fmt.Errorf("%s holds secrets or is a live database, so it is not shown", file)
	}
	if KindOf(file).InBrowser() && hidden(filepath.Base(file)) {
		return "", fmt.Errorf("%s is a hidden file, which the browser is not given", file)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.start(); err != nil {
		return "", err
	}
	s.watcher.add(file)
	if !KindOf(file).InBrowser() {
		return "", nil
	}
	host := s.siteFor(file)
	name, err := filepath.Rel(s.sites[host], file)
	return (&url.URL{Scheme: "http", Host: host, Path: "/" + filepath.ToSlash(name)}).String(), err
}

// siteFor picks the nearest open folder, so that a page keeps its site. The
// folders that hold everything are no root for the projects inside them.
func (s *Server) siteFor(file string) (host string) {
	home, _ := os.UserHomeDir()
	for h, dir := range s.sites {
		name, _ := filepath.Rel(dir, filepath.Dir(file))
		general := fsutil.Within(dir, fsutil.Resolve(home)) || fsutil.Within(dir, fsutil.Resolve(os.TempDir()))
		fits := name == "." || fsutil.Within(dir, file) && !general && !hidden(filepath.ToSlash(name))
		if fits && len(dir) > len(s.sites[host]) {
			host = h
		}
	}
	if host == "" {
		host = fmt.Sprintf("%s.localhost:%d", strings.ToLower(rand.Text()), s.port)
		s.sites[host] = filepath.Dir(file)
	}
	return host
}

func (s *Server) start() (err error) {
	if s.closed {
		return http.ErrServerClosed
	}
	if s.http != nil {
		return nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	if s.watcher, err = newWatcher(s.report); err != nil {
		return errors.Join(err, listener.Close())
	}
	s.port = listener.Addr().(*net.TCPAddr).Port
	s.http = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: 10 * time.Second}
	go s.http.Serve(listener) //nolint:errcheck // it ends only by Close
	return nil
}

// Close stops serving and watching.
func (s *Server) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed = true; s.http != nil {
		_ = s.http.Close()
		s.watcher.close()
	}
}

func (s *Server) site(host string) (dir string, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	dir, ok = s.sites[host]
	return dir, ok
}

// Path returns the file that one of the server's URLs stands for.
func (s *Server) Path(link string) (string, bool) {
	u, err := url.Parse(link)
	if err != nil {
		return "", false
	}
	dir, ok := s.site(u.Host)
	return filepath.Join(dir, filepath.FromSlash(nameOf(u))), ok
}

func nameOf(u *url.URL) string {
	name := path.Clean("/" + u.Path)[1:]
	if name == "" || strings.HasSuffix(u.Path, "/") {
		return path.Join(name, "index.html")
	}
	return name
}

func hidden(name string) bool { return strings.Contains("/"+strings.ReplaceAll(name, `\`, "/"), "/.") }

func (s *Server) isPrivate(file string) bool { return s.private != nil && s.private()(file) }

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	dir, ok := s.site(r.Host)
	if !ok {
		http.NotFound(w, r)
		return
	}
	name := nameOf(r.URL)
	file := filepath.Join(dir, filepath.FromSlash(name))
	target, _ := filepath.Rel(dir, fsutil.Resolve(file)) // where any link leads
	if hidden(filepath.ToSlash(target)) || s.isPrivate(file) {
		http.Error(w, "A previewed page gets no hidden file, and none outside its folder.", http.StatusForbidden)
		return
	}
	s.watcher.add(file) // also if it is missing, since it may be written next
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		http.Redirect(w, r, "./"+path.Base(r.URL.EscapedPath())+"/", http.StatusFound)
		return
	} else if err != nil || !info.Mode().IsRegular() {
		http.Error(w, "There is no such file in the previewed folder.", http.StatusNotFound)
		return
	}
	f, err := os.OpenInRoot(dir, target)
	if err != nil {
		http.Error(w, "The file cannot be read.", http.StatusForbidden)
		return
	}
	defer f.Close()
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	w.Header().Set("X-Frame-Options", "SAMEORIGIN")
	w.Header().Set("Referrer-Policy", "same-origin")
	http.ServeContent(w, r, name, time.Time{}, f)
}

func (s *Server) report(file string) {
	s.changed(file, func(link string) bool {
		u, err := url.Parse(link)
		if err != nil {
			return false
		}
		dir, ok := s.site(u.Host)
		if !ok {
			return false
		}
		// Another page of the same folder is no part of this one.
		own, _ := s.Path(link)
		return own == file || fsutil.Within(dir, file) && !KindOf(file).InBrowser() && KindOf(file) != Markdown
	})
}
