package provider

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
)

// behindOllama puts Ollama's list of loaded models before the rig's server.
func (r *rig) behindOllama(loaded string) {
	target, _ := url.Parse(strings.TrimSuffix(r.server.URL, "/v1"))
	mux := http.NewServeMux()
	mux.Handle("/v1/", httputil.NewSingleHostReverseProxy(target))
	mux.HandleFunc("GET /api/ps", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"models":[{"name":"other:8b","context_length":7},{"name":%q,"context_length":4096}]}`, loaded)
	})
	front := httptest.NewServer(mux)
	r.Cleanup(front.Close)
	r.configure("model: {default: test-model, provider: custom, base_url: '" + front.URL + "/v1'}")
}

// byOllama is a reply for which so many tokens of the request were kept.
func byOllama(kept int) step {
	return stream(delta(`"content":"Hi"`), finish("stop"),
		fmt.Sprintf(`{"system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":1}}`, kept), "[DONE]")
}

func TestARequestThatOllamaCutDownIsAnOverflow(t *testing.T) {
	long := request(user(strings.Repeat("word ", 4000)), assistant("Noted"), user("And?"))
	for name, c := range map[string]struct {
		request Request
		kept    int
	}{"tokens were dropped": {hello(), 4096}, "whole messages were": {long, 50}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "")
			r.behindOllama("test-model:latest")
			e := r.fail(c.request, byOllama(c.kept))
			equal(t, "kind", e.Kind, Overflow)
			contains(t, e.Hint(), "OLLAMA_CONTEXT_LENGTH")
			equal(t, "what is left in view", r.shown.Text, "")
			equal(t, "requests", r.count(), 1)
		})
	}
}

func TestOllamasWindowIsLearnedAsItChanges(t *testing.T) {
	r := newRig(t, "")
	thought := assistant("Noted")
	thought.Reasoning = strings.Repeat("hmm ", 9000)
	r.behindOllama("Test-Model")
	r.answer(request(user("Hello"), thought, user("And?")), byOllama(50))
	equal(t, "window", r.client.Info(r.routes()[0]).Window, 4096)

	r.client.catalog.learnWindow(r.routes()[0], 2048)
	r.answer(hello(), byOllama(3000))
	equal(t, "the raised window", r.client.Info(r.routes()[0]).Window, 4096)
}

func TestOllamasOwnCountBeatsAnEstimateThatIsALittleHigh(t *testing.T) {
	r := newRig(t, "")
	r.behindOllama("test-model")
	equal(t, "reply", r.answer(request(user(strings.Repeat("word ", 3500))), byOllama(3600)).Message.Text, "Hi")
}

func TestAReplyStandsWhereNoWindowCanBeLearned(t *testing.T) {
	r := rigFor(t, "chat_completions") // which has no such list
	equal(t, "reply", r.answer(hello(), byOllama(9000)).Message.Text, "Hi")
	r.behindOllama("unrelated")
	equal(t, "reply", r.answer(hello(), byOllama(9000)).Message.Text, "Hi")
	r.behindOllama("test-model")
	equal(t, "another server's reply", r.answer(request(user(strings.Repeat("word ", 4000))), step{Text: "Hi"}).Message.Text, "Hi")
}
