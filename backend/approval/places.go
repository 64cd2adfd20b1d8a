package approval

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hermes/backend/approval/script"
	"hermes/backend/fsutil"
)

// Names inside the home of a profile.
const (
	credentialNames = ".env auth.json gateway.json mcp-tokens browser snapshots"
	policyNames     = credentialNames + " config.yaml gateway-config.yaml platforms pairing shell-hooks-allowlist.json active_profile hermes.db boards.db run memories cron cron/jobs.json scripts"
	databaseNames   = "hermes.db state.db boards.db kanban.db projects.db"
)

// Secrets returns a test for the files that a search must leave unopened:
// Hermes's credential files and live databases, under any name, and private SSH
// keys. The test is cheap enough for every file of one search.
func (p Policy) Secrets() func(file string) bool {
	pl, twins := p.findPlaces(), p.identify(credentialNames+" "+databaseNames)
	return func(file string) bool {
		s := fold(file)
		return pl.credential(s) || pl.database(s) || pl.key(s) || twins.has(file)
	}
}

// identities are files as the system knows them, however they are linked.
type identities []os.FileInfo

// identify looks up the named files of every profile.
func (p Policy) identify(names string) (ids identities) {
	for _, home := range p.homes() {
		for name := range strings.FieldsSeq(names) {
			if info, err := os.Stat(filepath.Join(home, name)); err == nil && !info.IsDir() {
				ids = append(ids, info)
			}
		}
	}
	return ids
}

func (ids identities) has(file string) bool {
	info, err := os.Stat(file)
	return err == nil && slices.ContainsFunc(ids, func(id os.FileInfo) bool { return os.SameFile(id, info) })
}

// homes returns the folder of every profile.
func (p Policy) homes() []string {
	if p.HermesRoot == "" {
		return nil
	}
	homes := []string{p.HermesRoot}
	profiles, _ := os.ReadDir(filepath.Join(p.HermesRoot, "profiles"))
	for _, profile := range profiles {
		homes = append(homes, filepath.Join(p.HermesRoot, "profiles", profile.Name()))
	}
	return homes
}

// places knows where the guarded files are. All its paths, and those given to
// its methods, are folded.
type places struct {
	roots, homes, ssh, userHome []string
	// policies are the policy files and the targets of those that are links.
	// The credentials among them are listed only if they exist.
	policies, credentials []string
	// keys are the private files that exist in ~/.ssh.
	keys []string
}

func (p Policy) findPlaces() *places {
	pl := &places{}
	if p.UserHome != "" {
		pl.userHome = spellings(p.UserHome)
		pl.ssh = spellings(filepath.Join(p.UserHome, ".ssh"))
		for name := range strings.FieldsSeq("config authorized_keys") {
			pl.ssh = append(pl.ssh, spellings(filepath.Join(p.UserHome, ".ssh", name))...)
		}
		entries, _ := os.ReadDir(filepath.Join(p.UserHome, ".ssh"))
		for _, e := range entries {
			if !publicSSH(e.Name()) {
				pl.keys = append(pl.keys, spellings(filepath.Join(p.UserHome, ".ssh", e.Name()))...)
			}
		}
	}
	for _, file := range p.Hooks {
		pl.policies = append(pl.policies, spellings(file)...)
	}
	names := policyNames
	if p.GuardSkills {
		names += " skills skill-bundles"
	}
	for i, home := range p.homes() {
		dirs := spellings(home)
		if pl.homes = append(pl.homes, dirs...); i == 0 {
			pl.roots = dirs
		}
		for name := range strings.FieldsSeq(names) {
			var paths []string
			for _, dir := range dirs {
				paths = append(paths, path.Join(dir, name))
			}
			info, err := os.Lstat(filepath.Join(home, name))
			if err == nil && info.Mode()&os.ModeSymlink != 0 {
				paths = append(paths, spellings(filepath.Join(home, name))...)
			}
			if pl.policies = append(pl.policies, paths...); err == nil && script.Among(name, credentialNames) {
				pl.credentials = append(pl.credentials, paths...)
			}
		}
	}
	return pl
}

// fold makes paths comparable. It ignores case on every system, since any of
// them can mount a file system that does.
func fold(file string) string {
	if file != "" && strings.Trim(file, "/") == "" {
		return "/" // which Windows would take for the start of a network path
	}
	return strings.ToLower(filepath.ToSlash(fsutil.Plain(filepath.Clean(file))))
}

// spellings returns a path, folded, as it is written and as its links lead.
func spellings(file string) []string {
	return slices.Compact([]string{fold(file), fold(fsutil.Resolve(file))})
}

func within(dir, file string) bool {
	return file == dir || strings.HasPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}

func withinAny(dirs []string, file string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return within(dir, file) })
}

func holdsAny(dir string, files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool { return within(dir, file) })
}

// entry returns the name in a profile's home that leads to file, which is ""
// for the home itself. The profile need not exist yet.
func (pl *places) entry(file string) (name string, ok bool) {
	for _, home := range slices.Backward(pl.homes) {
		if !within(home, file) {
			continue
		}
		parts := strings.Split(strings.TrimPrefix(file[len(home):], "/"), "/")
		if parts[0] == "profiles" && slices.Contains(pl.roots, home) {
			parts = append(parts, "", "")[2:]
		}
		return parts[0], true
	}
	return "", false
}

