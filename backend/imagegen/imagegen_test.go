package imagegen

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/config"
)

func painter(t *testing.T, settings string, env map[string]string) (Painter, error) {
	delete(env, "")
	cfg, err := config.Parse(settings, env)
	if err != nil {
		t.Fatal(err)
	}
	return For(cfg)
}

// paint has a service give the replies in turn, and returns its requests with the outcome. At "stop", the user does.
func paint(t *testing.T, service, model string, r Request, replies ...string) string {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var mu sync.Mutex
	var log []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		reply := replies[len(log)]
		log = append(log, strings.TrimSpace(fmt.Sprint(r.Header.Get("Authorization"), " ", r.Method, " ", r.URL, " ", string(body))))
		if reply == "stop" {
			stop()
		} else if strings.Contains(reply, "detail") {
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
		_, _ = io.WriteString(w, strings.ReplaceAll(reply, "$HERE", "http://"+r.Host))
	}))
	p, err := painter(t, fmt.Sprintf("image_gen: {provider: %s, model: %q}", service, model),
		map[string]string{"FAL_KEY": "f", "FAL_BASE_URL": server.URL, "OPENAI_API_KEY": "o", "OPENAI_BASE_URL": server.URL})
	if err != nil {
		t.Fatal(err)
	}
	address, err := p.Paint(ctx, r)
	server.Close()
	return strings.Join(append(log, fmt.Sprint(address, " ", err)), "\n")
}

func TestPainting(t *testing.T) {
	const (
		queued = `{"status_url":"$HERE/r/status","response_url":"$HERE/r","cancel_url":"$HERE/r/cancel"}`
		done   = `{"status":"COMPLETED"}`
	)
	cat := Request{Prompt: "cat"}
	edit := Request{Prompt: "hat", Sources: []chat.Image{{MediaType: "image/png", Data: []byte("abc")}}}
	for want, got := range map[string]string{
		`Bearer o POST /images/generations {"model":"gpt-image-2","prompt":"cat","size":"1536x1024"}` + "\ndata:;base64,QQ== <nil>": paint(
			t, "openai", "fal-ai/other", cat, `{"data":[{"b64_json":"QQ=="}]}`),
		`/images/edits {"images":[{"image_url":"data:image/png;base64,YWJj"}],"model":"gpt-image-2","prompt":"hat","quality":"low"}`: paint(
			t, "openai", "gpt-image-2-low", edit, `{}`),
		"OpenAI returned no image": paint(t, "openai", "", cat, `{"data":[]}`),
		`Key f POST /fal-ai/flux-2/klein/9b {"aspect_ratio":"16:9","image_size":"landscape_16_9","prompt":"cat"}` +
			"\nKey f GET /r/status\nKey f GET /r/status\nKey f GET /r\nu <nil>": paint(t, "fal", "", cat, queued, `{"status":"IN_QUEUE"}`, done, `{"images":[{"url":"u"}]}`),
		`POST /a/b/edit {"image_urls":["data:image/png;base64,YWJj"],"prompt":"hat"}`: paint(t, "fal", "a/b", edit, queued, done, `{}`),
		"FAL answered 422: Too long": paint(t, "fal", "", cat, queued, done, `{"detail":[{"loc":["body"],"msg":"Too long"}]}`),
		"withheld":                   paint(t, "fal", "", cat, queued, done, `{"images":[{"url":"u"}],"has_nsfw_concepts":[true]}`),
		"PUT /r/cancel":              paint(t, "fal", "", cat, queued, "stop", `{}`),
		"no place in its own queue":  paint(t, "fal", "", cat, `{"status_url":"elsewhere"}`),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func TestAKeyGoesOnlyToItsOwnService(t *testing.T) {
	for _, c := range []struct{ settings, variable, want string }{
		{"", "", "https://api.openai.com/v1 <nil>"},
		{"", "FAL_KEY", "https://queue.fal.run <nil>"},
		{"", "OPENAI_BASE_URL", "needs an image service"},
		{"image_gen: {provider: openai}", "OPENAI_BASE_URL", "https://other.example <nil>"},
		{"image_gen: {provider: openai}\nmodel: {base_url: 'https://other.example', key_env: OPENAI_API_KEY}", "", "a key of its own"},
		{"image_gen: {provider: fal}", "", "fal.ai/dashboard/keys"},
		{"image_gen: {provider: krea}", "FAL_KEY", "only fal and openai"},
	} {
		p, err := painter(t, c.settings, map[string]string{"OPENAI_API_KEY": "o", c.variable: "https://other.example"})
		if got := fmt.Sprint(p.URL, " ", err); !strings.Contains(got, c.want) {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}
