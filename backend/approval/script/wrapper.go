package script

import (
	"path/filepath"
	"slices"
	"strings"
)

// wrapper describes a program whose operands are another command.
type wrapper struct {
	// valued lists its options that take a value.
	valued string
	// skip is how many operands come before the command.
	skip int
	// inert lists options with which it starts nothing.
	inert string
	// chdir lists options that name the command's directory.
	chdir string
	// text lists options whose value is shell text.
	text string
	// joined is set if the operands are joined and given to a shell.
	joined bool
	// login is set if it starts a shell when given no command.
	login bool
	// image is set if what it starts when given no command may not be a shell.
	image  bool
	remote bool
}

const containerValued = "-e -u -w -v -p -c -n -m -l -h --env --env-file --user --workdir --volume --mount " +
	"--name --network --publish --platform --entrypoint --container --namespace"

const xargsValued = "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs"

// wrappers is keyed by a program's name, or by its name and subcommand.
var wrappers = map[string]wrapper{
	"builtin":    {},
	"busybox":    {},
	"caffeinate": {valued: "-t -w"},
	"chroot":     {skip: 1, login: true},
	"chrt":       {skip: 1},
	"command":    {inert: "-v -V"},
	"doas":       {valued: "-u -C", login: true},
	"env":        {valued: "-u -C -S -P --unset --chdir --split-string", chdir: "-C --chdir", text: "-S --split-string"},
	"exec":       {valued: "-a"},
	"flock":      {valued: "-w -E -c --timeout --command", skip: 1, text: "-c --command"},
	"gtimeout":   {valued: "-k -s --kill-after --signal", skip: 1},
	"ionice":     {valued: "-c -n -p"},
	"nice":       {valued: "-n --adjustment"},
	"nohup":      {},
	"npx":        {valued: "-p -c --package --call", text: "-c --call"},
	"parallel":   {valued: "-j -n -N -a --jobs", joined: true},
	"pkexec":     {valued: "--user", login: true},
	"runuser":    {valued: "-u -g -c --command", text: "-c --command", login: true},
	"screen":     {valued: "-S -c -r -X", login: true},
	"script":     {valued: "-c --command", skip: 1, text: "-c --command", login: true},
	"setsid":     {},
	"ssh":        {valued: "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w", skip: 1, joined: true, login: true, remote: true},
	"sshpass":    {valued: "-p -f -d"},
	"stdbuf":     {valued: "-i -o -e"},
	"strace":     {valued: "-e -o -p -s -u"},
	"su":         {valued: "-c -s -g --command --shell", skip: 2, text: "-c --command", login: true},
	"sudo":       {valued: "-u -g -C -D -h -p -R -r -T -t -U --user --group --chdir --prompt", inert: "-l -v -V -e", chdir: "-D --chdir", login: true},
	"taskset":    {skip: 1},
	"time":       {valued: "-f -o --format --output"},
	"timeout":    {valued: "-k -s --kill-after --signal", skip: 1},
	"tmux":       {valued: "-L -S -f", skip: 1 << 10, login: true},
	"unbuffer":   {},
	"unshare":    {login: true},
	"watch":      {valued: "-n --interval", joined: true},
	"winpty":     {},
	"xvfb-run":   {valued: "-n -s -f -e"},

	"bundle exec":      {},
	"compose exec":     {valued: containerValued, skip: 1, remote: true},
	"compose run":      {valued: containerValued, skip: 1, image: true, remote: true},
	"conda run":        {valued: "-n -p --name --prefix"},
	"direnv exec":      {skip: 1},
	"docker exec":      {valued: containerValued, skip: 1, remote: true},
	"docker run":       {valued: containerValued, skip: 1, image: true, remote: true},
	"kubectl exec":     {valued: containerValued, skip: 1, remote: true},
	"npm exec":         {valued: "-c --call --package", text: "-c --call"},
	"pipenv run":       {},
	"pnpm exec":        {},
	"podman exec":      {valued: containerValued, skip: 1, remote: true},
	"podman run":       {valued: containerValued, skip: 1, image: true, remote: true},
	"poetry run":       {},
	"tmux new":         {valued: "-s -n -c -x -y -e", joined: true, login: true},
	"tmux new-session": {valued: "-s -n -c -x -y -e", joined: true, login: true},
	"uv run":           {valued: "-p --python --with --project --group --extra --directory", chdir: "--directory"},
}

// Wraps reports whether the call's arguments are a command, which has a Call of its own.
func (c *Call) Wraps() bool {
	_, _, ok := c.wrapper()
	return ok || c.Name == "xargs"
}

// Lent returns the paths that a wrapping program opens itself, or mounts in a container.
func (c *Call) Lent() (paths []string) {
	if c.Name == "xargs" {
		return Leading(c.Args, xargsValued).Values("-a --arg-file")
	}
	if wr, o, _ := c.wrapper(); wr.image {
		for _, volume := range o.Values("-v --volume") {
			drive := filepath.VolumeName(volume)
			source, _, _ := strings.Cut(volume[len(drive):], ":")
			paths = append(paths, drive+source)
		}
	}
	return paths
}

