package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"hermes/e2e/modelserver"
)

// runHermes times each click at the model server, from one request to the next.
// That includes storing the call and its result, which the peer does not do.
func (l lab) runHermes(ctx context.Context, program string) ([]sample, error) {
	model, err := modelserver.Start()
	if err != nil {
		return nil, err
	}
	defer model.Close()
	config := fmt.Sprintf("model: {provider: custom, base_url: %q, default: instant}\nbrowser: {executable: %q, args: [%q]}\n",
		model.URL, l.browser, "--proxy-server="+l.proxy)
	if err := os.WriteFile(filepath.Join(l.dir, "config.yaml"), []byte(config), 0o600); err != nil {
		return nil, err
	}
	script := func(tool, name, value string) {
		model.Script(modelserver.Step{Calls: []modelserver.Call{{Name: tool, Args: map[string]string{name: value}}}})
	}
	script("browser_navigate", "url", l.page)
	for click := range clicks {
		script("browser_click", "ref", fmt.Sprint("btn-ship-", rowOf(click)-1))
	}
	model.Script(modelserver.Step{Text: "Done."})

	if program, err = filepath.Abs(program); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, "-z", "Ship the orders.")
	cmd.Dir, cmd.Env = l.dir, append(l.env(), "HERMES_HOME="+l.dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", program, err, out)
	}
	requests := model.Requests()
	if len(requests) != clicks+2 {
		return nil, fmt.Errorf("%s made %d requests for %d clicks", program, len(requests), clicks)
	}
	var samples []sample
	for click, r := range requests[2:] {
		if err := checkReply(click, r.Last().Text); err != nil {
			return nil, err
		}
		samples = append(samples, sample{r.At.Sub(requests[click+1].At), len(r.Last().Text)})
	}
	return samples, nil
}
