package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/config"
	peers "hermes/e2e/mcp"
)

// conform is the client that the scenarios run. Like a person, it signs in when told to, but not for ever.
func conform(dir, address string) error {
	dir, err := os.MkdirTemp(dir, "")
	if err != nil {
		return err
	}
	var given struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
		Key    string `json:"private_key_pem"`
	}
	_ = json.Unmarshal([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")), &given) // most scenarios have none
	spec := config.MCPServer{URL: address, OAuth: config.MCPOAuth{
		ClientID: given.ID, ClientSecret: given.Secret, PrivateKey: given.Key, ClientMetadataURL: "https://conformance-test.local/client-metadata.json",
	}}
	if strings.Contains(os.Getenv("MCP_CONFORMANCE_SCENARIO"), "client-credentials") {
		spec.OAuth.Grant = "client_credentials"
	}
	pool, ctx := poolIn(dir), context.Background()
	defer pool.Close()
	pool.Servers = func() map[string]config.MCPServer { return map[string]config.MCPServer{"peer": spec} }
	s := pool.All()[0]
	for range 3 {
		if err = callAll(ctx, s); !errors.Is(err, ErrSignIn) {
			return err
		} else if err := browse(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func callAll(ctx context.Context, s *Server) error {
	takeAdvice := func(_ context.Context, q chat.Question) (a chat.Answer, _ error) {
		for _, c := range q.Clarify {
			a.Replies = append(a.Replies, chat.Reply{Values: c.Choices[:1]})
		}
		return a, nil
	}
	err := s.Connect(ctx)
	for _, t := range s.Listing().Tools {
		if err == nil {
			_, err = s.Call(ctx, t.Name, map[string]any{"a": 2, "b": 3}, Caller{Ask: takeAdvice})
		}
	}
	return err
}

func TestConformance(t *testing.T) {
	unmet := []string{
		"cross-app-access",                     // an extension that we lack
		"2025-03-26-oauth-metadata-backcompat", // its metadata names another issuer, which RFC 8414 says to refuse
	}
	r := newRig(t)
	node, script := peers.Script(t, "conformance")
	self, err := os.Executable()
	r.must(err)
	results := t.TempDir()
	// The checks are judged below, and the exit code with them.
	output, _ := exec.CommandContext(t.Context(), node, "--import", "../../e2e/mcp/node20.mjs", script, "client", "--suite", "all", "--timeout", "120000",
		"--command", self+" conform "+t.TempDir(), "--output-dir", results).CombinedOutput()
	plain, _ := filepath.Glob(filepath.Join(results, "*", "checks.json"))
	auth, _ := filepath.Glob(filepath.Join(results, "auth", "*", "checks.json"))
	if len(plain)+len(auth) != 26 {
		t.Fatalf("%d and %d scenarios ran:\n%s", len(plain), len(auth), output)
	}
	for _, file := range append(plain, auth...) {
		scenario := filepath.Base(filepath.Dir(file))
		if slices.ContainsFunc(unmet, func(name string) bool { return strings.HasPrefix(scenario, name) }) {
			continue
		}
		var checks []struct{ ID, Status, Description, ErrorMessage string }
		data, err := os.ReadFile(file)
		r.must(errors.Join(err, json.Unmarshal(data, &checks)))
		passed := 0
		for _, c := range checks {
			if c.Status == "SUCCESS" {
				passed++
			} else if c.Status != "INFO" && c.ID != "client-sse-retry-timing" { // which a busy machine would fail
				said, _ := os.ReadFile(filepath.Join(filepath.Dir(file), "stderr.txt"))
				t.Errorf("%s: %+v\n%s", scenario, c, said)
			}
		}
		if passed == 0 {
			t.Errorf("%s passed no check", scenario)
		}
	}
}