func (c *Call) wrapper() (wrapper, Options, bool) {
	name, args := c.Name, c.Subcommand()
	if len(args) > 0 && args[0] == "compose" {
		name, args = args[0], args[1:]
	}
	if len(args) > 0 {
		if wr, ok := wrappers[name+" "+args[0]]; ok {
			return wr, Leading(args[1:], wr.valued), true
		}
	}
	wr, ok := wrappers[c.Name]
	if !ok {
		return wr, Options{}, false
	}
	o := Leading(c.Args, wr.valued)
	return wr, o, !o.Has(wr.inert)
}

// unwrap walks the command that a call starts.
func (w *walker) unwrap(c *Call, sc *scope) {
	switch c.Name {
	case "find":
		w.findExec(c, sc)
	case "xargs":
		w.xargs(c, sc)
	case "tmux":
		w.sendKeys(c, sc)
	}
	wr, o, ok := c.wrapper()
	if !ok {
		return
	}
	if !Among(c.Name, "builtin command") {
		sc = sc.subshell()
	}
	if wr.remote {
		sc.remote, sc.dir = true, Unknown
	}
	for range min(wr.skip, len(o.Operands)) { // options may follow a skipped operand
		if len(o.Operands) > 0 {
			rest := Leading(o.Operands[1:], wr.valued)
			o = Options{append(o.Flags, rest.Flags...), rest.Operands}
		}
	}
	for _, dir := range o.Values(wr.chdir) {
		sc.chdir(dir)
	}
	words := o.Operands
	if Among(c.Name, "env sudo") {
		words = setEnvironment(c, o, sc)
	}
	switch texts := o.Values(wr.text); {
	case len(texts) > 0:
		w.text(strings.Join(append(texts, words...), " "), sc)
	case len(words) == 0 && (wr.login || wr.image && !sc.stdin.Given):
		w.run([]string{"sh"}, Call{Source: c.Source}, sc)
	case wr.joined:
		w.text(strings.Join(words, " "), sc)
	default:
		w.run(words, Call{Source: c.Source, Substituted: c.Substituted}, sc)
	}
}

// setEnvironment applies the NAME=value operands of env or sudo, and returns the rest.
func setEnvironment(c *Call, o Options, sc *scope) []string {
	words := o.Operands
	if c.Name == "env" {
		unset := o.Values("-u --unset")
		if o.Has("-i --ignore-environment") || o.Verb(0) == "-" {
			unset = append(unset, "HOME", "HERMES_HOME")
		}
		for _, name := range unset {
			sc.set(name, Unknown)
		}
	}
	for len(words) > 0 && (words[0] == "-" || strings.Contains(words[0], "=")) {
		name, value, _ := strings.Cut(words[0], "=")
		sc.set(name, value)
		words = words[1:]
	}
	return words
}

// sendKeys takes what tmux types into a pane for a command, since most panes hold a shell.
func (w *walker) sendKeys(c *Call, sc *scope) {
	args := c.Subcommand()
	if len(args) == 0 || !Among(args[0], "send send-keys") {
		return
	}
	var typed strings.Builder
	for _, key := range Leading(args[1:], "-t -c -N").Operands {
		switch {
		case key == "Space":
			key = " "
		case key == "Enter", len(key) == 3 && strings.HasPrefix(key, "C-"):
			key = "\n"
		}
		typed.WriteString(key)
	}
	w.text(typed.String(), sc.subshell())
}

func (w *walker) findExec(c *Call, sc *scope) {
	for args := c.Args; ; {
		start := slices.IndexFunc(args, func(arg string) bool { return Among(arg, "-exec -execdir -ok -okdir") })
		if start < 0 {
			return
		}
		args = args[start+1:]
		end := slices.IndexFunc(args, func(arg string) bool { return arg == ";" || arg == "+" })
		if end < 0 {
			end = len(args)
		}
		w.runEach(args[:end], "{}", c.Found(), c, sc)
		args = args[end:]
	}
}

func (w *walker) xargs(c *Call, sc *scope) {
	o := Leading(c.Args, xargsValued)
	if len(o.Operands) == 0 {
		return
	}
	items := strings.Fields(c.Stdin.Text)
	if len(items) == 0 {
		items = []string{Unknown}
	}
	sc = sc.subshell()
	sc.stdin = Input{Given: true, From: c.Stdin.From}
	if marks := o.Values("-I -J"); len(marks) > 0 && marks[0] != "" {
		w.runEach(o.Operands, marks[0], items, c, sc)
	} else if o.Has("-i --replace") {
		w.runEach(o.Operands, "{}", items, c, sc)
	} else {
		w.run(slices.Concat(o.Operands, items), Call{Source: c.Source}, sc)
	}
}

// runEach runs words once for each item, which replaces mark.
func (w *walker) runEach(words []string, mark string, items []string, c *Call, sc *scope) {
	for _, item := range items {
		filled := make([]string, len(words))
		for i, word := range words {
			if !w.spend(strings.Count(word, mark) * len(item)) {
				return
			}
			filled[i] = strings.ReplaceAll(word, mark, item)
		}
		w.run(filled, Call{Source: c.Source}, sc.subshell())
	}
}
