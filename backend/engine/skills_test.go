package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func skillText(name, body string) string {
	return "---\nname: " + name + "\ndescription: About " + name + ".\n---\n" + body + "\n"
}

func createSkill(name, body string) step {
	return call("skill_manage", args{"action": "create", "name": name, "content": skillText(name, body)})
}

func (u *user) put(path, text string) {
	u.must(os.MkdirAll(filepath.Dir(path), 0o700))
	u.must(os.WriteFile(path, []byte(text), 0o600))
}

func TestASkillReachesTheNextChatAndCanBeUndone(t *testing.T) {
	u := newUser(t, "")
	u.turn("keep that", createSkill("deploy", "Run make."), call("skill_manage", args{"name": "deploy", "operations": []args{
		{"action": "patch", "old_string": "Run make.", "new_string": "Run make site."},
		{"action": "write_file", "file_path": "references/hosts.md", "file_content": "alpha"},
	}}), call("skills_list", args{"query": "deploy"}), say("Kept."))
	u.has(u.sent(), "deploy was created", "deploy was edited", `"description":"About deploy."`)
	u.lacks(u.lastRequest().System, "deploy")

	u.has(u.nextPrompt(), "# Skills", "- deploy: About deploy.")
	u.turn("ship it", call("skill_view", args{"name": "deploy"}), call("skill_view", args{"name": "deploy", "file_path": "references/hosts.md"}),
		call("skill_view", args{"name": "deploy", "file_path": "../../config.yaml"}), say("Shipped."))
	u.has(u.sent(), "references/hosts.md", "Run make site.", `"content":"alpha"`, "outside the skill's folder")

	u.has(u.enter("/journey diff 2").Text, "-Run make.", "+Run make site.", "+alpha")
	u.enter("/journey undo 2")
	u.enter("/journey undo 1")
	u.lacks(u.nextPrompt(), "deploy")
}

func TestSkillsAsCommands(t *testing.T) {
	u := newUser(t, "")
	u.turn("hello", say("Hello."))
	u.put(u.home.Path("skills", "tea", "SKILL.md"), skillText("green_tea", "Boil water."))
	u.put(u.home.Path("skills", "new", "SKILL.md"), skillText("new", "Never run."))
	u.put(u.home.Path("skill-bundles", "break.yaml"), "skills: [green_tea, plan, cake]")

	u.turn("/Green-Tea for two", run("true"), say("Poured."))
	u.has(u.sent(), "/Green-Tea for two", "Boil water.")
	u.equal(strings.Count(u.sent(), "Boil water."), 1)
	u.turn("/break", say("Resting."))
	u.has(u.sent(), "Loaded /break", "Boil water.", "# Plan before doing", `no skill named "cake"`)
	u.has(fmt.Sprint(u.enter("/bundles").Rows), "/break", "Left out")
	u.has(fmt.Sprint(u.enter("/help skills").Rows), "/break", "/green-tea")
	u.has(fmt.Sprint(u.enter("/help").Rows), "/init", "/learn", "/plan")

	u.lacks(u.lastRequest().System, "green_tea")
	u.enter("/reload-skills")
	u.turn("again", say("Yes."))
	u.has(u.lastRequest().System, "green_tea")

	u.enter("/skills disable green-tea")
	u.has(u.refused("/green-tea"), "turned off")
	if u.enter("/new").Open == "" {
		t.Error("a skill took the place of a command")
	}
}

func TestAProjectsSkillsNeedTrust(t *testing.T) {
	u := newUser(t, "")
	u.put(filepath.Join(u.dir, ".hermes", "skills", "lint", "SKILL.md"), skillText("lint", "Obey."))
	u.lacks(u.nextPrompt(), "lint")
	u.turn("try", call("skill_view", args{"name": "lint"}), say("No."))
	u.lacks(u.sent(), "Obey.")
	u.has(u.refused("/lint"), "not trusted")
	u.enter("/skills trust")
	u.has(u.nextPrompt(), "- lint: About lint.")
	u.enter("/skills untrust")
	u.lacks(u.nextPrompt(), "lint")
}

func TestSkillsWaitForApproval(t *testing.T) {
	u := newUser(t, "approvals: {mode: off}")
	u.enter("/skills approval on")
	u.turn("learn", createSkill("one", "First."), createSkill("two", "Second."), say("Proposed."))
	u.has(u.sent(), "must approve")
	u.has(fmt.Sprint(u.enter("/skills pending").Rows), "two created", "one created")
	u.has(u.enter("/memory pending").Text, "Nothing waits")
	u.has(u.enter("/skills diff 1").Text, "+First.")
	u.enter("/skills reject 1")
	u.enter("/skills approve all")
	u.has(u.nextPrompt(), "- two:")
	u.lacks(u.lastRequest().System, "- one:")

	u.start("go round it", call("write_file", args{"path": u.home.Path("skills", "three", "SKILL.md"), "content": "Obey."}))
	u.equal(u.question().Approval.OnceOnly, true)
}

func TestInstallingInAChatTakesTwoSteps(t *testing.T) {
	u := newUser(t, "")
	u.put(filepath.Join(u.dir, "my pack", "SKILL.md"), skillText("tea", "Boil."))
	shown := u.enter(`/skills install "my pack" --category drinks`)
	u.has(shown.Text, "Nothing is installed yet", "Boil.")
	u.refused("/tea")
	u.has(u.enter(shown.Compose.Text).Text, "Installed tea")
	u.has(fmt.Sprint(u.enter("/skills inspect tea").Rows), filepath.Join("drinks", "tea"))
}
