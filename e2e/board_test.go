//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"hermes/backend/kanban"
	"hermes/e2e/modelserver"
)

func (u *user) kanban(words ...string) string {
	u.Helper()
	return u.run(0, append([]string{"kanban"}, words...)...).stdout
}

// task creates one, and returns its id.
func (u *user) task(title, assignee string, flags ...string) string {
	u.Helper()
	var t kanban.Task
	if err := json.Unmarshal([]byte(u.kanban(append([]string{"create", title, "--assignee", assignee, "--json"}, flags...)...)), &t); err != nil {
		u.Fatal(err)
	}
	return t.ID
}

func (u *user) boards() *kanban.Boards {
	b := kanban.At(u.path("~/.hermes"))
	u.Cleanup(func() { _ = b.Close() })
	return b
}

// colleague makes a profile that has the user's model.
func (u *user) colleague(name string) {
	u.write("~/.hermes/profiles/"+name+"/config.yaml", u.read("~/.hermes/config.yaml"))
	u.write("~/.hermes/profiles/"+name+"/SOUL.md", "You are "+name+".")
}

func finish(summary string) step { return call("kanban_complete", args{"summary": summary}) }

// told returns the results of all calls so far.
func (u *user) told() (results string) {
	for _, r := range u.model.Requests() {
		if r.Last().Role == "tool" {
			results += r.Last().Text + "\n"
		}
	}
	return results
}

func TestWorkPassesFromProfileToProfileThroughReview(t *testing.T) {
	u := newUser(t)
	u.configure("kanban:\n  max_in_progress: 1\n")
	u.colleague("dev")
	u.colleague("qa")
	build := u.task("Build it", "Dev", "--reviewer", "qa", "--body", "Make out.txt")
	u.kanban("attach", build, "notes.txt")
	ship := u.task("Ship it", "default", "--parent", build, "--workspace", "dir")
	u.has(u.kanban("dispatch", "--dry-run"), build, "ready", "Build it (dev)")
	u.model.Script(
		shell("echo one > out.txt"), finish("Made it"), say("Done."),
		call("kanban_request_changes", args{"reason": "It should say two"}), say("Sent back."),
		shell("echo two >> out.txt"), call("kanban_complete", args{"summary": "Says two", "artifacts": []string{"out.txt"}}), say("Done."),
		finish("Good"), say("Accepted."),
		say("I would ship it."), finish("Shipped"), say("Done."),
	)
	u.has(u.kanban("dispatch"), "(Build it) started: dev", "review requested: Made it", "started: qa", "changes requested", "completed: Good", "(Ship it) completed: Shipped")

	r := u.model.Requests()
	u.has(r[0].System, "You are a worker", "You are dev.")
	u.has(r[0].UserText(), "Build it", "Make out.txt", "## Attachments", "notes.txt", "You are dev. There are default, dev, qa.")
	u.has(strings.Join(r[0].Tools, " "), "terminal", "kanban_show kanban_complete")
	u.lacks(strings.Join(r[0].Tools, " "), "kanban_list", "kanban_unblock")
	u.has(r[3].System, "You are the reviewer", "You are qa.")
	u.has(r[5].UserText(), "Changes requested: It should say two")
	u.has(r[10].UserText(), "Build it (done): Says two")
	u.has(r[10].System, u.dir)
	u.has(r[11].UserText(), "The task is still open")
	u.equal(u.read("~/.hermes/kanban/files/"+build+"/2/out.txt"), "one\ntwo\n")
	u.has(u.kanban("show", ship), "done", "Shipped", "Waits for", build, "default, completed, chat ")
	u.has(u.run(0, "-p", "dev", "sessions", "list", "--source", "kanban").stdout, "Build it")
	u.lacks(u.run(0, "sessions", "list").stdout, "Ship it")
}

func TestWhatBlocksATask(t *testing.T) {
	u := newUser(t)
	u.colleague("gone")
	u.colleague("thrifty")
	u.write("~/.hermes/profiles/thrifty/config.yaml", u.read("~/.hermes/config.yaml")+"spending:\n  per_job: 1000 tokens\n")
	u.model.Respond(func(r modelserver.Request) step {
		switch brief := r.Messages[0].Text; {
		case strings.Contains(brief, "Failing"):
			return step{Status: 400, Error: "no such model"}
		case strings.Contains(brief, "Slow"):
			return step{Hold: true}
		case strings.Contains(brief, "Costly"):
			return call("kanban_heartbeat", args{"note": "Busy"})
		case strings.Contains(brief, "Asking") && len(r.Messages) == 1:
			return call("kanban_block", args{"reason": "Which colour?", "kind": "needs_input"})
		}
		return say("Hm.")
	})
	want := map[string][]string{
		u.task("Failing", "default"): {"failed 2 times in a row", "no such model", "Run", "Run"},
		u.task("Slow", "default", "--max-runtime", "1s", "--max-retries", "1"): {"Its 1s were up", "timed_out"},
		u.task("Costly", "thrifty"):                       {"cap", "spending.per_job"},
		u.task("Asking", "default"):                       {"Which colour?"},
		u.task("Chatty", "default", "--max-retries", "1"): {"without handing over", "Hm."},
		u.task("Unskilled", "default", "--skill", "nope"): {"nope"},
		u.task("Orphan", "gone"):                          {`no profile "gone"`},
	}
	u.equal(os.RemoveAll(u.path("~/.hermes/profiles/gone")), nil)
	u.kanban("dispatch")
	for id, parts := range want {
		u.has(u.kanban("show", id), append([]string{"blocked: "}, parts...)...)
	}
}

