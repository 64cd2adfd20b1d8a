package kanban

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"hermes/backend/platform"
)

type bench struct {
	*testing.T
	*Boards
}

func newBench(t *testing.T) bench {
	t.Parallel()
	return bench{T: t}.at(t.TempDir())
}

// at is another process's view of a root.
func (b bench) at(root string) bench {
	b.Boards = At(root)
	b.Cleanup(func() { b.must(b.Close()) })
	return b
}

func (b bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bench) ok(t Task, err error) Task {
	b.Helper()
	b.must(err)
	return t
}

func errOf[T any](_ T, err error) error { return err }

func (b bench) refused(err error, want string) {
	b.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		b.Errorf("got the error %v, want one with %q", err, want)
	}
}

func (b bench) equal(got, want any) {
	b.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		b.Errorf("got %v, want %v", got, want)
	}
}

func (b bench) add(title string, parents ...string) string {
	b.Helper()
	return b.ok(b.Create(User(), Task{Title: title, Assignee: "dev", Parents: parents})).ID
}

func (b bench) in(id string, want Status) Task {
	b.Helper()
	t := b.ok(b.Task(id))
	b.equal(t.Status, want)
	return t
}

// start claims the one task that may start.
func (b bench) start() claim {
	b.Helper()
	claims, _, err := b.claim("", Limits{})
	if b.must(err); len(claims) != 1 {
		b.Fatalf("%d tasks started, want one", len(claims))
	}
	b.Cleanup(func() { _ = claims[0].lock.Close() })
	return claims[0]
}

// exit does what the end of a run's processes does.
func (b bench) exit(c claim) {
	b.Helper()
	b.must(errors.Join(c.lock.Close(), b.reap(c.Run, 2, "It died.")))
}

func TestReadingMakesNoDatabase(t *testing.T) {
	b := newBench(t)
	tasks, err := b.List(Filter{})
	b.must(err)
	b.equal(len(tasks), 0)
	b.refused(errOf(b.Detail("t_1")), "no task")
	b.equal(b.Exists(), false)
}

func TestATaskWaitsForAllItsParentsAndGetsTheirResults(t *testing.T) {
	b := newBench(t)
	one, two := b.add("One"), b.add("Two")
	last := b.add("Last", one, strings.ToUpper(two))
	b.ok(b.Complete(User(), one, Handover{Summary: "42", Metadata: map[string]any{"unit": "kg"}}))
	b.in(last, Todo)
	b.refused(errOf(b.Move(User(), last, Ready)), "waits for tasks that are not done")
	b.ok(b.Move(User(), two, Done))
	b.in(last, Ready)
	d, err := b.Detail(last)
	if b.must(err); !strings.Contains(d.Brief(), "One (done): 42\n  Metadata: {\"unit\":\"kg\"}") {
		t.Error(d.Brief())
	}
	b.ok(b.Move(User(), one, Triage))
	b.in(last, Todo)
	b.must(b.Unlink(User(), one, last))
	b.in(last, Ready)
}

func TestLinksMakeNoCycleAndStayOnOneBoard(t *testing.T) {
	b := newBench(t)
	first := b.add("First")
	last := b.add("Last", b.add("Middle", first))
	b.refused(b.Link(User(), last, first), "cycle")
	b.refused(b.Link(User(), first, first), "cycle")
	b.must(errOf(b.AddBoard(Board{Slug: "Ops"})))
	b.refused(errOf(b.Create(User(), Task{Title: "Far", Board: "ops", Parents: []string{first}})), "only for those of its own")
	tasks, _ := b.List(Filter{Board: "ops"})
	b.equal(len(tasks), 0)

	// Two processes try the two halves of a cycle at once.
	other := b.at(b.root)
	for range 10 {
		x, y := b.add("X"), b.add("Y")
		var there error
		var both sync.WaitGroup
		both.Go(func() { there = other.Link(User(), x, y) })
		back := b.Link(User(), y, x)
		both.Wait()
		b.equal((there == nil) != (back == nil), true)
	}
}

func TestBadTasksAreRefused(t *testing.T) {
	b := newBench(t)
	for want, task := range map[string]Task{
		"needs a title":       {Title: " \n"},
		"up to 300":           {Title: strings.Repeat("x", 301)},
		"over the limit":      {Title: "x", Body: strings.Repeat("x", maxText+1)},
		"name of a profile":   {Title: "x", Assignee: "../dev"},
		"no board":            {Title: "x", Board: "nope"},
		"no task":             {Title: "x", Parents: []string{"t_0"}},
		"absolute path":       {Title: "x", WorkspaceKind: InDir, WorkspacePath: "here"},
		"Hermes's own folder": {Title: "x", WorkspaceKind: InDir, WorkspacePath: b.root},
		"negative":            {Title: "x", MaxRuntime: -1},
	} {
		b.refused(errOf(b.Create(User(), task)), want)
	}
	tasks, _ := b.List(Filter{})
	b.equal(len(tasks), 0)
}