// home reports whether dir is a profile's home, or the folder of them.
func (pl *places) home(dir string) bool {
	name, ok := pl.entry(dir)
	return ok && name == ""
}

func (pl *places) policy(file string) bool {
	name, _ := pl.entry(file)
	return script.Among(name, policyNames) || strings.HasPrefix(name, "hermes.db") || strings.HasPrefix(name, "boards.db") ||
		name == script.Unknown || withinAny(pl.policies, file)
}

func (pl *places) credential(file string) bool {
	name, _ := pl.entry(file)
	// The environment of Hermes's own process has its keys too.
	environ := strings.HasPrefix(file, "/proc/") && path.Base(file) == "environ"
	return script.Among(name, credentialNames) || name == script.Unknown || environ || withinAny(pl.credentials, file)
}

// key reports whether file may be a private SSH key, which can have any name.
func (pl *places) key(file string) bool {
	inside := slices.ContainsFunc(pl.ssh, func(dir string) bool { return strings.HasPrefix(file, dir+"/") })
	return inside && !publicSSH(path.Base(file)) && !strings.Contains(file, "/config.d/") || slices.Contains(pl.keys, file)
}

func publicSSH(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	return strings.HasSuffix(name, ".pub") || script.Among(stem, "config known_hosts authorized_keys allowed_signers")
}

// secrets lists the files that exist and that only a person may have read.
func (pl *places) secrets() []string { return slices.Concat(pl.credentials, pl.keys) }

// holdsSecrets reports whether dir is one of the hidden folders that have them.
func (pl *places) holdsSecrets(dir string) bool { return pl.home(dir) || slices.Contains(pl.ssh, dir) }

func (pl *places) database(file string) bool {
	name, _ := pl.entry(file)
	return isDatabase(name)
}

func isDatabase(name string) bool {
	base, suffix, _ := strings.Cut(name, "-")
	return script.Among(base, databaseNames) && (suffix == "" || script.Among(suffix, "wal shm journal"))
}

func (pl *places) startupFile(file string) bool {
	const names = `.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile
		.zlogin .cshrc .tcshrc .config/fish/config.fish .config/fish/conf.d`
	for _, home := range pl.userHome {
		for name := range strings.FieldsSeq(names) {
			if within(path.Join(home, name), file) {
				return true
			}
		}
	}
	return false
}

// startsAtLogin reports whether file is in a folder of programs to start at
// login. XDG_CONFIG_HOME can move one, so Hermes's own entry counts anywhere.
func (pl *places) startsAtLogin(file string) bool {
	dirs := []string{".config/autostart", "library/launchagents", "appdata/roaming/microsoft/windows/start menu/programs/startup"}
	for _, home := range pl.userHome {
		if slices.ContainsFunc(dirs, func(dir string) bool { return within(path.Join(home, dir), file) }) {
			return true
		}
	}
	return path.Base(path.Dir(file)) == "autostart" && match("hermes*.desktop", path.Base(file))
}

// candidates returns the folded paths that a word from a command may stand for.
func (pl *places) candidates(word string) []string {
	if start, name, ok := strings.Cut(word, "/"+script.AnyDepth+"/"); ok {
		return pl.search(start, name)
	}
	if !script.Known(word) {
		// Whatever comes before it, a folder with one of these names is probably the real one.
		paths, lower := []string{fold(word)}, strings.ToLower(word)+"/"
		for name, dirs := range map[string][]string{"/.ssh/": pl.ssh, "/.hermes/": pl.roots} {
			if before, after, ok := strings.Cut(lower, name); ok && !script.Known(before) && len(dirs) > 0 {
				paths = append(paths, path.Join(dirs[0], after))
			}
		}
		return paths
	}
	paths := spellings(word)
	for _, file := range glob(word) {
		paths = append(paths, spellings(file)...)
	}
	return paths
}

// search returns the guarded files that find would come across.
func (pl *places) search(start, name string) []string {
	var paths []string
	for _, dir := range pl.candidates(start) {
		paths = append(paths, path.Join(dir, script.AnyDepth, name))
		for _, file := range slices.Concat(pl.policies, pl.homes, pl.ssh, pl.keys) {
			if within(dir, file) && match(name, path.Base(file)) {
				paths = append(paths, file)
			}
		}
	}
	return paths
}

// glob expands a pattern as a shell does, where * skips hidden files.
func glob(pattern string) []string {
	if !strings.ContainsAny(pattern, "*?[") {
		return nil
	}
	pattern = path.Clean(strings.ReplaceAll(pattern, "[!", "[^"))
	files, _ := filepath.Glob(pattern)
	wanted := strings.Split(pattern, "/")
	return slices.DeleteFunc(files, func(file string) bool {
		for i, name := range strings.Split(filepath.ToSlash(file), "/") {
			if i < len(wanted) && strings.HasPrefix(name, ".") && !strings.HasPrefix(wanted[i], ".") {
				return true
			}
		}
		return false
	})
}