func TestAWorkerGainsNoRights(t *testing.T) {
	u := newUser(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "a,b") }))
	defer site.Close()
	u.configure("security:\n  allow_private_urls: true\nkanban:\n  trusted_profiles: [Helper]\n")
	u.write("~/.hermes/.env", "SOME_API_KEY=abcd1234efgh5678ijkl\n")
	u.colleague("admin")
	u.colleague("helper")
	id, foreign := u.task("Mine", "default"), u.task("Theirs", "")
	create := func(assignee string, triage bool) step {
		return call("kanban_create", args{"title": "For " + assignee, "assignee": assignee, "triage": triage, "parents": []string{foreign}})
	}
	u.model.Script(
		create("admin", false), create("admin", true), create("helper", false), create("default", false), create("nobody", false),
		call("kanban_request_review", args{"summary": "Look", "reviewer": "admin"}),
		shell("hermes kanban create sneak --assignee admin"),
		call("kanban_complete", args{"task_id": foreign, "summary": "Not mine"}),
		call("kanban_complete", args{"summary": "Keys", "artifacts": []string{u.path("~/.hermes/.env")}}),
		call("kanban_attach", args{"filename": "a.txt", "content_base64": "aGk="}), call("kanban_attach_url", args{"url": site.URL + "/b.csv"}),
		call("kanban_attachments", args{}), call("kanban_comment", args{"body": "It is abcd1234efgh5678ijkl"}), call("kanban_show", args{}),
		finish("Over"), say("Done."),
	)
	u.kanban("dispatch")
	u.has(u.told(), "giving work to the profile admin", `"status":"triage"`, `"status":"todo"`, `"status":"todo"`, `no profile \"nobody\"`,
		"giving work to the profile admin", "change to the board", "only on its own task", "reading Hermes's credentials",
		"a.txt", "b.csv", "a.txt", "b.csv", "## Comments", `"status":"done"`)
	u.lacks(u.kanban("show", id)+u.kanban("list"), "abcd1234efgh5678ijkl", "sneak")
}

func TestOnlyAChatThatNamesTheToolsetHasIt(t *testing.T) {
	u := newUser(t)
	u.lacks(u.offered("-t", "all")+u.offered("-t", "hermes-cli"), "kanban")
	u.equal(strings.Count(u.offered("-t", "kanban"), "kanban_"), 14)
	mine := call("kanban_create", args{"title": "Mine", "assignee": "default", "initial_status": "blocked"})
	u.has(u.resultOf(mine, "-t", "kanban"), "needs approval") // its worker would have a terminal

	u.run(0, "tools", "enable", "kanban")
	u.has(u.resultOf(mine), `"status":"blocked"`)
	tasks, _ := u.boards().List(kanban.Filter{})
	id, other := tasks[0].ID, u.task("Other", "")
	u.has(u.resultOf(call("kanban_link", args{"parent_id": other, "child_id": id})), `"ok":true`)
	u.has(u.resultOf(call("kanban_unblock", args{"task_id": id})), `"status":"todo"`)
	u.has(u.resultOf(call("kanban_list", args{"status": "todo"})), `"profiles":["default"]`, "Mine", `"total":1`)
}

func TestAWorkerHasAWorktreeAndAGoal(t *testing.T) {
	u := newUser(t)
	setUp := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=a -c user.email=a@example.test commit -qm start")
	if setUp.Dir, setUp.Env = u.dir, u.env; setUp.Run() != nil {
		t.Fatal("cannot make a repository")
	}
	id := u.task("Repaint", "default", "--workspace", "worktree", "--goal", "--goal-max-turns", "1")
	u.model.Script(shell("echo blue > notes.txt"), say("Halfway."), step{Bare: true, Text: "CONTINUE: not handed over"})
	u.has(u.kanban("dispatch"), "blocked: its goal was not reached")
	u.kanban("unblock", id)
	u.model.Script(shell("cat notes.txt"), finish("Blue"), say("Done."))
	u.has(u.kanban("dispatch"), "completed: Blue")
	u.equal(u.read(".worktrees/"+id+"/notes.txt")+u.read("notes.txt"), "blue\ncolour: red\n")
}