func TestAKeyMakesOneTaskUntilThatIsArchived(t *testing.T) {
	b := newBench(t)
	create := func() string { return b.ok(b.Create(User(), Task{Title: "Nightly", IdempotencyKey: "k"})).ID }
	first := create()
	b.equal(create(), first)
	b.ok(b.Move(User(), first, Archived))
	b.equal(create() == first, false)
	b.ok(b.Move(User(), first, Ready))
}

func TestTasksStartByPriorityWithinTheLimits(t *testing.T) {
	b := newBench(t)
	for _, task := range []Task{
		{Title: "a1", Assignee: "a"}, {Title: "a2", Assignee: "a", Priority: 5}, {Title: "b1", Assignee: "b"}, {Title: "nobody's"},
		{Title: "held", Assignee: "a", Status: Triage}, {Title: "later", Assignee: "a", ScheduledAt: time.Now().Add(time.Hour).Unix()},
		{Title: "due", Assignee: "c", ScheduledAt: 1},
	} {
		b.ok(b.Create(User(), task))
	}
	for limits, want := range map[Limits]string{{}: "[a2 a1 b1 due]", {Workers: 2}: "[a2 a1]", {PerProfile: 1}: "[a2 b1 due]", {Paused: true}: "[]"} {
		tasks, err := b.Startable("", limits)
		b.must(err)
		b.equal(each(tasks, func(t Task) string { return t.Title }), want)
	}
}

func TestARunIsReclaimedOnlyOnceNobodyHoldsIt(t *testing.T) {
	b := newBench(t)
	id := b.add("Job")
	first := b.start()
	_, leave, err := b.Begin(first.ID)
	b.must(err)
	_, _, err = b.Begin(first.ID)
	b.refused(err, "this run is over")
	b.exit(first) // only its dispatcher
	b.in(id, Running)
	b.must(leave())
	b.exit(first)
	b.equal(b.in(id, Ready).Failures, 1)

	second := b.start()
	b.refused(errOf(b.Complete(first.Actor(), id, Handover{Summary: "late"})), "this run is over")
	b.exit(second)
	b.equal(b.in(id, Blocked).Reason, "It failed 2 times in a row. The last time: It died.")

	b.equal(b.ok(b.Unblock(User(), id, "Try again")).Failures, 0)
	third := b.start()
	b.must(b.Interrupt(third.Run))
	b.equal(b.in(id, Ready).Failures, 0)
	tasks, _ := b.Startable("", Limits{})
	b.equal(len(tasks), 0) // its last worker has not left yet
}

func TestReviewGoesBackAndForthAndThenToAPerson(t *testing.T) {
	b := newBench(t)
	id := b.ok(b.Create(User(), Task{Title: "Job", Assignee: "dev", Reviewer: "qa"})).ID
	for range maxRounds {
		work := b.start()
		b.equal(b.ok(b.RequestReview(work.Actor(), id, Handover{Summary: "Built", Reviewer: "dev"})).Status, Review)
		b.exit(work)
		tasks, _ := b.Startable("", Limits{NoReviews: true})
		b.equal(len(tasks), 0)
		review := b.start()
		b.equal(review.Profile, "qa")
		b.ok(b.RequestChanges(review.Actor(), id, "No tests"))
		b.exit(review)
	}
	b.in(id, Blocked)
	b.ok(b.Unblock(User(), id, ""))
	work := b.start()
	b.equal(b.ok(b.Complete(work.Actor(), id, Handover{Summary: "Tested"})).Status, Review)
	b.exit(work)
	b.ok(b.Complete(b.start().Actor(), id, Handover{Summary: "Good"}))
	b.equal(b.in(id, Done).Result, "Tested\n\nReview: Good")
}

