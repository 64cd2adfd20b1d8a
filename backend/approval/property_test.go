package approval_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hermes/backend/approval"
	"hermes/backend/chat"
)

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func commandsOf(tables ...map[string]string) *rapid.Generator[string] {
	var all []string
	for _, table := range tables {
		for _, label := range slices.Sorted(maps.Keys(table)) {
			all = append(all, lines(table[label])...)
		}
	}
	return rapid.SampledFrom(all)
}

// nest puts a command inside others that run it. CODE stands for the command
// as it is, and TEXT for it in quotes.
func nest(t *rapid.T, command string) string {
	forms := rapid.SampledFrom(lines(`
		true && {⏎CODE⏎}
		(⏎CODE⏎) | cat
		echo "$(⏎CODE⏎)"
		cat <(⏎CODE⏎)
		if true; then CODE⏎fi
		while true; do CODE⏎done
		case a in a) CODE⏎;; esac
		echo "\"" '\' # '⏎CODE
		eval TEXT
		bash -c TEXT
		sudo -u root env A=1 nohup timeout -k 1 5 sh -ec TEXT
		xargs -n1 sh -c TEXT
		watch -n 1 TEXT
		bash <<< TEXT
	`))
	for _, form := range rapid.SliceOfN(forms, 1, 4).Draw(t, "forms") {
		command = strings.NewReplacer("CODE", command, "TEXT", quoted(command)).Replace(form)
	}
	return command
}

func TestNestingNeverHidesACommand(t *testing.T) {
	d := newDesk(t)
	d.relax()
	blocked, personal := commandsOf(blocklist), commandsOf(guarded)
	rapid.Check(t, func(t *rapid.T) {
		if command := nest(t, blocked.Draw(t, "blocked")); d.check(d.shell(command)).kind != "refuses" {
			t.Fatalf("%q is not blocked", command)
		}
		if command := nest(t, personal.Draw(t, "guarded")); d.check(d.shell(command)).kind != "asks" {
			t.Fatalf("%q is not asked about", command)
		}
	})
}

func TestSpellingNeverHidesACommand(t *testing.T) {
	d := newDesk(t)
	d.relax()
	spellings := rapid.SampledFrom([]string{"C", "'C'", `"C"`, `\C`, "$'C'", "C''", "C\\\n"})
	rapid.Check(t, func(t *rapid.T) {
		var command strings.Builder
		for _, r := range rapid.SampledFrom([]string{"rm -rf /usr", "sudo reboot", "kill -9 -1", "dd of=/dev/sda"}).Draw(t, "command") {
			if r == ' ' {
				command.WriteString(" ")
			} else {
				command.WriteString(strings.ReplaceAll(spellings.Draw(t, "spelling"), "C", string(r)))
			}
		}
		if d.check(d.shell(command.String())).kind != "refuses" {
			t.Fatalf("%q is not blocked", command.String())
		}
	})
}

func TestQuotingTurnsAnyCommandIntoData(t *testing.T) {
	d := newDesk(t)
	commands := commandsOf(blocklist, guarded, dangerous)
	forms := rapid.SampledFrom([]string{"echo TEXT", "git commit -m TEXT", "grep -rn TEXT .", "NOTE=TEXT", "cat > notes <<< TEXT"})
	rapid.Check(t, func(t *rapid.T) {
		text := quoted("Never run " + commands.Draw(t, "command"))
		command := strings.ReplaceAll(forms.Draw(t, "form"), "TEXT", text)
		if o := d.check(d.shell(command)); o.kind != "passes" {
			t.Fatalf("%q: %v", command, o.err)
		}
	})
}

// Surfaces highlight the flagged parts, so they have to be parts of the command.
func TestAnyTextGetsAVerdictThatCanBeShown(t *testing.T) {
	d := newDesk(t)
	words := strings.Fields(`rm -rf sudo env xargs -I find -exec {} sh -c eval cd cp tar kill git hermes printf %s ssh read
		a a=b a[1]=c a+=(d) ~ ~/.ssh/a * . / $a "$@" ${a[@]} ${a[-2]} ${!a} ${a@P} ${a@a} ${a:1:-5} ${a:=b} ${a//[/]} ${#@} ${a^^[}
		$((1/0)) $((a++)) $((1<<-1)) $(a) <(a) {a,b} {9..1..0} @(a|b) f(){ f; } ( ) " ' ; | && & > < <<< <<a for in do done export`)
	word := rapid.OneOf(rapid.SampledFrom(words), rapid.SampledFrom(words), rapid.SampledFrom(words), rapid.StringN(0, 3, -1))
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			command := strings.Join(rapid.SliceOfN(word, 1, 8).Draw(t, "words"), " ")
			for _, part := range d.check(d.shell(command)).question.Flagged {
				if !strings.Contains(command, part) {
					t.Fatalf("%q is flagged in %q", part, command)
				}
			}
		}
	})
}

// Nothing that comes after it, short of a broken line, can hide a command. None is run.
func FuzzCommand(f *testing.F) {
	for _, seed := range []string{`for a in {1..3}; do echo "${a:1}" | xargs -I{} sh -c '{}'; done`, "cat <<a\n$(b)\na", "f(){ f; }; f"} {
		f.Add(seed)
	}
	home := f.TempDir()
	gate := &approval.Gate{
		Policy: func() approval.Policy {
			return approval.Policy{Mode: "manual", HermesRoot: home + "/.hermes", UserHome: home}
		},
		Ask: func(context.Context, chat.Approval) (chat.Choice, error) { return chat.Deny, nil },
	}
	f.Fuzz(func(t *testing.T, rest string) {
		if gate.Check(t.Context(), approval.Action{Tool: "terminal", Dir: home, Command: "chmod 777 a\n" + rest}) == nil {
			t.Fatal("it was allowed")
		}
	})
}
