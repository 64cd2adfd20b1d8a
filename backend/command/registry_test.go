package command

import "testing"

// What the commands do is tested in package engine, which can build their Env.

func TestWhichCommandIsMeant(t *testing.T) {
	const message, unknown = "a message", "no command"
	r := NewRegistry(Env{})
	for text, want := range map[string]string{
		"/h": "help", "/mod": "model", "/MODEL x": "model", "  /Usage\n": "usage",
		"/q\tlater": "queue", "/reset": "new", "/res": "new",
		"/st": "stop", "/sta": "status", "/re": "retry", "/rea": "reasoning",
		"/models": unknown, "/über": unknown,
		"/": message, "/ help": message, "/etc/hosts": message, "/notes.txt is where?": message, "// comment": message, "say /help": message,
	} {
		got := message
		if name, _, ok := Split(text); ok {
			got = unknown
			if c, ok := r.Find(name); ok {
				got = c.Name
			}
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestEveryNameAndAliasReachesItsOwnCommand(t *testing.T) {
	r := NewRegistry(Env{})
	for _, c := range r.Commands() {
		for _, name := range append([]string{c.Name}, c.Aliases...) {
			if got, _ := r.Find(name); got.Summary != c.Summary {
				t.Errorf("/%s finds /%s", name, got.Name)
			}
		}
	}
}
