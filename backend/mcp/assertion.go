package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"hermes/backend/config"
)

// asserter signs in as itself with a private key (RFC 7523), which the library does only with a secret.
type asserter struct {
	settings config.MCPOAuth
	client   *http.Client

	mu    sync.Mutex
	token *oauth2.Token
	// scopes are all that the server has asked for so far.
	scopes []string
}

// TokenSource gives none once the token has expired. The server's refusal then leads to a new one.
func (a *asserter) TokenSource(context.Context) (oauth2.TokenSource, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.token.Valid() {
		return nil, nil
	}
	return oauth2.StaticTokenSource(a.token), nil
}

func (a *asserter) Authorize(ctx context.Context, req *http.Request, refusal *http.Response) error {
	resource, issuer, err := discover(ctx, a.client, req.URL, refusal.Header)
	if err != nil {
		return err
	}
	assertion, err := signAssertion(a.settings, issuer.Issuer)
	if err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	asked := cmp.Or(a.settings.Scope, challengeParam(refusal.Header, "scope"), strings.Join(resource.ScopesSupported, " "))
	a.scopes = union(a.scopes, strings.Fields(asked))
	request := clientcredentials.Config{
		ClientID: a.settings.ClientID, TokenURL: issuer.TokenEndpoint, Scopes: a.scopes, AuthStyle: oauth2.AuthStyleInParams,
		EndpointParams: url.Values{
			"resource": {resource.Resource}, "client_assertion": {assertion},
			"client_assertion_type": {"urn:ietf:params:oauth:client-assertion-type:jwt-bearer"},
		},
	}
	if a.token, err = request.Token(context.WithValue(ctx, oauth2.HTTPClient, a.client)); err != nil {
		return fmt.Errorf("it gave no token for oauth.private_key: %w", plain(err))
	}
	return nil
}

// discover finds who issues a server's tokens, in the places and the order that the protocol gives.
func discover(ctx context.Context, client *http.Client, server *url.URL, refusal http.Header) (*oauthex.ProtectedResourceMetadata, *oauthex.AuthServerMeta, error) {
	origin := server.Scheme + "://" + server.Host
	root := origin + "/.well-known/oauth-protected-resource"
	for _, place := range []struct{ address, resource string }{
		{challengeParam(refusal, "resource_metadata"), server.String()}, {root + server.EscapedPath(), server.String()}, {root, origin},
	} {
		resource, err := oauthex.GetProtectedResourceMetadata(ctx, place.address, place.resource, client)
		if err != nil || resource == nil || len(resource.AuthorizationServers) == 0 {
			continue
		}
		if issuer, err := auth.GetAuthServerMetadata(ctx, resource.AuthorizationServers[0], client); err != nil || issuer != nil {
			return resource, issuer, err
		}
	}
	return nil, nil, errors.New("it does not say who issues its tokens")
}

// signAssertion addresses it to the issuer, whose metadata has been checked, so that no other would take it.
func signAssertion(o config.MCPOAuth, issuer string) (string, error) {
	method, key, err := parseKey(o.PrivateKey)
	if err != nil {
		return "", err
	}
	now := time.Now()
	token := jwt.NewWithClaims(method, jwt.MapClaims{
		"iss": o.ClientID, "sub": o.ClientID, "aud": issuer, "jti": rand.Text(), "iat": now.Unix(), "exp": now.Add(5 * time.Minute).Unix(),
	})
	if o.KeyID != "" {
		token.Header["kid"] = o.KeyID
	}
	return token.SignedString(key)
}

func parseKey(pem string) (jwt.SigningMethod, any, error) {
	if key, err := jwt.ParseRSAPrivateKeyFromPEM([]byte(pem)); err == nil {
		return jwt.SigningMethodRS256, key, nil
	}
	if key, err := jwt.ParseECPrivateKeyFromPEM([]byte(pem)); err == nil && key.Params().BitSize == 256 {
		return jwt.SigningMethodES256, key, nil
	}
	return nil, nil, errors.New("oauth.private_key must be the text of an RSA or P-256 key in PEM form, with its line breaks and no passphrase")
}
