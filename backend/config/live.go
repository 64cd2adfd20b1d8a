package config

import (
	"os"
	"slices"
	"sync"
)

// Live is a home's settings as its files have them now.
type Live struct {
	home Home
	// WithoutFile leaves config.yaml unread. It is for use before the first call.
	WithoutFile bool

	mu     sync.Mutex
	seen   []os.FileInfo
	config *Config
	err    error
}

// NewLive does no I/O; the files are read on first use.
func NewLive(home Home) *Live { return &Live{home: home} }

// Current returns the settings, read again if a file changed. While a file is
// broken it returns the error, along with the last settings that were good or
// else the defaults.
func (l *Live) Current() (*Config, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.stat()
	if l.config != nil && slices.EqualFunc(l.seen, now, unchanged) {
		return l.config, l.err
	}
	config, err := l.load()
	l.seen, l.err = now, err
	if err == nil {
		l.config = config
	} else if l.config == nil {
		l.config, _ = Parse("", nil) // the defaults always decode
		l.config.Home = l.home
	}
	return l.config, l.err
}

func (l *Live) files() []string {
	return []string{l.home.ConfigFile(), l.home.EnvFile(), l.home.GatewayFile(), l.home.legacyGatewayFile()}
}

// stat has nil for a file that is missing.
func (l *Live) stat() (infos []os.FileInfo) {
	for _, path := range l.files() {
		info, _ := os.Stat(path)
		infos = append(infos, info)
	}
	return infos
}

func (l *Live) load() (*Config, error) {
	if l.WithoutFile {
		return loadWith(l.home, "")
	}
	return Load(l.home)
}

// LastGood is Current for callers that must go on while a file is broken.
func (l *Live) LastGood() *Config {
	config, _ := l.Current()
	return config
}

func unchanged(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
