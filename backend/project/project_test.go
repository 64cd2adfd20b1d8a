package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hermes/backend/chat"
)

func folders(t *testing.T, names ...string) (base string) {
	t.Helper()
	base = t.TempDir()
	for _, name := range names {
		if err := os.Mkdir(filepath.Join(base, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return base
}

func admit(t *testing.T, l List, p chat.Project, base string) chat.Project {
	t.Helper()
	p, err := l.Admit(p, base)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestAdmitTidiesWhatWasTyped(t *testing.T) {
	base := folders(t, "web", "api")
	p := admit(t, nil, chat.Project{Name: "  Café \n Shop ", Folders: []string{" web/ ", "", "api/../web", filepath.Join(base, "api")}}, base)
	want := []string{filepath.Join(base, "web"), filepath.Join(base, "api")}
	if p.Name != "Café Shop" || p.Slug != "café-shop" || !slices.Equal(p.Folders, want) {
		t.Errorf("got %+v", p)
	}
	if second := admit(t, List{p}, chat.Project{Name: "Café, shop!"}, base); second.Slug != "café-shop-2" || second.ID == p.ID {
		t.Errorf("a namesake became %+v", second)
	}
}

func TestAdmitRefuses(t *testing.T) {
	base := folders(t, "web")
	l := List{admit(t, nil, chat.Project{Name: "Shop", Folders: []string{"web"}}, base)}
	for want, p := range map[string]chat.Project{
		"needs a name":           {Name: " \t"},
		"at most 80":             {Name: strings.Repeat("é", 81)},
		"already a project":      {Name: "SHOP"},
		"at most 32":             {Name: "Big", Folders: make([]string, 33)},
		"there is no folder":     {Name: "Lost", Folders: []string{"gone"}},
		"already in the project": {Name: "Twin", Folders: []string{"./web"}},
		"has been deleted":       {ID: "p_old", Name: "Old"},
	} {
		if _, err := l.Admit(p, base); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnEditKeepsTheSlugAndAFolderThatIsUnplugged(t *testing.T) {
	base := folders(t, "disk")
	p := admit(t, nil, chat.Project{Name: "Shop", Folders: []string{"disk"}}, base)
	if err := os.Remove(p.Primary()); err != nil {
		t.Fatal(err)
	}
	got := admit(t, List{p}, chat.Project{ID: p.ID, Name: "Store", Folders: p.Folders}, base)
	if got.ID != p.ID || got.Slug != "shop" || got.Primary() != p.Primary() {
		t.Errorf("got %+v", got)
	}
}

func TestFindPrefersANameToAnotherProjectsSlug(t *testing.T) {
	l := List{{ID: "p_1", Name: "Store", Slug: "shop"}, {ID: "p_2", Name: "Shop", Slug: "shop-2"}}
	for ref, want := range map[string]string{"shop": "p_2", "STORE": "p_1", "shop-2": "p_2", "p_1": "p_1"} {
		if p, err := l.Find(" " + ref + " "); err != nil || p.ID != want {
			t.Errorf("%q found %s, %v", ref, p.ID, err)
		}
	}
	if _, err := l.Find("mall"); err == nil || !strings.HasSuffix(err.Error(), "Store, Shop") {
		t.Errorf("the error does not list the projects: %v", err)
	}
}
