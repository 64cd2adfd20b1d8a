package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/e2e/modelserver"
)

func (u *user) folder(rules string) string {
	dir := u.TempDir()
	u.must(os.WriteFile(filepath.Join(dir, "AGENTS.md"), []byte(rules), 0o600))
	return dir
}

func TestTheAgentMakesAProjectAndWorksThere(t *testing.T) {
	u := newUser(t, "")
	shop := u.folder("Prices are in euros.")
	u.turn("start a shop", step{Calls: []modelserver.Call{
		{Name: "project_create", Args: args{"name": "Web shop", "path": shop}},
		{Name: "write_file", Args: args{"path": "plan.txt", "content": "sell"}},
	}}, call("project_list", args{}), say("done"))
	u.has(u.sent(), `"success":true`, `"slug":"web-shop"`, `"active":true`)
	if _, err := os.Stat(filepath.Join(shop, "plan.txt")); err != nil {
		t.Error("a call in the same reply did not run in the project:", err)
	}

	state := u.turn("go on", run("ls"), say("listed"))
	u.equal(state.Chat.Dir, shop)
	u.has(u.lastRequest().System, "Prices are in euros.")
	u.has(u.sent(), "go on", "plan.txt")

	u.turn("again", call("project_create", args{"name": "Other name", "path": shop}), call("project_switch", args{"project": "mall"}), say("no"))
	u.has(u.sent(), "again", `"name":"Web shop"`, "the projects are: Web shop")
}

func TestAProjectsOtherFoldersAreToldAndOutliveIt(t *testing.T) {
	u := newUser(t, "")
	u.has(u.enter("/project").Text, "There are no projects")
	web, api := u.folder("Web rules."), u.folder("API rules.")
	p, err := u.engine.SaveProject(chat.Project{Name: "Shop", Folders: []string{web, api}})
	u.must(err)
	u.turn("hello", say("hi"))

	u.has(u.enter("/project SHOP").Text, "now in Shop")
	u.equal(u.enter("/project").Rows[0].Label, "Shop (this chat)")
	state := u.turn("where are we?", say("in the shop"))
	u.has(u.lastRequest().System, api)
	u.has(u.lastRequest().System, "Web rules.")
	u.equal(strings.Join(u.engine.Folders(state.Chat), " "), web+" "+api)

	u.must(u.engine.DeleteProject(p.ID))
	state = u.turn("and now?", say("still here"))
	u.equal(strings.Join(u.engine.Folders(state.Chat), " "), web)
}

func TestAProjectWhoseFolderHasGoneIsNotEntered(t *testing.T) {
	u := newUser(t, "")
	dir := u.folder("")
	_, err := u.engine.SaveProject(chat.Project{Name: "Shop", Folders: []string{dir}})
	u.must(err)
	u.must(os.RemoveAll(dir))
	u.has(u.refused("/project shop"), "is not there")
	u.equal(u.chat.State().Chat.Dir, u.dir)
}
