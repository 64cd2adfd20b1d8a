package mcp

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/golang-jwt/jwt/v5"
)

func TestSigningInWithAPrivateKey(t *testing.T) {
	r := newRig(t)
	key, err := rsa.GenerateKey(rand.Reader, 1024) // the quickest to make
	r.must(err)
	var current atomic.Int32
	toy := r.toyHandler("")
	address := r.serve(func(w http.ResponseWriter, req *http.Request) {
		self := "http://" + req.Host
		w.Header().Set("Content-Type", "application/json")
		switch req.URL.Path {
		case "/.well-known/oauth-protected-resource/mcp":
			fmt.Fprintf(w, `{"resource":"%s/mcp","authorization_servers":[%[1]q]}`, self)
		case "/.well-known/oauth-authorization-server":
			fmt.Fprintf(w, `{"issuer":%q,"token_endpoint":"%[1]s/token"}`, self)
		case "/token":
			token, err := jwt.Parse(req.FormValue("client_assertion"), func(*jwt.Token) (any, error) { return key.Public(), nil },
				jwt.WithAudience(self), jwt.WithIssuer("robot"), jwt.WithSubject("robot"), jwt.WithExpirationRequired())
			if err != nil || token.Header["kid"] != "k1" || req.FormValue("resource") != self+"/mcp" {
				http.Error(w, "unknown client", http.StatusUnauthorized)
				return
			}
			fmt.Fprintf(w, `{"access_token":"token-%d","token_type":"Bearer"}`, current.Load())
		default:
			if req.Header.Get("Authorization") != fmt.Sprint("Bearer token-", current.Load()) {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			toy.ServeHTTP(w, req)
		}
	})
	as := func(id, key string) *Server {
		return r.server(fmt.Sprintf("url: '%s/mcp', oauth: {grant: client_credentials, client_id: %s, key_id: k1, private_key: %q}", address, id, key))
	}
	text := string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	s := as("robot", text)
	pid := r.call(s, "pid")
	current.Add(1) // which revokes the token
	r.equal(r.call(s, "pid"), pid)

	r.fails(as("stranger", text), "pid", "gave no token", "unknown client")
	r.fails(as("robot", "~/key.pem"), "pid", "PEM form")
}
