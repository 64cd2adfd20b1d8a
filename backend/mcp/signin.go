package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

const signInTimeout = 10 * time.Minute

// signIn is one visit to a server's page of consent.
type signIn struct {
	cancel context.CancelFunc
	// page is set when shown is closed, and err when done is.
	page        *url.URL
	err         error
	shown, done chan struct{}
	answers     chan url.Values
}

// BeginSignIn returns the page that a person must visit. It replaces any sign-in that is under way.
func (s *Server) BeginSignIn(ctx context.Context) (page string, err error) {
	switch err := Check(s.Spec); {
	case err != nil:
		return "", err
	case s.Spec.URL == "":
		return "", errors.New("it is a program on this computer, which takes its keys from env")
	case hasOwnAuthorization(s.Spec) || signsInAsItself(s.Spec):
		return "", errors.New("its settings hold its credentials, so there is nothing to sign in to")
	}
	life, cancel := context.WithTimeoutCause(s.ctx, signInTimeout, fmt.Errorf("nobody signed in within %v", signInTimeout))
	in := &signIn{cancel: cancel, shown: make(chan struct{}), done: make(chan struct{}), answers: make(chan url.Values, 1)}
	s.CancelSignIn()
	if !s.pool.start(func() {
		defer close(in.done)
		defer cancel()
		in.err = s.authorize(life, in)
	}) {
		cancel()
		return "", errStopped
	}
	s.mu.Lock()
	s.signIn = in
	s.mu.Unlock()
	select {
	case <-in.shown:
		return in.page.String(), nil
	case <-in.done:
		return "", in.err
	case <-ctx.Done():
		cancel()
		return "", ctx.Err()
	}
}

func (s *Server) latestSignIn() (*signIn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.signIn == nil {
		return nil, errors.New("no sign-in has begun")
	}
	return s.signIn, nil
}

// CancelSignIn gives up a sign-in, if one is under way.
func (s *Server) CancelSignIn() {
	if in, err := s.latestSignIn(); err == nil {
		in.cancel()
		<-in.done
	}
}

// AwaitSignIn returns once the tokens are saved.
func (s *Server) AwaitSignIn(ctx context.Context) error {
	in, err := s.latestSignIn()
	if err != nil {
		return err
	}
	select {
	case <-in.done:
		return in.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// PasteSignIn takes the address that the browser ended on, for when that runs on another computer.
func (s *Server) PasteSignIn(address string) error {
	in, err := s.latestSignIn()
	if err != nil {
		return err
	}
	if u, err := url.Parse(strings.TrimSpace(address)); err != nil || !in.answer(u.Query()) {
		return errors.New("that is not the address that this sign-in ended on")
	}
	return nil
}

// answer accepts only what belongs to this sign-in, since any page can call the port.
func (in *signIn) answer(query url.Values) bool {
	select {
	case <-in.shown:
	default:
		return false
	}
	if query.Get("state") != in.page.Query().Get("state") || !query.Has("code") && !query.Has("error") {
		return false
	}
	select {
	case in.answers <- query:
	default: // the page was loaded twice
	}
	return true
}

func (in *signIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !in.answer(r.URL.Query()) {
		http.Error(w, "This is not the sign-in that Hermes is waiting for.", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	fmt.Fprintln(w, "You can close this page and go back to Hermes.")
}

func (in *signIn) fetchCode(ctx context.Context, args *auth.AuthorizationArgs) (_ *auth.AuthorizationResult, err error) {
	if in.page, err = url.Parse(args.URL); err != nil || !isWeb(in.page) {
		return nil, errors.New("its sign-in page is not a web address")
	}
	close(in.shown)
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case query := <-in.answers:
		if query.Has("error") {
			return nil, fmt.Errorf("the sign-in was refused: %s", cmp.Or(query.Get("error_description"), query.Get("error")))
		}
		return &auth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state"), Iss: query.Get("iss")}, nil
	}
}

func (s *Server) authorize(ctx context.Context, in *signIn) error {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", s.Spec.OAuth.RedirectPort))
	if err != nil {
		return err
	}
	callback := &http.Server{Handler: in, ReadHeaderTimeout: oauthTimeout}
	go callback.Serve(listener) //nolint:errcheck // it ends when it is closed
	defer func() {
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
		defer cancel()
		_ = callback.Shutdown(grace) // lets the page be sent
		callback.Close()
	}()
	client := &http.Client{Transport: newHTTPTransport(), Timeout: oauthTimeout}
	defer client.CloseIdleConnections()
	handler, err := auth.NewAuthorizationCodeHandler(s.codeFlow(ctx, in, client, "http://"+listener.Addr().String()+"/callback"))
	if err != nil {
		return err
	}
	req, refusal, err := s.knock(ctx, client)
	if err != nil {
		return plain(err)
	}
	defer refusal.Body.Close()
	if err := handler.Authorize(ctx, req, refusal); err != nil {
		return err
	}
	s.Disconnect()
	s.pool.changed()
	return nil
}

// knock asks without a token, since the refusal says where to sign in. A server that lets anybody in is searched the standard way.
func (s *Server) knock(ctx context.Context, client *http.Client) (*http.Request, *http.Response, error) {
	method, body := http.MethodPost, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	if isSSE(s.Spec) {
		method, body = http.MethodGet, ""
	}
	req, err := http.NewRequestWithContext(ctx, method, s.Spec.URL, strings.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	_, resp, err := (&credentials{server: s, base: client.Transport}).send(req, req.Body)
	if err != nil {
		return nil, nil, err
	}
	resp.Body.Close()
	return req, &http.Response{StatusCode: http.StatusUnauthorized, Header: resp.Header, Body: http.NoBody}, nil
}

func (s *Server) codeFlow(ctx context.Context, in *signIn, client *http.Client, redirect string) *auth.AuthorizationCodeHandlerConfig {
	o := s.Spec.OAuth
	flow := &auth.AuthorizationCodeHandlerConfig{
		Client: client, RedirectURL: redirect, AuthorizationCodeFetcher: in.fetchCode, RequestRefreshToken: true, AcceptUnadvertisedIss: true,
		PreregisteredClient: registered(o),
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "Hermes", RedirectURIs: []string{redirect}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}},
		ScopeFilter: func(asked []string) []string {
			if o.Scope != "" {
				return strings.Fields(o.Scope)
			}
			return union(asked, s.loadGrant().Scopes)
		},
		NewTokenSource: func(_ context.Context, c *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			return oauth2.StaticTokenSource(token), s.editGrant(ctx, func(g *grant) error {
				*g = grant{
					URL: s.Spec.URL, Token: token, Scopes: c.Scopes, Resource: in.page.Query().Get("resource"),
					TokenURL: c.Endpoint.TokenURL, ClientID: c.ClientID, ClientSecret: c.ClientSecret, AuthStyle: c.Endpoint.AuthStyle,
				}
				return nil
			})
		},
	}
	if o.ClientMetadataURL != "" {
		flow.ClientIDMetadataDocumentConfig = &auth.ClientIDMetadataDocumentConfig{URL: o.ClientMetadataURL}
	}
	return flow
}