func TestAWorkerKeepsToItsTaskAndItsOffspringAreCounted(t *testing.T) {
	b := newBench(t)
	own := b.add("Own")
	worker := b.start().Actor()
	foreign := b.add("Foreign")
	b.refused(errOf(b.Complete(worker, foreign, Handover{})), "only on its own task")
	b.refused(b.Comment(worker, foreign, "Psst"), "only on its own task")
	b.refused(b.Link(worker, own, foreign), "only on its own task")

	part := b.ok(b.Create(worker, Task{Title: "Part"})).ID
	b.must(errors.Join(b.Comment(worker, part, "Mind this"), b.Link(worker, part, own)))
	b.equal(b.ok(b.Block(worker, own, "dependency", "")).Status, Todo)
	for range maxOffspring - 1 { // each makes the next
		part = b.ok(b.Create(Actor{Task: part}, Task{Title: "More"})).ID
	}
	b.refused(errOf(b.Create(Actor{Task: part}, Task{Title: "More"})), "may give rise to 100")
}

func TestAttachments(t *testing.T) {
	b := newBench(t)
	id := b.add("Job")
	a, err := b.Attach(User(), id, Upload{Name: `..\../re:port.txt`, Data: []byte("hi")})
	b.must(err)
	b.equal(a.Path, filepath.Join(b.attachmentDir(id), "1", "re_port.txt"))
	data, _ := os.ReadFile(a.Path)
	b.equal(string(data), "hi")
	b.refused(errOf(b.Attach(User(), id, Upload{Name: ".env"})), "credentials")
	b.refused(errOf(b.Attach(User(), id, Upload{Name: "big", Data: make([]byte, MaxAttachment+1)})), "25 MiB")
	b.refused(errOf(ReadUpload(a.Path, func(string) bool { return true })), "credentials")
	b.must(b.Detach(User(), a.ID))
	b.refused(errOf(os.Stat(a.Path)), "re_port.txt")
	b.refused(b.Detach(User(), a.ID), "no attachment")
}

func TestBoards(t *testing.T) {
	b := newBench(t)
	b.refused(errOf(b.AddBoard(Board{Slug: "../x"})), "slug")
	b.must(errors.Join(errOf(b.AddBoard(Board{Slug: "ops", Name: "Operations"})), b.Switch("OPS")))
	id := b.add("Job")
	b.equal(b.in(id, Ready).Board, "ops")
	b.refused(b.RemoveBoard(DefaultBoard, false), "cannot be removed")
	b.must(b.RemoveBoard("ops", false))
	current, _ := b.Board("")
	tasks, _ := b.Startable("", Limits{})
	b.equal(fmt.Sprint(current.Slug, len(tasks)), "default0")
	back, _ := b.AddBoard(Board{Slug: "ops"})
	b.equal(back.Name, "Operations")
	run := b.start()
	b.refused(b.RemoveBoard("ops", true), "a worker is at work")
	b.exit(run)
	b.must(b.RemoveBoard("ops", true))
	b.refused(errOf(b.Task(id)), "no task")
}

func TestEachChatHearsEachEventOnce(t *testing.T) {
	b := newBench(t)
	id := b.add("Job")
	here, down := platform.Place{Platform: "telegram", Chat: "1"}, platform.Place{Platform: "slack", Chat: "C", Thread: "9"}
	for _, s := range []Subscription{{Profile: "default", Place: here}, {Profile: "default", Place: here}, {Profile: "default", Place: down}, {Profile: "other", Place: here}} {
		s.TaskID = id
		b.must(b.Subscribe(s))
	}
	worker := b.start().Actor()
	part := b.ok(b.Create(worker, Task{Title: "Part"})).ID
	b.ok(b.Block(worker, id, "", "Which one?\nA or B"))
	b.ok(b.Complete(User(), part, Handover{}))

	var heard []string
	var mu sync.Mutex
	deliver := func(from bench, broken platform.Place) error {
		return from.Deliver(t.Context(), "default", func(to platform.Place, e Event) error {
			mu.Lock()
			defer mu.Unlock()
			if to == broken {
				return errors.New("offline")
			}
			heard = append(heard, to.String()+" "+e.String()[len(id)+1:])
			return nil
		})
	}
	var all sync.WaitGroup
	for range 4 {
		process := b.at(b.root)
		all.Go(func() { b.refused(deliver(process, down), "offline") })
	}
	all.Wait()
	b.must(deliver(b, platform.Place{}))
	b.equal(heard, "[telegram:1 (Job) blocked: Which one? telegram:1 (Part) completed slack:C:9 (Job) blocked: Which one? slack:C:9 (Part) completed]")

	b.must(b.Unsubscribe(Subscription{TaskID: id, Profile: "default", Place: here}))
	left, _ := b.Subscriptions(id)
	b.equal(len(left), 2)
}
