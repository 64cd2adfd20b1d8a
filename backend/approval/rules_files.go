package approval

import (
	"os"
	"path"
	"slices"
	"strings"

	"hermes/backend/approval/script"
)

// A program in none of these lists is assumed to read and write every file that it is given.
const (
	// incurious programs look at no file's content.
	incurious = `echo printf ls ll tree stat file test [ du df realpath readlink dirname basename which type cd pushd
		popd pwd wc true false : export unset set read eval trap alias sleep kill man lsof namei shasum sha256sum md5sum`
	// readers change none of the files that they are given.
	readers = `cat bat less more head tail tac nl cut tr paste column fold rev od xxd hexdump strings base64 diff cmp
		comm jq source .`
	// keyUsers are given a private key to sign with, and do not show it.
	keyUsers     = "ssh-add ssh-keyscan ssh-copy-id sftp"
	searchValued = "-e -f -m -A -B -C -g -t -T --regexp --file --include --exclude --exclude-dir --glob --type"
)

// files reviews the paths that a call touches.
func (r *review) files(c *script.Call) {
	r.touchAll(c, c.Reads, read, "")
	r.touchAll(c, c.Writes, write, "overwrite system file via redirection")
	operands := script.Getopt(c.Args, "").Operands
	switch c.Name {
	case "rm", "rmdir", "unlink", "shred", "trash", "rimraf":
		r.touchAll(c, operands, write|remove, labelSystem)
	case "chmod", "chown", "chgrp", "chattr", "setfacl":
		how := write | fill
		if script.Getopt(c.Args, "").Has("-R --recursive") {
			how |= remove
		}
		r.touchAll(c, operands, how, "")
	case "tee", "sponge":
		r.touchAll(c, operands, write, "overwrite system file via tee")
	case "truncate":
		r.touchAll(c, operands, write, labelSystem)
	case "cp", "mv", "ln", "install", "rsync", "scp", "ditto":
		r.transfer(c)
	case "dd":
		r.dd(c)
	case "sed", "gsed", "awk", "gawk", "yq":
		r.streamEditor(c)
	case "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack":
		r.grep(c)
	case "tar", "bsdtar", "zip", "unzip", "7z":
		r.archive(c)
	case "find":
		if slices.Contains(c.Args, "-delete") {
			r.touchAll(c, c.Found(), write, "")
		}
	case "ssh-keygen":
		r.keygen(c)
	default:
		r.otherProgram(c, operands)
	}
}

func (r *review) touchAll(c *script.Call, words []string, how access, via string) {
	for _, word := range words {
		r.touch(c, word, how, via)
	}
}

func (r *review) otherProgram(c *script.Call, operands []string) {
	switch {
	case script.Among(c.Name, incurious), script.Among(c.Name, keyUsers):
	case c.Wraps(): // the command that it starts speaks for the other arguments
		r.touchAll(c, c.Lent(), read|write|fill, "")
	case c.Name == "mkdir":
		r.touchAll(c, operands, write, "")
	case editsInPlace(c):
		r.touchAll(c, operands, read|write, labelSystem)
	case c.Name == "diff":
		r.touchAll(c, operands, read|readAll, "")
	case script.Among(c.Name, readers):
		r.touchAll(c, operands, read, "")
	case c.Code != nil && c.Code.Shell && c.Code.From == script.Argument: // its calls speak for it
	default:
		for i, arg := range c.Args {
			how := read | write | fill
			if i > 0 && script.Among(c.Args[i-1], "-i --private-key --key-file --identity") {
				how = use
			}
			r.touchAll(c, pathsIn(arg), how, "")
		}
		if c.Name == "curl" || c.Name == "wget" {
			o := script.Getopt(c.Args, map[string]string{"curl": "-o --output", "wget": "-O -P --output-document --directory-prefix"}[c.Name])
			r.touchAll(c, o.Values("-o -O --output --output-document"), write, labelSystem)
			r.touchAll(c, o.Values("-P --directory-prefix"), fill, "")
		}
	}
}

// pathsIn returns the parts of an argument that may be a path, as in
// --out=path, -opath, name=@path and file://path.
func pathsIn(arg string) []string {
	paths := []string{arg}
	if i := strings.LastIndexAny(arg, "=@"); i >= 0 {
		paths = append(paths, arg[i+1:])
	}
	if i := strings.IndexByte(arg, '/'); i > 0 && (arg[0] == '-' || strings.HasPrefix(arg, "file:")) {
		paths = append(paths, arg[i:])
	}
	return paths
}

func editsInPlace(c *script.Call) bool {
	switch c.Name {
	case "sed", "gsed", "yq", "perl", "ruby":
		return script.Getopt(c.Args, "-e -f -M -I").Has("-i --in-place --inplace")
	case "awk", "gawk":
		return slices.Contains(c.Args, "inplace")
	}
	return false
}