func TestABackupBringsBackALostBoardAndNeverAnOlderOne(t *testing.T) {
	u := newUser(t)
	id := u.task("Once", "")
	u.run(0, "backup", "-o", "all.zip")
	u.kanban("complete", id)
	u.has(u.run(0, "import", "all.zip", "--force").stdout, "tasks that are done would run again")
	u.has(u.kanban("list"), "done")
	u.equal(os.Remove(u.path("~/.hermes/boards.db")), nil)
	u.run(0, "import", "all.zip", "--force")
	u.has(u.kanban("list"), "ready")
}

func TestAWorkerStopsWithItsTaskAndWithItsDispatcher(t *testing.T) {
	u := newUser(t)
	boards := u.boards()
	u.model.Respond(func(modelserver.Request) step { return step{Hold: true} })
	id := u.task("Long", "default")
	runs := func() []kanban.Run { d, _ := boards.Detail(id); return d.Runs }
	daemon := u.start("kanban", "daemon")
	u.until("it works", func() bool { return len(u.model.Requests()) == 1 })
	u.kanban("block", id, "not", "now")
	u.until("its worker is gone", func() bool { return !runs()[0].Live })
	u.kanban("unblock", id)
	u.until("it works again", func() bool { return len(u.model.Requests()) == 2 })
	_ = daemon.cmd.Process.Kill()
	u.until("the orphan gives up", func() bool { return runs()[1].Outcome == "interrupted" })
	_ = daemon.cmd.Wait()
	u.model.Script(finish("At last"), say("Done."))
	u.has(u.kanban("dispatch"), "completed: At last")
}

func TestEightWorkersFinishEachTaskOnceThoughSomeAreKilled(t *testing.T) { race(t, 20) }

// race has three dispatchers share eight workers. Every fifth task loses its first
// worker before that hands over, and every seventh loses one just after.
func race(t *testing.T, count int) {
	u := newUser(t)
	u.configure("kanban:\n  max_in_progress: 8\n")
	boards, number := u.boards(), map[string]int{}
	var ids []string
	for i := range count {
		task := kanban.Task{Title: fmt.Sprint("Job ", i), Assignee: "default"}
		if i%10 == 9 {
			task.Parents = ids[i-4 : i-2]
		}
		task, err := boards.Create(kanban.User(), task)
		if err != nil {
			t.Fatal(err)
		}
		ids, number[task.ID] = append(ids, task.ID), i
	}
	eight := make(chan struct{}) // the first answers wait for it, so that so many do run at once
	allThere := sync.OnceFunc(func() { close(eight) })
	defer allThere()
	u.model.Respond(func(r modelserver.Request) step {
		id := strings.TrimSuffix(strings.Fields(r.Messages[0].Text)[2], ":")
		d, _ := boards.Detail(id)
		running, _ := boards.List(kanban.Filter{Status: kanban.Running})
		if len(running) > 8 {
			t.Errorf("%d tasks run at once", len(running))
		} else if len(running) == 8 {
			allThere()
		}
		<-eight
		switch handedOver := len(r.Messages) > 1; {
		case !handedOver && number[id]%5 == 0 && len(d.Runs) == 1, handedOver && number[id]%7 == 0:
			if pid := d.Runs[len(d.Runs)-1].PID; pid > 0 {
				_ = syscall.Kill(pid, syscall.SIGKILL) // it is waiting for this answer
			}
		case handedOver:
			return say("Done.")
		}
		return finish("Did " + id)
	})
	ctx, cancel := context.WithTimeout(t.Context(), patience+time.Duration(count)*time.Second)
	defer cancel()
	var dispatchers sync.WaitGroup
	for range 3 {
		cmd := exec.CommandContext(ctx, binary, "kanban", "dispatch")
		cmd.Env = u.env
		dispatchers.Go(func() {
			if said, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(said), "Warning") {
				t.Errorf("a dispatcher ended with %v:\n%s", err, said)
			}
		})
	}
	dispatchers.Wait()
	for i, id := range ids {
		u.checkFinishedOnce(boards, id, i%5 == 0)
	}
}

func (u *user) checkFinishedOnce(boards *kanban.Boards, id string, killed bool) {
	d, err := boards.Detail(id)
	got, want := fmt.Sprint(err, " ", d.Task.Status, " ", d.Task.Result, ":"), "<nil> done Did "+id+": created started completed"
	for _, e := range d.Events {
		got += " " + e.Kind
	}
	if killed {
		want = strings.Replace(want, "started", "started crashed started", 1)
	}
	u.equal(got, want)
	for _, parent := range d.Parents {
		before, _ := boards.Detail(parent.ID)
		u.equal(before.Events[len(before.Events)-1].ID < d.Events[1].ID, true)
	}
}
