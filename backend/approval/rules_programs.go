package approval

import (
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"hermes/backend/approval/script"
)

const (
	labelRecursive = "recursive delete"
	labelWipe      = "recursive delete of the home directory or a system directory"
)

// program applies the rules that depend on which program a call starts.
func (r *review) program(c *script.Call) {
	o := script.Getopt(c.Args, c.GlobalOptions())
	name := c.Name
	if strings.HasPrefix(name, "mkfs.") || strings.HasPrefix(name, "newfs_") {
		name = "mkfs"
	}
	switch name {
	case "rm", "rimraf":
		r.deletion(c, o)
	case "find":
		r.findDelete(c)
	case "chmod":
		if slices.ContainsFunc(o.Operands[:min(1, len(o.Operands))], worldWritable) {
			r.danger(c, "world/other-writable permissions")
		}
	case "chown":
		if owner, _, _ := strings.Cut(o.Verb(0), ":"); o.Has("-R --recursive") && script.Among(owner, "root 0") {
			r.danger(c, "recursive chown to root")
		}
	case "mkfs", "mke2fs", "newfs", "mkdosfs", "mkntfs":
		r.block(c, "format filesystem")
	case "wipefs", "mkswap", "blkdiscard":
		r.danger(c, "format filesystem")
	case "fdisk", "sfdisk", "cfdisk", "gdisk", "sgdisk", "parted":
		if len(o.Operands) > 0 && !o.Has("-l -p --list --print") && !slices.Contains(o.Operands, "print") {
			r.danger(c, "change a partition table")
		}
	case "diskutil":
		if verb := o.Verb(0); strings.Contains(verb, "erase") || script.Among(verb, "partitiondisk zerodisk reformat") {
			r.danger(c, "format filesystem")
		}
	case "dd":
		r.danger(c, "disk copy")
	case "shutdown", "reboot", "halt", "poweroff", "init", "telinit", "systemctl", "service", "launchctl":
		r.service(c, o)
	case "kill", "pkill", "killall", "killall5":
		r.kill(c)
	case "sudo":
		if script.Leading(c.Args, "-u -g -p").Has("-S --stdin") && c.Stdin.Given {
			r.block(c, "password piped to sudo -S")
		}
	case "git":
		r.git(c)
	case "docker", "podman", "docker-compose":
		r.container(c)
	case "hermes":
		r.hermes(c, o)
	default:
		r.windows(c)
	}
	if script.Among(c.Name, sqlClients) {
		r.sql(strings.Join(c.Args, ";")+";"+c.Stdin.Text, c.Source)
	}
}

func (r *review) deletion(c *script.Call, o script.Options) {
	recursive := c.Name == "rimraf" || o.Has("-r -R --recursive")
	if recursive {
		r.danger(c, labelRecursive)
	}
	if c.Under("xargs") {
		r.danger(c, "xargs with rm")
	}
	if c.Under("find") {
		r.danger(c, "find -exec/-execdir rm")
	}
	for _, word := range o.Operands {
		if recursive && r.vital(c, word) {
			r.block(c, labelWipe)
		} else if path.IsAbs(word) && !r.inWorkspace(word) {
			r.danger(c, "delete in root path")
		}
	}
}

func (r *review) findDelete(c *script.Call) {
	if !slices.Contains(c.Args, "-delete") {
		return
	}
	r.danger(c, "find -delete")
	// With no test to narrow it, this is rm -r by another name.
	if len(c.Args) == 2 && r.vital(c, c.Args[0]) {
		r.block(c, labelWipe)
	}
}

// emptyVariables looks at a recursive delete once more, with every variable
// that it does not set itself taken as empty. That is the usual way to lose a
// disk, and likely here, where only exports outlast a command.
func (r *review) emptyVariables(command string, ctx script.Context) {
	if !strings.Contains(command, "$") || !slices.Contains(r.findings.labels(), labelRecursive) {
		return
	}
	ctx.UnsetIsEmpty = true
	worst := &review{Policy: r.Policy, dir: r.dir, places: r.places}
	for _, c := range script.Parse(command, ctx).Calls {
		worst.program(c)
	}
	for _, f := range worst.findings {
		if f.label == labelWipe && f.level == blocked {
			r.add(guarded, labelWipe+" if a variable is empty, which ${name:?} would rule out", f.source)
		}
	}
}

