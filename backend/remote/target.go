// Package remote reaches the socket of a `hermes dashboard` on another machine, directly or through SSH.
package remote

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
	"unicode"

	"hermes/backend/config"
)

// The variables of .env that hold the last target.
const (
	urlVar   = "HERMES_REMOTE_URL"
	sshVar   = "HERMES_REMOTE_SSH"
	tokenVar = "HERMES_REMOTE_TOKEN"
)

// Target is a dashboard and the way to it.
type Target struct {
	// URL is the dashboard's address. With SSH, it is as seen from that machine.
	URL string `json:"url"`
	// SSH is a destination for the ssh program, or empty.
	SSH   string `json:"ssh"`
	Token string `json:"token"`
}

// Saved returns the target that Save stored.
func Saved(cfg *config.Config) Target {
	return Target{URL: cfg.Env(urlVar), SSH: cfg.Env(sshVar), Token: cfg.Env(tokenVar)}
}

// Save stores the target in .env, which is where secrets are guarded.
func (t Target) Save(home config.Home) error {
	// In this order, an interrupted save cannot leave a token beside another machine's address.
	for _, v := range [][2]string{{tokenVar, ""}, {urlVar, t.URL}, {sshVar, t.SSH}, {tokenVar, t.Token}} {
		if err := config.SetEnv(home, v[0], v[1]); err != nil {
			return err
		}
	}
	return nil
}

// Tidy checks a target as it was typed. It takes the token out of a pasted
// address, and without one uses saved's, if that is for the same machine.
func (t Target) Tidy(saved Target) (Target, error) {
	typed := strings.TrimSpace(t.URL)
	if !strings.Contains(typed, "://") {
		typed = "http://" + typed
	}
	u, err := url.Parse(typed)
	if err != nil || u.Hostname() == "" || u.User != nil || u.Scheme != "http" && u.Scheme != "https" {
		return t, errors.New("the address should look like http://127.0.0.1:9119")
	}
	t.URL, t.SSH = u.Scheme+"://"+u.Host+strings.TrimSuffix(u.EscapedPath(), "/"), strings.TrimSpace(t.SSH)
	t.Token = cmp.Or(strings.TrimSpace(t.Token), u.Query().Get("token"))
	if t.Token == "" && t.URL == saved.URL && t.SSH == saved.SSH {
		t.Token = saved.Token
	}
	switch {
	case strings.HasPrefix(t.SSH, "-") || strings.ContainsFunc(t.SSH, unicode.IsSpace):
		return t, errors.New("the SSH host should look like me@host, ssh://me@host:2222 or a name from ~/.ssh/config")
	case t.Token == "":
		return t, errors.New("the token is missing; paste the whole address that hermes dashboard printed")
	}
	return t, CheckToken(t.Token)
}

// CheckToken says why a dashboard's token will not do. It has to fit in a header, and be too long to guess.
func CheckToken(token string) error {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	if len(token) < 20 || len(token) > 200 || strings.Trim(token, allowed) != "" {
		return errors.New("a token is 20 to 200 letters, digits, - and _")
	}
	return nil
}

// Name says which machine it is.
func (t Target) Name() string {
	_, host, _ := strings.Cut(t.URL, "://")
	return cmp.Or(strings.TrimPrefix(t.SSH, "ssh://"), host)
}
