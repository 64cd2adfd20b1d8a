package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"hermes/backend/config"
	"hermes/backend/provider"
	"hermes/e2e/modelserver"
)

// A machine has a home and one model server, for which {url} stands in its files.
type machine struct {
	*testing.T
	home   config.Home
	server *modelserver.Server
}

func newMachine(t *testing.T, yaml, env string) *machine {
	t.Helper()
	// The keys of whoever runs the tests must not lead to a real provider.
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if slices.ContainsFunc([]string{"_API_KEY", "_TOKEN", "_BASE_URL"}, func(end string) bool { return strings.HasSuffix(name, end) }) {
			t.Setenv(name, "")
		}
	}
	dir := t.TempDir()
	m := &machine{t, config.Home{Root: dir, Dir: dir}, startServer(t)}
	t.Setenv("HERMES_LOCAL_SERVERS", m.server.URL)
	for path, text := range map[string]string{m.home.ConfigFile(): yaml, m.home.EnvFile(): env} {
		if text == "" {
			continue
		}
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "{url}", m.server.URL)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return m
}

func startServer(t *testing.T) *modelserver.Server {
	t.Helper()
	server, err := modelserver.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

// setup reads the files anew, as a restart would.
func (m *machine) setup() Setup {
	m.Helper()
	cfg, err := config.Load(m.home)
	if err != nil {
		m.Fatal(err)
	}
	client := provider.NewClient(provider.Options{})
	m.Cleanup(client.Close)
	return Setup{cfg, client}
}

func (m *machine) connect(e Endpoint, model string) {
	m.Helper()
	if err := m.setup().Connect(m.Context(), e, model); err != nil {
		m.Fatal(err)
	}
}

// wantDefault checks that the saved default is that model, and that server accepts it.
func (m *machine) wantDefault(server *modelserver.Server, model string) {
	m.Helper()
	s := m.setup()
	route, err := provider.Resolve(s.Config, config.Target{})
	if err != nil || route.Model != model || route.BaseURL != server.URL {
		m.Fatalf("the default is %s at %s (%v), want %s at %s", route, route.BaseURL, err, model, server.URL)
	}
	if err := s.Client.Check(m.Context(), route); err != nil {
		m.Errorf("%v, with:\n%s", err, read(m.home.ConfigFile()))
	}
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestOffersBeginWithWhatWasFound(t *testing.T) {
	m := newMachine(t, "", "DEEPSEEK_API_KEY=file-secret\nLM_API_KEY=")
	locked := startServer(t)
	locked.RequireKey("shell-secret")
	t.Setenv("OPENAI_API_KEY", "shell-secret")
	t.Setenv("OPENAI_BASE_URL", locked.URL) // even so, a probe carries no key
	t.Setenv("HERMES_LOCAL_SERVERS", "not an address, "+locked.URL+", "+strings.TrimSuffix(m.server.URL, "/v1"))

	offers := m.setup().Offers(t.Context())
	var found []string
	for _, o := range offers {
		if o.Found != "" {
			found = append(found, o.Endpoint.Provider+": "+o.Found)
		}
	}
	want := []string{"custom: Running at " + m.server.URL, "openai-api: OPENAI_API_KEY is in your environment", "deepseek: DEEPSEEK_API_KEY is in .env"}
	if !slices.Equal(found, want) {
		t.Errorf("found %q, want %q", found, want)
	}
	for _, o := range offers[len(found):] {
		if o.Local == (o.KeyURL != "") {
			t.Errorf("%s should either be local or say where to get a key", o.Name)
		}
	}
	if data, _ := json.Marshal(offers); strings.Contains(string(data), "secret") {
		t.Errorf("a key is in %s", data)
	}
}

func TestAFoundServerConnectsAsItIs(t *testing.T) {
	m := newMachine(t, "", "")
	m.server.SetModels(
		modelserver.Model{ID: "text-embedding-3"}, modelserver.Model{ID: "chat", Window: 8000},
		modelserver.Model{ID: "whisper-1"}, modelserver.Model{ID: "dallas-7b"})
	s := m.setup()
	offer := s.Offers(t.Context())[0]
	models, err := s.Models(t.Context(), offer.Endpoint)
	if want := []Model{{"chat", 8000}, {"dallas-7b", 0}}; err != nil || !slices.Equal(models, want) {
		t.Fatalf("got %v (%v), want %v", models, err, want)
	}
	m.connect(offer.Endpoint, "chat")
	m.wantDefault(m.server, "chat")
}

func TestATypedKeyIsSavedInEnvAndBeatsTheOldOne(t *testing.T) {
	for name, c := range map[string]struct {
		yaml, env string
		endpoint  Endpoint
	}{
		"a vendor":                   {"", "ANTHROPIC_BASE_URL={url}", Endpoint{Provider: "anthropic"}},
		"its second variable":        {"", "GEMINI_BASE_URL={url}\nGEMINI_API_KEY=stale", Endpoint{Provider: "gemini"}},
		"a key in the model section": {"model:\n  provider: xai\n  api_key: stale\n", "XAI_BASE_URL={url}", Endpoint{Provider: "xai"}},
		"a new address":              {"", "", Endpoint{Provider: "custom", BaseURL: "{url}"}},
		"a local server, moved":      {"", "", Endpoint{Provider: "vllm", BaseURL: "{url}"}},
		"the default's address":      {"model:\n  provider: custom\n  base_url: {url}\n  api_key: stale\n", "", Endpoint{Provider: "custom", BaseURL: "{url}"}},
		"a named provider":           {"providers:\n  box:\n    base_url: {url}\n    api_key: stale\n    key_cmd: echo stale\n", "", Endpoint{Provider: "box"}},
		"one in the older list":      {"custom_providers:\n  - name: box\n    base_url: {url}\n    api_key: stale\n", "", Endpoint{Provider: "box"}},
		"an unsupported default":     {"model:\n  provider: nous\n  base_url: https://inference-api.nousresearch.com/v1\n", "XAI_BASE_URL={url}", Endpoint{Provider: "xai"}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, c.yaml, c.env)
			m.server.RequireKey("typed-key")
			c.endpoint.Key, c.endpoint.BaseURL = " typed-key\n", strings.ReplaceAll(c.endpoint.BaseURL, "{url}", m.server.URL)
			m.connect(c.endpoint, "test-model")
			m.wantDefault(m.server, "test-model")
			if yaml := read(m.home.ConfigFile()); strings.Contains(yaml, "typed-key") {
				t.Errorf("the key is in config.yaml:\n%s", yaml)
			}
		})
	}
}