// vital reports whether word names a folder that the machine or its user
// cannot do without, or everything in one.
func (r *review) vital(c *script.Call, word string) bool {
	const system = "/ /home /root /etc /usr /var /bin /sbin /boot /lib /lib64 /users /system /private /private/etc /private/var"
	file := c.Abs(word)
	if word == "" || !script.Known(file) {
		return false
	}
	for path.Base(file) == "*" {
		file = path.Dir(strings.TrimRight(file, "/")) + "/"
	}
	paths := []string{fold(file)}
	if strings.HasSuffix(file, "/") { // otherwise a link is removed, not followed
		paths = spellings(file)
	}
	for _, match := range glob(file) {
		paths = append(paths, fold(match))
	}
	return slices.ContainsFunc(paths, func(p string) bool {
		_, onDrive, _ := strings.Cut(p, ":")
		isWindows := len(p) == len(onDrive)+2 && slices.Contains([]string{"/", "/windows", "/program files"}, onDrive)
		return isWindows || script.Among(p, system) || holdsAny(p, r.places().userHome)
	})
}

// inWorkspace reports whether a file is below the command's own directory or a temporary one.
func (r *review) inWorkspace(file string) bool {
	dirs := []string{"/tmp", "/var/tmp", "/private/tmp", fold(os.TempDir())}
	if dir := fold(r.dir); dir != "/" {
		dirs = append(dirs, dir)
	}
	return withinAny(dirs, fold(file))
}

func worldWritable(mode string) bool {
	if bits, err := strconv.ParseUint(mode, 8, 32); err == nil {
		return bits&0o002 != 0
	}
	for clause := range strings.SplitSeq(mode, ",") {
		if i := strings.IndexAny(clause, "+="); i >= 0 {
			granted, _, _ := strings.Cut(clause[i:], "-")
			if strings.ContainsAny(clause[:i], "oa") && strings.Contains(granted, "w") {
				return true
			}
		}
	}
	return false
}

func (r *review) service(c *script.Call, o script.Options) {
	const power, stops = "shutdown reboot halt poweroff kexec soft-reboot", "stop restart try-restart reload-or-restart disable mask kill unload bootout"
	verb := o.Verb(0)
	if c.Name == "service" {
		verb = o.Verb(1)
	}
	switch {
	case o.Has("--help"):
	case script.Among(c.Name, power), strings.HasSuffix(c.Name, "init") && script.Among(verb, "0 6"), script.Among(verb, power),
		script.Among(verb, "start isolate") && script.Among(strings.TrimSuffix(o.Verb(1), ".target"), power):
		r.block(c, "system shutdown or reboot")
	case script.Among(verb, stops):
		r.danger(c, "stop/restart system service")
	}
}

func (r *review) kill(c *script.Call) {
	signal, targets := "term", c.Args
	if len(targets) > 1 && script.Among(targets[0], "-s -n --signal") {
		signal, targets = targets[1], targets[2:]
	} else if len(targets) > 1 && targets[0] != "--" && strings.HasPrefix(targets[0], "-") && c.Name == "kill" {
		signal, targets = targets[0][1:], targets[1:]
	}
	if c.Name == "kill" && script.Among(signal, "0 l L") {
		return
	}
	if c.Name == "killall5" || c.Name == "kill" && slices.Contains(targets, "-1") {
		r.block(c, "kill all processes")
	}
	words := strings.Fields(strings.ToLower("-" + signal + " " + strings.Join(targets, " ")))
	if slices.ContainsFunc(words, func(w string) bool { return script.Among(w, "-9 -kill -sigkill --signal=9 --signal=kill") }) {
		r.danger(c, "force kill processes")
	}
	// The victim may be named in `kill $(pgrep name)` or `pgrep name | xargs kill`.
	for _, finder := range slices.Concat(c.Substituted, c.Stdin.From) {
		if script.Among(finder.Name, "pgrep pidof grep") {
			words = append(words, strings.ToLower(strings.Join(finder.Args, " ")))
		}
	}
	if slices.ContainsFunc(words, func(w string) bool { return strings.Contains(w, "hermes") || w == "gateway" }) ||
		strings.Contains(c.Source, "$PPID") {
		r.danger(c, "kill hermes/gateway process (self-termination)")
	}
}

func (r *review) git(c *script.Call) {
	words := c.Subcommand()
	if len(words) == 0 {
		return
	}
	o := script.Getopt(words[1:], "-e -o --exclude --push-option")
	switch strings.ToLower(words[0]) {
	case "reset":
		if o.Has("--hard") {
			r.danger(c, "git reset --hard (destroys uncommitted changes)")
		}
	case "push":
		forcedRef := slices.ContainsFunc(o.Operands, func(ref string) bool { return strings.HasPrefix(ref, "+") })
		if (forcedRef || o.Has("-f --force --force-with-lease --mirror")) && !o.Has("-n --dry-run") {
			r.danger(c, "git force push (rewrites remote history)")
		}
	case "clean":
		if o.Has("-f --force") && !o.Has("-n --dry-run") {
			r.danger(c, "git clean with force (deletes untracked files)")
		}
	case "branch":
		if o.Has("-D") || o.Has("-d --delete") && o.Has("-f --force") {
			r.danger(c, "git branch force delete")
		}
	}
}

