package mcp

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const toy = "command: $SELF, args: [serve]"

func running(pid string) bool {
	state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
	return len(state) > 0 && !strings.Contains(string(state), "Z")
}

func TestACrashedServerStartsAgain(t *testing.T) {
	r := newRig(t)
	s := r.server(toy)
	first, helper := r.call(s, "pid"), r.call(s, "spawn")
	r.equal(running(helper), true)
	r.fails(s, "crash", "outcome is unknown", "exit code 3", "out of cheese")
	r.equal(s.Status().State, Failed)
	second := r.call(s, "pid")
	r.equal(second == first, false)
	r.equal(s.Status().State, Connected)
	r.until("what the first one started has gone", func() bool { return !running(helper) })

	helper = r.call(s, "spawn")
	r.pool.Close()
	r.until("all have gone", func() bool { return !running(second) && !running(helper) })
}

func TestAServerGetsOnlyItsOwnVariables(t *testing.T) {
	r := newRig(t)
	env := r.call(r.server(toy+", env: {MODE: 7, LANG: fr}"), "env")
	r.has(env, "MODE=7", "LANG=fr", "PATH=")
	r.equal(strings.Contains(env, "DATABASE_URL"), false)
}

func TestAServerThatCannotStartSaysWhy(t *testing.T) {
	r := newRig(t)
	for entry, why := range map[string]string{
		"command: no-such-program-here":                              `there is no program "no-such-program-here"`,
		"command: no-such-program -y x":                              "args the rest",
		"command: sh, args: [-c, 'echo sorry >&2; exit 4']":          "exit code 4, after printing:\nsorry",
		"command: sh, args: [-c, 'head -c 40000000 /dev/zero; cat']": "limit of 32 MiB",
		"command: $SELF, args: [hang], connect_timeout: .1":          "within 100ms",
		toy + ", cwd: /no/such/folder":                               "is not a folder",
		toy + ", env: {KEY: '${NEVER_SET_HERE}'}":                    "NEVER_SET_HERE is not set",
		toy + ", url: 'http://127.0.0.1:1'":                          "keep one",
		"url: example":                                               "must start with https://",
		"timeout: 5":                                                 "needs a command or a url",
	} {
		s := r.server(entry)
		r.has(fmt.Sprint(s.Connect(t.Context())), why)
		r.has(s.Status().Problem, why)
	}
}

func TestASlowCallEndsAndHoldsUpNoOther(t *testing.T) {
	r := newRig(t)
	s := r.server(toy)
	pid := r.call(s, "pid")
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := s.Call(ctx, "stall", map[string]any{}, Caller{})
		ended <- err
	}()
	r.equal(r.call(s, "pid"), pid)
	stop()
	r.has(fmt.Sprint(<-ended), "canceled")
	r.equal(r.call(s, "pid"), pid)

	r.fails(r.server(toy+", timeout: .05"), "stall", "within 50ms", "outcome is unknown")
	r.until("the server with the old settings has gone", func() bool { return !running(pid) })
}

func TestTheListFollowsTheServerAndOutlastsIt(t *testing.T) {
	r := newRig(t)
	s := r.server(toy + ", tools: {include: [PID, 'gr*', stall], exclude: stall}")
	r.call(s, "grow")
	r.until("the new tool is listed", func() bool { return slices.Contains(toolNames(s), "grown") })

	later := r.in(r.pool.Home.Dir).pool.All()
	Prepare(t.Context(), later)
	r.equal(toolNames(later[0]), "[grow grown pid]")
	r.equal(later[0].Status().State, Idle)
}

func TestAddAndRemoveLeaveTheFilesAsTheyWere(t *testing.T) {
	r := newRig(t)
	read := func(file string) string { data, _ := os.ReadFile(file); return string(data) }
	const before = "# mine\r\nmcp_servers:\r\n  Old:\r\n    command: x\r\n"
	r.must(os.WriteFile(r.pool.Home.ConfigFile(), []byte(before), 0o600))
	for why, e := range map[string]Entry{
		"letters, digits": {Name: "a.b", Target: []string{"x"}}, "already": {Name: "OLD", Target: []string{"x"}}, "give the server's": {Name: "a"},
		"NAME=value": {Name: "a", Target: []string{"x"}, Env: []string{"sk-oops"}}, "https://": {Name: "a", Target: []string{"ftp://x"}},
		"Name: value": {Name: "a", Target: []string{"https://x"}, Headers: []string{"A: b\r\nC: d"}},
	} {
		_, err := r.pool.Add(e)
		r.has(fmt.Sprint(err), why)
	}
	s, err := r.pool.Add(Entry{Name: "Web", Target: []string{"https://example.test/mcp"}, Headers: []string{"Authorization: Bearer k3y #$x", "X-Team: blue"}})
	r.must(err)
	r.equal(s.Spec.Headers, "map[Authorization:Bearer k3y #$x X-Team:blue]")
	r.equal(strings.Contains(read(r.pool.Home.ConfigFile()), "k3y"), false)
	r.must(s.Remove())
	r.equal(read(r.pool.Home.ConfigFile())+read(r.pool.Home.EnvFile()), before)

	r.must(r.pool.All()[0].Switch(false))
	r.equal(r.pool.All()[0].Status().State, Off)
	r.must(r.pool.All()[0].Remove())
	r.equal(len(r.pool.All()), 0)
}