func TestASecondServerDoesNotGetTheFirstOnesKey(t *testing.T) {
	m, second := newMachine(t, "", ""), startServer(t)
	m.server.RequireKey("first-key")
	m.connect(Endpoint{"custom", m.server.URL, "first-key"}, "test-model")
	m.connect(Endpoint{Provider: "custom", BaseURL: second.URL}, "other-model")
	m.wantDefault(m.server, "test-model")
	for _, r := range second.Requests() {
		if got := r.Header.Get("Authorization"); got != "" {
			t.Errorf("the second server got %q", got)
		}
	}
	for _, g := range m.setup().Groups(t.Context()) {
		if g.Error != "" {
			t.Errorf("%s no longer works: %s", g.Name, g.Error)
		}
	}
}

func TestAnAddedProviderLeavesTheDefault(t *testing.T) {
	for name, c := range map[string]struct{ yaml, env string }{
		"an address":               {"model: {default: test-model, provider: custom, base_url: '{url}'}", ""},
		"a vendor told by its key": {"model: test-model", "XAI_API_KEY=first\nXAI_BASE_URL={url}"},
	} {
		for _, added := range []Endpoint{{Provider: "openrouter", Key: "second"}, {Provider: "lmstudio"}, {Provider: "custom"}} {
			t.Run(name+" and "+added.Provider, func(t *testing.T) {
				second := startServer(t)
				m := newMachine(t, c.yaml, c.env+"\nOPENROUTER_BASE_URL="+second.URL)
				if added.Key == "" {
					added.BaseURL = second.URL
				}
				m.connect(added, "other-model")
				m.wantDefault(m.server, "test-model")
				routes := provider.Configured(m.setup().Config)
				if len(routes) != 2 || routes[1].BaseURL != second.URL || routes[1].Model != "other-model" {
					t.Errorf("the providers are %v, with:\n%s", routes, read(m.home.ConfigFile()))
				}
			})
		}
	}
}

func TestAFailedCheckSavesNothing(t *testing.T) {
	for key, kind := range map[string]provider.Kind{"wrong": provider.Auth, "right": provider.Unavailable} {
		m := newMachine(t, "", "")
		m.server.RequireKey("right")
		m.server.Script(modelserver.Step{Bare: true, Status: 503})
		err := m.setup().Connect(t.Context(), Endpoint{"custom", m.server.URL, key}, "test-model")
		if e, ok := errors.AsType[*provider.Error](err); !ok || e.Kind != kind {
			t.Errorf("got %v, want a failure of the kind %s", err, kind)
		}
		if files, _ := os.ReadDir(m.home.Dir); len(files) > 0 {
			t.Errorf("saved %v", files)
		}
	}
}

func TestAModelThatOnlyThinksPassesTheCheck(t *testing.T) {
	m := newMachine(t, "", "")
	m.server.Respond(func(modelserver.Request) modelserver.Step { return modelserver.Step{Reasoning: "The user wants"} })
	m.connect(Endpoint{Provider: "custom", BaseURL: m.server.URL}, "test-model")
	m.wantDefault(m.server, "test-model")
}

func TestAnEmptyFieldIsAskedFor(t *testing.T) {
	m := newMachine(t, "", "")
	for _, c := range []struct {
		endpoint    Endpoint
		model, want string
	}{
		{Endpoint{Provider: "custom", BaseURL: m.server.URL}, " ", "choose a model"},
		{Endpoint{Provider: "custom"}, "m", "enter the server's address"},
		{Endpoint{Provider: "anthropic", Key: " "}, "m", "enter an API key"},
	} {
		if err := m.setup().Connect(t.Context(), c.endpoint, c.model); err == nil || err.Error() != c.want {
			t.Errorf("%+v gave %v, want %q", c.endpoint, err, c.want)
		}
	}
}

func TestGroupsListEachProviderOrSayWhyNot(t *testing.T) {
	m := newMachine(t, `
model: {provider: zed, default: unlisted}
providers:
  zed: {base_url: '{url}', api_key: right}
  box: {base_url: '{url}', api_key: wrong}`, "")
	m.server.RequireKey("right")
	const want = "[{zed zed [{unlisted 0} {test-model 128000} {other-model 32000}] } {box box [] box: Incorrect API key provided (HTTP 401)}]"
	if got := fmt.Sprint(m.setup().Groups(t.Context())); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
