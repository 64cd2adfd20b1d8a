package speech

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"hermes/backend/config"
)

// maxAnswer is about twenty minutes of speech.
const maxAnswer = 64 << 20

// A vendor is a service whose address and keys are known.
type vendor struct {
	url string
	// keys are the variables that may hold its key.
	keys []string
	// header carries the key, unless it is empty, which means a bearer token.
	header string
}

func vendors() map[string]vendor {
	return map[string]vendor{
		"openai":     {url: "https://api.openai.com/v1", keys: []string{"VOICE_TOOLS_OPENAI_KEY", "OPENAI_API_KEY"}},
		"groq":       {url: "https://api.groq.com/openai/v1", keys: []string{"GROQ_API_KEY"}},
		"mistral":    {url: "https://api.mistral.ai/v1", keys: []string{"MISTRAL_API_KEY"}},
		"elevenlabs": {url: "https://api.elevenlabs.io/v1", keys: []string{"ELEVENLABS_API_KEY"}, header: "xi-api-key"},
	}
}

type endpoint struct {
	vendor
	host, key string
	// keyAt says where a key for it goes.
	keyAt string
}

// endpoint works out how to reach a provider. A vendor's variable is never sent to an address of the user's.
func (s Service) endpoint(section, name string, p config.SpeechProvider) (endpoint, error) {
	e := endpoint{vendor: vendors()[name], key: p.APIKey, keyAt: section + "." + name + ".api_key"}
	own := e.url
	e.url = strings.TrimRight(cmp.Or(strings.TrimSpace(p.BaseURL), own), "/")
	u, err := url.Parse(e.url)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return e, fmt.Errorf("%s.%s.base_url should look like http://127.0.0.1:8000/v1", section, name)
	}
	if e.host = u.Host; e.url != own || e.key != "" {
		return e, nil
	}
	for _, variable := range e.keys {
		if key := strings.TrimSpace(s.Config.Env(variable)); key != "" && !s.Config.ForAnotherHost(variable, e.host) {
			e.key, e.keyAt = key, variable
			return e, nil
		}
	}
	return e, fmt.Errorf("%s.provider is %s, which needs %s in .env", section, name, e.keys[0])
}

func (e endpoint) postJSON(ctx context.Context, path string, body map[string]any) ([]byte, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	return e.post(ctx, path, "application/json", data)
}

func (e endpoint) post(ctx context.Context, path, contentType string, body []byte) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", contentType)
	if e.key != "" && e.header != "" {
		req.Header.Set(e.header, e.key)
	} else if e.key != "" {
		req.Header.Set("Authorization", "Bearer "+e.key)
	}
	// A redirect could take the key, and the user's voice, to another host.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), errors.Unwrap(err)) // the address may hold a password
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswer+1))
	switch {
	case err != nil:
		return nil, cmp.Or(context.Cause(ctx), err)
	case resp.StatusCode == http.StatusUnauthorized:
		return nil, fmt.Errorf("the key was refused; check %s", e.keyAt)
	case resp.StatusCode != http.StatusOK:
		return nil, failure(errors.New(resp.Status), complaint(answer))
	case len(answer) > maxAnswer:
		return nil, errors.New("its answer is over the limit of 64 MiB")
	}
	return answer, nil
}

// complaint picks the words out of an error's body.
func complaint(body []byte) string {
	var said struct{ Error, Detail struct{ Message string } }
	_ = json.Unmarshal(body, &said) // any other shape is shown as it is
	return cmp.Or(said.Error.Message, said.Detail.Message, strings.Join(strings.Fields(string(body)), " "))
}
