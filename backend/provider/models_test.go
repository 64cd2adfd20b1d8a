package provider

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"hermes/backend/config"
	"hermes/e2e/modelserver"
)

// serveList answers GET requests by their query, and counts them.
func serveList(t *testing.T, pages map[string]string) (url string, count *atomic.Int32) {
	t.Helper()
	count = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count.Add(1)
		if page, ok := pages[r.URL.RawQuery]; ok {
			_, _ = io.WriteString(w, page)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, count
}

func TestListsOfModels(t *testing.T) {
	for name, c := range map[string]struct {
		settings string
		pages    map[string]string
		want     []ModelInfo
	}{
		"a router's": {"", map[string]string{"": `{"data":[
			{"id":"a","name":"A","context_length":9000,"top_provider":{"max_completion_tokens":500},"architecture":{"input_modalities":["text"]},
			 "pricing":{"prompt":"0.000003","completion":"0.000015","input_cache_read":"0.0000003"}},
			{"id":"auto","context_length":null,"pricing":{"prompt":"-1","completion":"-1"}}]}`},
			[]ModelInfo{
				{ID: "a", Name: "A", Window: 9000, MaxOutput: 500, Vision: new(false), Pricing: &config.Pricing{Input: 3, Output: 15, CacheRead: 0.3}},
				{ID: "auto"},
			}},
		"local servers'": {"", map[string]string{"": `[{"id":"a","max_model_len":4096,"pricing":{"input":2}},{"id":"models/b","meta":{"n_ctx":512}}]`},
			[]ModelInfo{{ID: "a", Window: 4096}, {ID: "b", Window: 512}}},
		"in pages": {"api_mode: anthropic_messages", map[string]string{
			"":           `{"data":[{"id":"a","max_input_tokens":1000}],"has_more":true,"last_id":"a"}`,
			"after_id=a": `{"data":[{"id":"b"}],"has_more":true}`,
			"after_id=b": `{"data":[{"id":"b"}],"has_more":true}`,
		}, []ModelInfo{{ID: "a", Window: 1000}, {ID: "b"}}},
		"with no model yet":  {"", map[string]string{"": `{"object":"list","data":null}`}, nil},
		"only in the config": {"models: [b, a]", nil, []ModelInfo{{ID: "a"}, {ID: "b"}}},
	} {
		t.Run(name, func(t *testing.T) {
			url, _ := serveList(t, c.pages)
			r := newRig(t, "model: {provider: box, default: m}\nproviders:\n  box:\n    base_url: "+url+"\n    "+c.settings)
			models, err := r.client.Models(t.Context(), r.routes()[0])
			equal(t, "error", err, nil)
			equal(t, "models", encode(models), encode(c.want))
		})
	}
}

func TestFactsComeFromTheConfigThenTheListThenTheTable(t *testing.T) {
	url, fetches := serveList(t, map[string]string{"": `{"data":[{"id":"gpt-5","context_length":2000,"pricing":{"prompt":"0.000002","completion":"0"}}]}`})
	yaml := "model:\n  provider: openai-api\n  default: gpt-5\n  base_url: " + url
	r := newRig(t, yaml)
	facts := func(c *Client) string {
		info := c.Info(r.routes()[0])
		return fmt.Sprint(info.Window, info.Pricing.Input, info.MaxOutput)
	}
	equal(t, "from the table", facts(r.client), "400000 1.25 128000")

	if err := os.WriteFile(r.client.catalog.path(r.routes()[0]), []byte(`{"fetched":`), 0o600); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		restarted := NewClient(Options{CacheDir: r.client.catalog.dir})
		restarted.Refresh(t.Context(), r.routes()[0])
		restarted.Close()
		equal(t, "from the list", facts(restarted), "2000 2 128000")
		r.client = restarted
	}
	equal(t, "fetches, one being for the broken file", fetches.Load(), 1)

	r.configure(yaml + "\n  context_length: 3000\n  pricing: {input: 3}")
	equal(t, "from the config", facts(r.client), "3000 3 128000")
}

func TestTheTableKnowsOnlyWhatItLists(t *testing.T) {
	maker, _ := vendorNamed("anthropic")
	router, _ := vendorNamed("openrouter")
	for _, c := range []struct {
		vendor Vendor
		id     string
		window int
		priced bool
	}{
		{maker, "claude-haiku-4-5-20251001", 200_000, true},
		{router, "anthropic/claude-haiku-4.5", 200_000, false},
		{maker, "claude-haiku-9", 0, false},
	} {
		info := bundledInfo(c.vendor, c.id)
		equal(t, c.id, fmt.Sprint(info.Window, info.Pricing != nil), fmt.Sprint(c.window, c.priced))
	}
}

func TestCost(t *testing.T) {
	const priced = ", pricing: {input: 2, output: 10, cache_read: 0.5}"
	const counts = `"prompt_tokens":1600,"completion_tokens":100,"prompt_tokens_details":{"cached_tokens":400,"cache_write_tokens":200}`
	for name, c := range map[string]struct {
		settings, usage string
		microdollars    float64
	}{
		"by the config":               {priced, counts, 1000*2 + 400*0.5 + 200*2 + 100*10},
		"by the server":               {"", counts + `,"cost":0.25`, 250_000},
		"the config beats a server":   {priced, counts + `,"cost":0.25`, 3600},
		"with one's own key behind":   {"", counts + `,"cost":0.01,"is_byok":true,"cost_details":{"upstream_inference_cost":0.2}`, 210_000},
		"reasoning only in the total": {priced, `"prompt_tokens":10,"completion_tokens":5,"total_tokens":110`, 10*2 + 100*10},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "model: {default: m, base_url: '{url}'"+c.settings+"}")
			usage := r.answer(hello(), stream(delta(`"content":"Hi"`), finish("stop"), `{"usage":{`+c.usage+`}}`)).Usage
			equal(t, "microdollars", math.Round(usage.Cost*1e6), c.microdollars)
			equal(t, "unpriced", usage.Unpriced, 0)
		})
	}
}

func TestUsageIsEstimatedIfTheServerSendsNone(t *testing.T) {
	usage := rigFor(t, modelserver.ChatCompletions).answer(hello(), stream(delta(`"content":"Hello there."`), finish("stop"))).Usage
	if usage.Input != Estimate(hello()) || usage.Output == 0 || usage.Unpriced != 1 {
		t.Errorf("got %+v", usage)
	}
}

func TestAListOfModelsPastTheLimitIsRefusedUnread(t *testing.T) {
	endless := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, err := io.WriteString(w, `{"data":[`)
		for models := strings.Repeat(`{"id":"a"},`, 10_000); err == nil; {
			_, err = io.WriteString(w, models)
		}
	}))
	t.Cleanup(endless.Close)
	r := newRig(t, "model: {provider: custom, default: m, base_url: '"+endless.URL+"'}")
	models, err := r.client.Models(t.Context(), r.routes()[0])
	if models != nil || !strings.Contains(fmt.Sprint(err), "list of models: it is larger than the limit of 16 MiB") {
		t.Errorf("got %d models and %v", len(models), err)
	}
}
