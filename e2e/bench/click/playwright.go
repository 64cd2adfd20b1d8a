package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"
)

var shipButton = regexp.MustCompile(`button "Ship".*\[ref=(\w+)\]`)

// runPlaywright times a click and the snapshot that shows its result. The server
// is tuned for speed: it neither waits after a click nor takes a snapshot unasked.
func (l lab) runPlaywright(ctx context.Context, cli string) ([]sample, error) {
	s, stop, err := l.startPlaywright(ctx, cli)
	if err != nil {
		return nil, err
	}
	defer stop()
	s.call("browser_navigate", map[string]string{"url": l.page})
	buttons := shipButton.FindAllStringSubmatch(s.call("browser_snapshot", map[string]string{}), -1)
	if s.err == nil && len(buttons) != rows {
		s.err = fmt.Errorf("its snapshot has %d of %d buttons", len(buttons), rows)
	}
	var samples []sample
	for click := 0; click < clicks && s.err == nil; click++ {
		start := time.Now()
		reply := s.call("browser_click", map[string]string{"element": "Ship", "target": buttons[rowOf(click)-1][1]})
		reply += s.call("browser_snapshot", map[string]string{})
		if samples = append(samples, sample{time.Since(start), len(reply)}); s.err == nil {
			s.err = checkReply(click, reply)
		}
	}
	if s.err != nil {
		return nil, fmt.Errorf("%s: %w", cli, s.err)
	}
	return samples, nil
}

func (l lab) startPlaywright(ctx context.Context, cli string) (s *server, stop func(), err error) {
	if cli, err = filepath.Abs(cli); err != nil {
		return nil, nil, err
	}
	// Its own proxy option would send loopback there too.
	config := filepath.Join(l.dir, "playwright.json")
	if err := os.WriteFile(config, fmt.Appendf(nil, `{"browser":{"launchOptions":{"args":[%q]}}}`, "--proxy-server="+l.proxy), 0o600); err != nil {
		return nil, nil, err
	}
	cmd := exec.CommandContext(ctx, "node", cli, "--headless", "--isolated", "--executable-path", l.browser, "--config", config,
		"--timeout-settle", "0", "--snapshot-mode", "none")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	cmd.Dir, cmd.Env, cmd.Stderr = l.dir, l.env(), os.Stderr
	var in io.WriteCloser
	out, err := cmd.StdoutPipe()
	if err == nil {
		in, err = cmd.StdinPipe()
	}
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, nil, err
	}
	s = &server{to: json.NewEncoder(in), from: json.NewDecoder(out)}
	s.request("initialize", map[string]any{
		"protocolVersion": "2025-06-18", "capabilities": struct{}{}, "clientInfo": map[string]string{"name": "click", "version": "1"},
	})
	s.send(map[string]any{"method": "notifications/initialized"})
	return s, func() { _, _ = in.Close(), cmd.Wait() }, nil
}

// server is an MCP server on a pipe. After its first error it does nothing.
type server struct {
	to     *json.Encoder
	from   *json.Decoder
	lastID int
	err    error
}

func (s *server) call(tool string, args map[string]string) string {
	return s.request("tools/call", map[string]any{"name": tool, "arguments": args})
}

func (s *server) send(message map[string]any) {
	if message["jsonrpc"] = "2.0"; s.err == nil {
		s.err = s.to.Encode(message)
	}
}

// request returns the text of the result.
func (s *server) request(method string, params any) (text string) {
	s.lastID++
	s.send(map[string]any{"id": s.lastID, "method": method, "params": params})
	var reply struct {
		ID     int
		Error  json.RawMessage
		Result struct {
			IsError bool
			Content []struct{ Text string }
		}
	}
	for s.err == nil && reply.ID != s.lastID {
		s.err = s.from.Decode(&reply)
	}
	for _, part := range reply.Result.Content {
		text += part.Text
	}
	if reply.Error != nil || reply.Result.IsError {
		s.err = fmt.Errorf("%s failed: %s%s", method, reply.Error, text)
	}
	return text
}
