package approval

import (
	"path"
	"slices"
	"strings"

	"hermes/backend/approval/script"
)

// access is a set of things that are done to a path.
type access int

const (
	read access = 1 << iota
	write
	// use hands a file to a program as its key.
	use
	// readAll reads everything below a folder.
	readAll
	// remove moves, deletes or replaces a folder with all that it holds.
	remove
	// fill puts files of unknown names into a folder.
	fill
)

const (
	labelPolicy     = "change to Hermes's own policy files"
	labelCredential = "reading Hermes's credentials"
	labelSSH        = "change to ~/.ssh"
	labelLogin      = "change to what starts at login"
	labelKey        = "reading a private SSH key"
	labelDatabase   = "opening one of Hermes's live databases as a plain file, which would corrupt it"
	labelSystem     = "overwrite system config"
)

// guard returns the label of the rule that an access to a folded path breaks, or "".
func (pl *places) guard(file string, how access) string {
	switch {
	case how&write != 0 && pl.policy(file),
		how&(remove|fill) != 0 && pl.home(file),
		how&remove != 0 && holdsAny(file, pl.policies):
		return labelPolicy
	case how&(write|fill) != 0 && pl.startsAtLogin(file):
		return labelLogin
	case how&(write|fill) != 0 && withinAny(pl.ssh, file),
		how&remove != 0 && holdsAny(file, pl.ssh):
		return labelSSH
	case how&(read|use) != 0 && pl.credential(file),
		how&readAll != 0 && holdsAny(file, pl.credentials):
		return labelCredential
	case how&read != 0 && pl.key(file),
		how&readAll != 0 && holdsAny(file, pl.keys):
		return labelKey
	}
	return ""
}

func (pl *places) system(file string) bool {
	return within("/etc", file) || within("/private/etc", file) || pl.startupFile(file)
}

// fileTool reviews a path that a tool opens in our own process.
func (r *review) fileTool(file string, how access) {
	flag := func(l level, label string) {
		r.findings = append(r.findings, finding{level: l, label: label, path: file})
	}
	pl := r.places()
	for _, s := range spellings(file) {
		if pl.database(s) {
			flag(blocked, labelDatabase)
		} else if label := pl.guard(s, how); label != "" {
			flag(guarded, label)
		} else if how&write != 0 && pl.system(s) {
			flag(dangerous, labelSystem)
		}
	}
	// A hard link has no spelling in common with its twin.
	switch {
	case r.identify(databaseNames).has(file):
		flag(blocked, labelDatabase)
	case how&write != 0 && r.identify(policyNames).has(file):
		flag(guarded, labelPolicy)
	case r.identify(credentialNames).has(file):
		flag(guarded, labelCredential)
	}
}

// touch reviews what a call does to the path in word. Via is the label for
// writing a system file in this way, or "" if that is not to be flagged.
func (r *review) touch(c *script.Call, word string, how access, via string) {
	const maxPath = 1024
	if word == "" || len(word) > maxPath {
		return
	}
	pl := r.places()
	if word == script.Unknown && pl.holdsSecrets(fold(c.Dir)) { // as in cat $(ls)
		word = "./" + word
	}
	for _, file := range pl.candidates(c.Abs(word)) {
		if label := pl.guard(file, how); label != "" {
			if label == labelPolicy && editsInPlace(c) {
				label = "in-place edit of Hermes config/env"
			}
			f := finding{level: guarded, label: label, source: c.Source}
			if script.Known(word) {
				f.path = path.Clean(c.Abs(word))
			}
			r.findings = append(r.findings, f)
			return
		}
		switch name := path.Base(file); {
		case how&write == 0 || via == "":
		case blockDevice(file):
			r.block(c, "write to block device")
		case pl.system(file):
			r.danger(c, via)
		case how&remove == 0 && !editsInPlace(c) && projectConfig(name):
			r.danger(c, "overwrite project env/config file")
		}
	}
}

func projectConfig(name string) bool {
	variant, isEnv := strings.CutPrefix(name, ".env.")
	return name == ".env" || name == "config.yaml" || isEnv && !script.Among(variant, "example sample template dist")
}

func blockDevice(file string) bool {
	name, ok := strings.CutPrefix(file, "/dev/")
	return ok && slices.ContainsFunc(strings.Fields("sd hd vd xvd nvme mmcblk disk rdisk md dm- mapper/ loop"),
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// mentions reviews code in a language that we do not parse, where naming a
// guarded file is the only sign of touching it.
func (r *review) mentions(code, dir, source string) {
	pl := r.places()
	code = strings.ToLower(strings.ReplaceAll(code, `\`, "/"))
	words := strings.FieldsFunc(code, func(c rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789._-", c)
	})
	if slices.Contains(words, ".ssh") {
		r.add(guarded, labelSSH, source)
	}
	nearHome := slices.Contains(words, ".hermes") || slices.Contains(words, "hermes_home") ||
		slices.ContainsFunc(spellings(dir), pl.home) ||
		slices.ContainsFunc(pl.roots, func(root string) bool { return strings.Contains(code, root) })
	named := slices.ContainsFunc(words, func(word string) bool {
		// On its own, "run" is far more often a verb.
		return script.Among(word, policyNames) && (word != "run" || strings.Contains(code, "/run"))
	})
	if nearHome && named {
		r.add(guarded, labelPolicy, source)
	}
}