func (r *review) streamEditor(c *script.Call) {
	o := script.Getopt(c.Args, "-e -f -F -v --expression --file")
	programs, files := o.Values("-e --expression"), o.Operands
	if len(programs) == 0 && len(files) > 0 && !o.Has("-f --file") {
		programs = []string{files[0]}
	}
	if editsInPlace(c) {
		// Which operand is the program is a guess, so that one is still guarded.
		r.touchAll(c, programs, read|write, "")
		r.touchAll(c, slices.DeleteFunc(files, func(file string) bool { return slices.Contains(programs, file) }), read|write, labelSystem)
		return
	}
	r.touchAll(c, files, read, "")
	for _, program := range programs {
		// Only these open files or run commands of their own.
		if slices.ContainsFunc([]string{">", "system", "getline", "w ", "r "}, func(s string) bool { return strings.Contains(program, s) }) {
			r.mentions(program, c.Dir, c.Source)
		}
	}
}

func (r *review) grep(c *script.Call) {
	o := script.Getopt(c.Args, searchValued)
	files := o.Operands
	if !o.Has("-e -f --regexp --file --files") && len(files) > 0 {
		files = files[1:]
	}
	r.touchAll(c, append(o.Values("-f --file"), files...), read, "")
	isGrep := strings.HasSuffix(c.Name, "grep")
	if isGrep && !o.Has("-r -R --recursive") || !isGrep && len(files) == 0 && c.Stdin.Given {
		return
	}
	if only := o.Values("--include -g --glob"); len(only) > 0 && !slices.ContainsFunc(only, func(glob string) bool {
		return strings.HasPrefix(glob, "!") || slices.ContainsFunc(r.places().secrets(), func(file string) bool { return match(glob, path.Base(file)) })
	}) {
		return
	}
	if len(files) == 0 {
		files = []string{"."}
	}
	for _, file := range files {
		// The others skip hidden folders, unless they start inside one.
		if isGrep || o.Has("-u -. --hidden") || slices.ContainsFunc(r.places().candidates(c.Abs(file)), r.places().holdsSecrets) {
			r.touch(c, file, readAll, "")
		}
	}
}

// transfer reviews a program that copies, moves or links sources to a target.
func (r *review) transfer(c *script.Call) {
	valued := "-t -S --target-directory --suffix"
	switch c.Name {
	case "install":
		valued += " -m -o -g"
	case "rsync":
		valued = "-e --rsh --exclude --include"
	case "scp":
		valued = "-i -F -o -P -J"
	}
	o := script.Getopt(c.Args, valued)
	sources, target := o.Operands, "."
	if dirs := o.Values("-t --target-directory"); len(dirs) > 0 && dirs[0] != "" {
		target = dirs[0]
	} else if n := len(sources); n > 1 {
		sources, target = sources[:n-1], sources[n-1]
	}
	how := read | readAll
	if c.Name == "mv" || c.Name == "ln" || o.Has("--remove-source-files") || c.Name == "cp" && o.Has("-l -s --link --symbolic-link") {
		how |= write | remove // a link lets a later write through
	}
	via := ""
	if c.Name == "mv" {
		via = labelSystem
	}
	r.touchAll(c, sources, how, via)

	info, err := os.Stat(c.Abs(target))
	isDir := err == nil && info.IsDir() || strings.HasSuffix(target, "/")
	if !isDir || o.Has("-T --no-target-directory --delete") || c.Name == "ln" && o.Has("-n -h") {
		r.touch(c, target, write, labelSystem)
		r.touch(c, target, remove, "")
		return
	}
	for _, source := range sources {
		names := append(glob(c.Abs(source)), source)
		if strings.HasSuffix(source, "/.") || source == "." || c.Name == "rsync" && strings.HasSuffix(source, "/") {
			r.touch(c, target, fill, "")
			entries, _ := os.ReadDir(c.Abs(source))
			names = nil
			for _, entry := range entries {
				names = append(names, entry.Name())
			}
		}
		for _, name := range names {
			r.touch(c, target+"/"+path.Base(name), write, labelSystem)
			r.touch(c, target+"/"+path.Base(name), remove, "")
		}
	}
}

func (r *review) dd(c *script.Call) {
	for _, arg := range c.Args {
		if file, ok := strings.CutPrefix(arg, "if="); ok {
			r.touch(c, file, read, "")
		} else if file, ok := strings.CutPrefix(arg, "of="); ok {
			r.touch(c, file, write, labelSystem)
		}
	}
}

func (r *review) archive(c *script.Call) {
	args := slices.Clone(c.Args)
	isTar := strings.HasSuffix(c.Name, "tar")
	if isTar && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		args[0] = "-" + args[0] // tar xf
	}
	o := script.Getopt(args, "-C -d -f --directory --file --exclude")
	dir := "."
	for _, dir = range o.Values("-C -d --directory") {
		dir = c.Abs(dir)
	}
	inside := *c
	inside.Dir = c.Abs(dir)
	if c.Name == "unzip" || isTar && o.Has("-x --extract") || c.Name == "7z" && script.Among(o.Verb(0), "x e") {
		r.touch(c, dir, fill, "")
		r.touchAll(&inside, o.Operands, write, "")
	} else {
		r.touchAll(&inside, o.Operands, read|readAll, "")
		r.touchAll(c, o.Values("-f --file"), write, "")
	}
}

func (r *review) keygen(c *script.Call) {
	o := script.Getopt(c.Args, "-f -t -b -C -N -P -F -R")
	switch files := o.Values("-f"); {
	case o.Has("-l -y -F -e -B -L"): // these only print
	case len(files) > 0:
		r.touchAll(c, files, write, "")
	default:
		r.add(guarded, labelSSH, c.Source)
	}
}
