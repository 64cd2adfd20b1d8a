package recall

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"hermes/backend/chat"
	"hermes/backend/store"
)

type archive struct {
	testing.TB
	*store.Store
	path string
}

func open(t testing.TB, path string) archive {
	db, err := store.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return archive{t, db, path}
}

func newArchive(t testing.TB) archive { return open(t, filepath.Join(t.TempDir(), "hermes.db")) }

func (a archive) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func (a archive) add(id string, messages ...chat.Message) {
	a.Helper()
	a.must(a.Create(chat.Conversation{ID: id}))
	a.must(a.AppendCopies(id, messages))
}

func said(text string) chat.Message { return chat.Message{Role: chat.User, Text: text} }

func (a archive) hits(s Search) []Hit {
	a.Helper()
	s.Limit = 20
	hits, err := Find(a.Context(), a.Store, s, strings.NewReplacer("sk-secret", "***").Replace)
	a.must(err)
	return hits
}

// find gives the hits as "chat=match", sorted.
func (a archive) find(query string) string {
	a.Helper()
	var found []string
	for _, hit := range a.hits(Search{Query: query}) {
		found = append(found, hit.Chat.ID+"="+hit.Match)
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

func TestWhatIsFound(t *testing.T) {
	a := newArchive(t)
	a.add("names", said("Łódź, Øresund, cœur, नमस्ते, v1.22.3 vs 4"))
	a.add("code", said("Don't touch src/main.py; see #12 and use C++ => fast."))
	a.add("other", said("The main src is in C, line 12. Do NOT deploy."))
	a.add("words", said("Un CAFÉ à Zürich, Straße, Cafe\u0301ine. ΟΔΟΣ ﬁne 🎉"))
	a.add("east", said("我们用Docker部署了数据库。한국어입니다"))
	a.add("tools", chat.Message{Role: chat.Assistant, Calls: []chat.ToolCall{{Name: "terminal", Args: `{"command":"make\ndeployment"}`}}},
		chat.Message{Role: chat.Tool, Text: `{"output":"one\ntwo"}`},
		chat.Message{Role: chat.Tool, Tool: ToolName, Text: `{"results":["Zürich"]}`})
	for query, want := range map[string]string{
		"src/main.py": "code=src/main.py", "DON’T": "code=Don't", "#12": "code=#12", "c++": "code=C++", "=>": "code==>",
		"main src": "code=main other=main", `"main src"`: "other=main src", "main NOT touch": "other=main",
		"touch OR zurich": "code=touch words=Zürich", "do NOT": "other=Do", "touch - fast?": "code=touch",
		"cafe": "words=CAFÉ", "caféine": "words=Cafe\u0301ine", "strasse": "words=Straße", "οδος": "words=ΟΔΟΣ", "fine": "words=ﬁne", "🎉": "words=🎉",
		"docker": "east=Docker", "部署": "east=部署", "库": "east=库", "署部": "", "한국어": "east=한국어",
		"deploy": "other=deploy tools=deployment", `"deploy"`: "other=deploy", "de": "", "de*": "other=deploy tools=deployment",
		"two": "tools=two", "output": "", "text:main": "",
		"lodz": "names=Łódź", "oresund": "names=Øresund", "coeur": "names=cœur", "नमस्ते": "names=नमस्ते",
		"1.22.3": "names=1.22.3", "v1.22": "names=1.22", "v1": "names=v1", "v4": "", "vs": "names=vs",
	} {
		if got := a.find(query); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}

func TestAnyTextIsAQuery(t *testing.T) {
	a := newArchive(t)
	a.add("one", said("a b"))
	parts := rapid.OneOf(rapid.SampledFrom([]string{`"`, "*", " ", "(", "a", " OR ", " NOT ", "NEAR(", "^", ":", "\x00", "\xff", "@it", "?", "'"}), rapid.StringN(0, 3, -1))
	rapid.Check(t, func(t *rapid.T) {
		query := strings.Join(rapid.SliceOfN(parts, 0, 12).Draw(t, "parts"), "")
		if _, err := Find(t.Context(), a.Store, Search{Query: query, Limit: 1}, strings.Clone); err != nil && len(parse(query)) > 0 {
			t.Fatalf("%q: %v", query, err)
		}
	})
	if _, err := Find(t.Context(), a.Store, Search{Query: strings.Repeat("a ", MaxQuery)}, strings.Clone); err == nil {
		t.Error("an endless query was run")
	}
	a.find(strings.Repeat("a OR b NOT ", MaxQuery/11))
}

func TestOrderAndSnippets(t *testing.T) {
	a := newArchive(t)
	filler := strings.Repeat("words and ", 40)
	a.add("first", said(filler+"the kettle key is sk-secret "+filler))
	a.add("best", said("kettle, kettle"), said(filler+"kettle"))
	a.add("last", said(filler+filler+filler+"kettle"))
	for order, want := range map[Order]string{"": "best first last", Newest: "last best first", Oldest: "first best last"} {
		var got []string
		for _, hit := range a.hits(Search{Query: "kettle", Order: order}) {
			got = append(got, hit.Chat.ID)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: %v", order, got)
		}
	}
	if s := a.hits(Search{Query: "key"})[0].Snippet; !strings.Contains(s, "the kettle key is *** words") || !strings.HasPrefix(s, "…") || len(s) > 220 {
		t.Error(s)
	}
}

func TestCommonWordsCountAndHideNothing(t *testing.T) {
	a := newArchive(t)
	a.add("old", said("then needles in src/needle.go"))
	a.add("apart", said("needle src"))
	a.add("long", slices.Repeat([]chat.Message{said("the src go")}, considered+common)...)
	a.add("new", said("needle, the pin"))
	for query, want := range map[string]string{
		"the": "long=the new=the old=then", "the needle": "new=the old=then", `needle "the"`: "new=needle",
		"src/needle": "old=src/needle", "needle src - go": "old=needles", "needle NOT src": "new=needle", "pin OR go": "long=go new=pin old=go",
	} {
		if got := a.find(query); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	for limit, want := range map[int]bool{2: false, 3: true} {
		hits, err := Find(t.Context(), a.Store, Search{Query: "the", Limit: limit}, strings.Clone)
		if longer := slices.ContainsFunc(hits, func(h Hit) bool { return h.Match == "then" }); err != nil || len(hits) != limit || longer != want {
			t.Error(limit, hits, err)
		}
	}
	if hits := a.hits(Search{Query: "the", Order: Oldest}); len(hits) != 3 || hits[2].Chat.ID != "new" {
		t.Error(hits)
	}
}

func TestTheIndexFollowsEveryProcess(t *testing.T) {
	a := newArchive(t)
	a.add("many", slices.Repeat([]chat.Message{said("hay")}, 1200)...)
	var searches sync.WaitGroup
	for _, each := range []archive{a, open(t, a.path), open(t, a.path)} {
		searches.Go(func() { each.must(Index(t.Context(), each.Store)) })
	}
	searches.Wait()
	if all, err := a.Match(t.Context(), "hay", nil, store.Filter{}, 9999); err != nil || len(all) != 1200 {
		t.Fatal(len(all), err)
	}

	a.add("new", said("needle"))
	a.add("unindexed", said("pin"))
	a.must(a.Delete("unindexed"))
	message := a.hits(Search{Query: "needle"})[0].Message
	a.must(a.Undo("new", message))
	undone := a.find("needle")
	a.must(a.Redo("new", []int64{message}))
	redone := a.find("needle")
	a.must(a.Delete("new"))
	if got := fmt.Sprint(undone, "|", redone, "|", a.find("needle OR pin")); got != "|new=needle|" {
		t.Error(got)
	}
}
