package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/auth/extauth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"hermes/backend/config"
	"hermes/backend/fsutil"
)

const (
	grantsDir    = "mcp-tokens"
	grantSuffix  = ".grant.json"
	oauthTimeout = 30 * time.Second
)

// ErrSignIn is in the error of whatever waits for a person to sign in.
var ErrSignIn = errors.New("it needs a sign-in")

// grant is what a sign-in leaves on disk. It holds all that renewing the token takes.
type grant struct {
	// URL is the one address that the token may be sent to.
	URL   string        `json:"url"`
	Token *oauth2.Token `json:"token,omitempty"`
	// Scopes are those that were granted, and any that the server has missed since.
	Scopes []string `json:"scopes,omitempty"`

	Resource     string           `json:"resource,omitempty"`
	TokenURL     string           `json:"token_url,omitempty"`
	ClientID     string           `json:"client_id,omitempty"`
	ClientSecret string           `json:"client_secret,omitempty"`
	AuthStyle    oauth2.AuthStyle `json:"auth_style,omitempty"`
}

func (g grant) secrets() []string {
	if g.Token == nil {
		return nil
	}
	return []string{g.Token.AccessToken, g.Token.RefreshToken, g.ClientSecret}
}

func readGrant(file string) (g grant) {
	if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &g) != nil {
		return grant{} // signing in mends it
	}
	return g
}

// Tokens returns the secrets of all of a profile's sign-ins.
func Tokens(home config.Home) (secrets []string) {
	entries, _ := os.ReadDir(home.Path(grantsDir)) // most profiles have none
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), grantSuffix) {
			secrets = append(secrets, readGrant(home.Path(grantsDir, entry.Name())).secrets()...)
		}
	}
	return secrets
}

func (s *Server) grantFile() string {
	return s.pool.Home.Path(grantsDir, url.QueryEscape(s.Name)+grantSuffix)
}

// loadGrant reads the file each time, since another process may have signed in or renewed the token.
func (s *Server) loadGrant() grant {
	g := readGrant(s.grantFile())
	if g.URL != s.Spec.URL {
		return grant{URL: s.Spec.URL}
	}
	s.pool.Secrets.Add(g.secrets()...)
	return g
}

// editGrant holds a lock across processes, because a refresh token may be good for one use only.
func (s *Server) editGrant(ctx context.Context, change func(*grant) error) error {
	file := s.grantFile()
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	lock := flock.New(file + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	g := s.loadGrant()
	if err := change(&g); err != nil {
		return err
	}
	s.pool.Secrets.Add(g.secrets()...)
	data, err := json.MarshalIndent(g, "", "  ")
	if err != nil {
		return err
	}
	return fsutil.WriteAtomic(file, data, 0o600)
}

// SignOut forgets the server's tokens.
func (s *Server) SignOut() error {
	defer s.pool.changed()
	defer s.Disconnect()
	if err := os.Remove(s.grantFile()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// authorizer returns what gets tokens without a person, or nil if the server takes none.
func (s *Server) authorizer(client *http.Client) (auth.OAuthHandler, error) {
	switch {
	case hasOwnAuthorization(s.Spec):
		return nil, nil
	case signsInAsItself(s.Spec) && s.Spec.OAuth.PrivateKey == "":
		return extauth.NewClientCredentialsHandler(&extauth.ClientCredentialsHandlerConfig{Credentials: registered(s.Spec.OAuth), HTTPClient: client})
	}
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if signsInAsItself(s.Spec) {
		return &asserter{settings: s.Spec.OAuth, client: client}, nil
	}
	return &keeper{s, client}, nil
}

func registered(o config.MCPOAuth) *oauthex.ClientCredentials {
	if o.ClientID == "" {
		return nil
	}
	c := &oauthex.ClientCredentials{ClientID: o.ClientID}
	if o.ClientSecret != "" {
		c.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: o.ClientSecret}
	}
	return c
}

// keeper uses and renews the stored token. It never opens a browser: nobody may be there.
type keeper struct {
	server *Server
	client *http.Client
}

func (k *keeper) TokenSource(ctx context.Context) (oauth2.TokenSource, error) {
	token := k.server.loadGrant().Token
	if token != nil && !token.Valid() && k.renew(ctx, token.AccessToken) == nil { // if not, the server's refusal says more
		token = k.server.loadGrant().Token
	}
	if token == nil {
		return nil, nil
	}
	return oauth2.StaticTokenSource(token), nil
}

func (k *keeper) Authorize(ctx context.Context, req *http.Request, resp *http.Response) error {
	if resp.StatusCode == http.StatusUnauthorized && k.server.loadGrant().Token != nil {
		err := k.renew(ctx, strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer "))
		if !errors.Is(err, ErrSignIn) {
			return err
		}
	}
	return k.server.signInError(resp.Header)
}

// renew replaces a token, unless somebody else just has.
func (k *keeper) renew(ctx context.Context, spent string) error {
	return k.server.editGrant(ctx, func(g *grant) error {
		if g.Token != nil && g.Token.AccessToken != spent {
			return nil
		} else if g.Token == nil || g.Token.RefreshToken == "" {
			return ErrSignIn
		}
		// The library's own renewal cannot name the resource, which the protocol requires.
		request := clientcredentials.Config{
			ClientID: g.ClientID, ClientSecret: g.ClientSecret, TokenURL: g.TokenURL, AuthStyle: g.AuthStyle,
			EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.Token.RefreshToken}, "resource": {g.Resource}},
		}
		// Giving up half way would lose the only good refresh token.
		token, err := request.Token(context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, k.client))
		if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok && slices.Contains([]int{200, 400, 401, 403}, refused.Response.StatusCode) {
			g.Token.RefreshToken, g.Token.Expiry = "", time.Time{}
			return nil
		} else if err != nil {
			return fmt.Errorf("its token could not be renewed: %w", plain(err))
		}
		token.RefreshToken = cmp.Or(token.RefreshToken, g.Token.RefreshToken)
		g.Token = token
		return nil
	})
}

// signInError also notes the scopes that the server missed, for the next sign-in to ask for.
func (s *Server) signInError(refusal http.Header) error {
	var err error
	if missed := strings.Fields(challengeParam(refusal, "scope")); len(missed) > 0 {
		err = s.editGrant(s.ctx, func(g *grant) error {
			g.Scopes = union(g.Scopes, missed)
			return nil
		})
	}
	return errors.Join(fmt.Errorf("%w: run `hermes mcp login %s`, or use Settings", ErrSignIn, s.Name), err)
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func challengeParam(h http.Header, name string) string {
	all, _ := oauthex.ParseWWWAuthenticate(h.Values("WWW-Authenticate")) // a garbled one says nothing
	for _, c := range all {
		if c.Scheme == "bearer" {
			return c.Params[name]
		}
	}
	return ""
}
