package provider

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"hermes/e2e/modelserver"
)

func TestAnErrorNamesTheVariableAndHidesTheKey(t *testing.T) {
	r := vendorRig(t, "deepseek:deepseek-chat")
	e := r.fail(hello(), step{Status: 401, Error: "The key secret-key\nis wrong."})
	equal(t, "error", e.Error(), "DeepSeek: The key [key] is wrong (HTTP 401)")
	contains(t, e.Hint(), "DEEPSEEK_API_KEY")
}

func TestARedirectToAnotherServerIsNotFollowed(t *testing.T) {
	r, other := rigFor(t, modelserver.Messages), startServer(t)
	e := r.fail(hello(), step{Status: 307, Header: map[string]string{"Location": other.URL + "/messages"}})
	contains(t, e.Message, "redirects to "+other.URL)
	equal(t, "requests to the other", len(other.Requests()), 0)
}

func TestKeyCmd(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the command needs a Unix shell")
	}
	file := filepath.Join(t.TempDir(), "key")
	r := newRig(t, "model: {provider: box, default: m}\nproviders: {box: {base_url: '{url}', api_key: beaten, key_cmd: \"cat '"+file+"'\"}}")
	var told []string
	r.client.onSecret = func(key string) { told = append(told, key) }
	issue := func(key string) {
		r.server.RequireKey(key)
		if err := os.WriteFile(file, []byte(key+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	contains(t, r.fail(hello()).Message, "key_cmd failed")
	issue("two words")
	equal(t, "message", r.fail(hello()).Message, "key_cmd must print the key alone, but printed 2 words")

	issue("first")
	r.answer(hello(), step{Text: "OK"})
	r.answer(hello(), step{Text: "OK"})
	issue("second")
	r.answer(hello(), step{Text: "OK"})
	equal(t, "keys that the command was run for", told, []string{"first", "second"})
}

func TestEveryModelKeyIsKnownForMasking(t *testing.T) {
	cfg := parseConfig(t, `
model: {api_key: inline, default_headers: {Authorization: Bearer header, X-Team: blue}}
providers: {box: {key_env: BOX_KEY}, hub: {key_env: GH_TOKEN}}
model_aliases: {far: {api_key: '${UNSET}'}}
fallback_providers: [{provider: box, model: m, api_key: spare}]`, "BOX_KEY=box", "XAI_API_KEY=xai", "GH_TOKEN=gh", "EDITOR=vi")
	equal(t, "secrets", Secrets(cfg), []string{"box", "gh", "header", "inline", "spare", "xai"})
	for name, hidden := range map[string]bool{"BOX_KEY": true, "GEMINI_API_KEY": true, "GH_TOKEN": false} {
		equal(t, name+" is kept from commands", slices.Contains(KeyVars(cfg), name), hidden)
	}
}
