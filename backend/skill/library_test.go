package skill

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestASkillReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "---\nname: tea\ndescription: \"Use when: thirsty\"\ntags: [hot, drink]\n---\nBoil.\nPour.\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for form, saved := range map[string]string{
		"clean": clean, "UTF-16": utf16,
		"from Windows":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR alone":      strings.ReplaceAll(clean, "\n", "\r"),
		"pasted":        strings.ReplaceAll(clean, ": ", ":\u00a0"),
		"loosely typed": "\n\n--- \n# mine\nName: Tea\nDescription: Use when: thirsty\n\nTags: Hot, drink\n---  \n\nBoil.\nPour.",
		"folded":        "---\ndescription: >\n  Use when:\n  thirsty\nmetadata: {hermes: {tags: [hot, drink]}}\nlicense: MIT\n---\nBoil.\nPour.\n",
	} {
		t.Run(form, func(t *testing.T) {
			r := newRig(t, "")
			r.write("kitchen/tea/skill.md", saved)
			s, err := r.Load(t.Context(), r.skill("kitchen/Tea"))
			r.must(err)
			r.equal(fmt.Sprint(s.Name, "|", s.Category, "|", s.Description, "|", s.Tags, "|", s.Text), "tea|kitchen|Use when: thirsty|[hot drink]|Boil.\nPour.")
		})
	}
}

func TestABrokenSkillIsReportedAndHidesNoOther(t *testing.T) {
	r := newRig(t, "")
	r.write("sound/SKILL.md", text("sound", "Fine."))
	r.write("plain/SKILL.md", "# Plain\n\nNo front matter.\n")
	r.write("a/SKILL.md", text("sound", ""))
	for name, c := range map[string]struct{ text, why string }{
		"open":   {"---\nname: open\nText.", "does not end"},
		"yaml":   {"\n---\nname: yaml\ntags: [a\n---\nText.", "line 4"},
		"kind":   {"---\ndescription:\n  a: b\n---\nText.", "description has a value of the wrong kind"},
		"fenced": {"```md\n" + text("fenced", "Text.") + "\n```\n", "Markdown's fences"},
		"nul":    {"---\ndescription: Tea\x00\n---\nText.", "UTF-8"},
		"latin":  {"caf\xe9", "UTF-8"},
		"huge":   {strings.Repeat("x", maxFile+1), "limit of 1 MiB"},
		"escape": {text("../up", "Text."), "not a valid name"},
	} {
		r.write(name+"/SKILL.md", c.text)
		r.has(r.skill(r.home(name)).Problem, c.why)
	}
	r.equal(r.offered(), "plain sound")
	r.equal(r.skill("plain").Description, "No front matter.")
	r.equal(r.skill("sound").Dir, r.home("sound"))
}

func TestWhatIsOffered(t *testing.T) {
	r := newRig(t, "skills: {external_dirs: [other, missing], disabled: [OFF], platform_disabled: {cli: [not-here], telegram: [mine]}}")
	for _, name := range []string{"off", "not-here", "mine", "plan"} {
		r.write(name+"/SKILL.md", text(name, "Mine."))
	}
	for name, front := range map[string]string{
		"amiga": "platforms: [amiga]", "needs": "metadata: {hermes: {requires_toolsets: [web]}}",
		"spare": "metadata: {hermes: {fallback_for_tools: [terminal]}}", "shell": "platforms: [Linux, macOS, windows]",
	} {
		r.write(name+"/SKILL.md", "---\n"+front+"\n---\nText.")
	}
	r.write("../other/mine/SKILL.md", text("mine", "Theirs."))
	r.write("../other/theirs/SKILL.md", text("theirs", "Theirs."))
	r.write("../project/.agents/skills/mine/SKILL.md", text("mine", "The project's."))
	r.Project = r.Config.Home.Path("project")
	r.equal(r.offered(), "mine plan shell theirs")
	r.equal(r.skill("mine").Origin, Home)
	r.equal(r.skill("plan").Origin, Home)
	_, err := r.Usable("needs")
	r.fails(err, "it needs web")

	r.Config.Skills.TrustedProjects = []string{r.Project + "/"}
	r.equal(r.skill("mine").Origin, Project)
	r.write("shell/SKILL.md", text("renamed", "Changed on disk."))
	r.equal(r.offered(), "mine plan renamed theirs")
}

func TestNoPathLeavesASkillsFolder(t *testing.T) {
	r := newRig(t, "")
	r.create("tea", "Boil.")
	r.write("../private/key", "private")
	r.link(r.Config.Home.Path("private"), "tea/references")
	r.link(r.Config.Home.Path("private", "key"), "tea/key")
	for _, file := range []string{"../../private/key", `..\..\private\key`, r.Config.Home.Path("private", "key"), "references/key", "key", "references/new"} {
		if text, err := r.skill("tea").Read(file); err == nil {
			t.Errorf("%s was read: %s", file, text)
		}
		for _, action := range []string{"write_file", "remove_file"} {
			r.refuses("", Operation{Action: action, Name: "tea", File: file, Text: "mine"})
		}
	}
	r.refuses("not a valid name", Operation{Action: "create", Name: "x", Category: "../private", Text: text("x", "Text.")})
	entries, _ := os.ReadDir(r.Config.Home.Path("private"))
	r.equal(fmt.Sprint(len(entries), r.read("../private/key")), "1private")
}

func TestTheIndexStaysSmall(t *testing.T) {
	r := newRig(t, "")
	r.has(Index(r.Offered()), "- plan: Write a plan", "- learn: ", "- init: ")
	for i := range 500 {
		r.write(fmt.Sprintf("group-%d/a-skill-numbered-%d/SKILL.md", i%20, i), "---\ndescription: "+strings.Repeat("Wörds. ", 100)+"\n---\nText.")
	}
	_, err := r.Load(t.Context(), r.skill("a-skill-numbered-499"))
	r.must(err)
	index := Index(r.Offered())
	if len(index) > indexBudget {
		t.Errorf("the index has %d bytes", len(index))
	}
	r.has(index, "- a-skill-numbered-499: Wörds.", "only skills_list shows", "group-9")
	r.equal(Match(r.Offered(), "NUMBERED-321 nothing")[0].Name, "a-skill-numbered-321")
}

func TestInstructions(t *testing.T) {
	r := newRig(t, "skills: {config: {tea: {cups: 3}}}")
	r.write("tea/SKILL.md", `---
required_environment_variables: [HAVE, {name: KETTLE_KEY}, {name: SPARE, optional: true}]
metadata: {hermes: {config: [{key: tea.cups, default: 1}, {key: tea.milk, default: oat}]}}
---
Run ${HERMES_SKILL_DIR}/scripts/boil in ${HERMES_SESSION_ID}.`)
	r.write("tea/scripts/boil", "#!/bin/sh")
	r.write("../skill-bundles/Break_Time.YML", "\ufeff# mine\r\nSkills:\r\n  - Tea\r\n  - cake\r\ninstruction: Rest first.\r\n")
	r.write("../skill-bundles/empty.yaml", "name: empty")
	got, err := r.Instructions(t.Context(), "break-time")
	r.fails(err, `no skill named "cake"`)
	r.has(got, "Rest first.", "tea/scripts/boil in chat.", `"scripts/boil"`, "tea.cups:3 tea.milk:oat", "Not set: KETTLE_KEY.")
	_, err = r.Bundles()
	r.fails(err, "empty.yaml: it lists no skills")
}