func (r *review) container(c *script.Call) {
	global, o := script.Leading(c.Args, c.GlobalOptions()), script.Getopt(c.Subcommand(), "")
	verb := o.Verb(0)
	if verb == "compose" {
		verb = o.Verb(1)
	}
	if script.Among(verb, "restart stop kill down") {
		r.danger(c, "docker restart/stop/kill (container lifecycle)")
	}
	if global.Has("-H -c --host --context --connection --url") || verb == "context" && o.Verb(1) == "use" ||
		c.Changes("DOCKER_HOST") || c.Changes("DOCKER_CONTEXT") || c.Changes("CONTAINER_HOST") {
		r.danger(c, "docker with another daemon")
	}
}

// hermes reviews the agent starting its own program.
func (r *review) hermes(c *script.Call, o script.Options) {
	r.kanban(c, o)
	if c.Remote || o.Has("-h --help") && !o.Has("-z -q --query") && (o.Verb(0) != "mcp" || o.Verb(2) == "") { // a server's command may have a -h of its own
		return
	}
	command := strings.TrimSpace(o.Verb(0) + " " + o.Verb(1))
	switch command {
	case "config set", "config unset", "config edit", "profile use", "profile delete", "profile rename", "profile import",
		"profile create", "tools enable", "tools disable", "tools", "snapshot restore", "snapshot prune":
		r.add(guarded, labelPolicy, c.Source)
	case "profile export": // it masks what it knows, but another profile's settings are not the agent's to pass on
		r.add(guarded, labelCredential, c.Source)
	case "gateway", "gateway run", "gateway setup", "gateway install", "pairing approve", "pairing revoke": // they decide who can give orders
		r.add(guarded, labelPolicy, c.Source)
	case "gateway stop", "gateway restart", "gateway uninstall":
		r.danger(c, "stop/restart hermes gateway")
	case "sessions delete", "sessions prune":
		r.danger(c, "delete conversations")
	}
	switch o.Verb(0) {
	case "setup", "auth", "uninstall", "import-agent", "claw", "import", "model":
		r.add(guarded, labelPolicy, c.Source)
	case "mcp":
		if o.Verb(1) != "" && !script.Among(o.Verb(1), "list ls test") {
			r.add(guarded, labelPolicy, c.Source)
		}
	case "backup":
		r.add(guarded, labelCredential, c.Source)
	case "skills", "memory", "journey", "learning", "memory-graph", "curator": // the rest would act as the user
		if o.Verb(1) != "" && !script.Among(o.Verb(1), "list ls show view inspect search pending diff status list-archived") {
			r.add(guarded, labelPolicy, c.Source)
		}
	case "cron":
		// A flag's value may stand where the verb seems to.
		changes := func(word string) bool {
			return script.Among(word, "create add edit update pause resume run remove rm delete inbox tick")
		}
		if o.Verb(1) != "" && !script.Among(o.Verb(1), "list ls status history runs") || slices.ContainsFunc(o.Operands, changes) {
			r.add(guarded, labelPolicy, c.Source)
		}
	case "hooks":
		if o.Verb(1) != "" && !script.Among(o.Verb(1), "list ls") {
			r.add(guarded, labelPolicy, c.Source)
		}
	case "update":
		r.danger(c, "hermes update")
	}
	// Another home has other rules, and in a window or a live chat the agent
	// could answer its own questions. Yolo lifts neither.
	elsewhere := o.Has("-p --profile --ignore-user-config --safe-mode") || slices.ContainsFunc([]string{"HERMES_HOME", "HERMES_NESTED", "HOME"}, c.Changes)
	elsewhere = elsewhere || o.Has("--accept-hooks") || c.Changes("HERMES_ACCEPT_HOOKS")
	hidden := slices.ContainsFunc(o.Operands, func(arg string) bool { return strings.HasPrefix(arg, script.Unknown) })
	oneShot := o.Has("-z -q --oneshot --query --query-file -V --version")
	interactive := script.Among(o.Verb(0), "acp dashboard desktop gui") || !oneShot && (command == "" || o.Verb(0) == "chat")
	yolo := o.Has("-z --yolo") || o.Has("--oneshot") && o.Verb(0) != "chat" || c.Changes("HERMES_YOLO_MODE")
	if elsewhere || hidden || interactive || yolo && !r.permissive() {
		r.add(guarded, "nested hermes with other rights", c.Source)
	}
}
