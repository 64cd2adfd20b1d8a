// Notices prints the licences of everything by others that a built Hermes holds.
// It runs in the checkout that the program was built from:
//
//	notices PROGRAM [TITLE=FILE]...
//
// The further arguments add what only the caller knows of, such as a C runtime.
package main

import (
	"bytes"
	"debug/buildinfo"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hermes/backend/fsutil"
)

//go:embed wake-word.txt
var wakeWord string

// notices holds the texts that go with each work, by its title.
type notices map[string][]string

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: notices PROGRAM [TITLE=FILE]...")
	}
	n := notices{}
	err := n.addProgram(os.Args[1])
	for _, extra := range os.Args[2:] {
		title, file, _ := strings.Cut(extra, "=")
		err = errors.Join(err, n.addFile(title, file))
	}
	if err == nil {
		_, err = fmt.Print(n)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (n notices) String() string {
	var out strings.Builder
	out.WriteString("This build of Hermes holds the following works by others.\n")
	rule := strings.Repeat("=", 80)
	for _, title := range slices.Sorted(maps.Keys(n)) {
		fmt.Fprintf(&out, "\n%s\n%s\n%[1]s\n\n%[3]s\n", rule, title, strings.Join(n[title], "\n\n-----\n\n"))
	}
	return out.String()
}

type goPackage struct {
	Dir, Root  string
	Standard   bool
	EmbedFiles []string
	Module     struct {
		Path, Version, Dir string
		Main               bool
	}
}

// addProgram lists the program's packages with the settings that are recorded in it.
func (n notices) addProgram(program string) error {
	info, err := buildinfo.ReadFile(program)
	if err != nil {
		return err
	}
	list := exec.Command("go", "list", "-deps", "-json=Dir,Root,Standard,EmbedFiles,Module")
	list.Env, list.Stderr = os.Environ(), os.Stderr
	for _, s := range info.Settings {
		switch s.Key {
		case "GOOS", "GOARCH", "CGO_ENABLED":
			list.Env = append(list.Env, s.Key+"="+s.Value)
		case "-tags":
			list.Args = append(list.Args, s.Key, s.Value)
		}
	}
	list.Args = append(list.Args, info.Path)
	out, err := list.Output()
	for packages := json.NewDecoder(bytes.NewReader(out)); err == nil && packages.More(); {
		var p goPackage
		if err = packages.Decode(&p); err == nil {
			err = n.addPackage(p)
		}
	}
	return err
}

func (n notices) addPackage(p goPackage) error {
	switch {
	case p.Standard:
		return n.addFolders("Go's standard library", p.Dir, p.Root)
	case !p.Module.Main:
		return n.addFolders("Go module "+p.Module.Path+" "+p.Module.Version, p.Dir, p.Module.Dir)
	case slices.Contains(p.EmbedFiles, "files/embedding_model.onnx"):
		n["The wake word's speech network"] = []string{strings.TrimSpace(wakeWord)}
	case slices.Contains(p.EmbedFiles, "dist/index.html"):
		return n.addFrontEnd(p.Dir)
	}
	return nil
}

// addFrontEnd reads the list of npm packages and grammars that vite.config.ts leaves in the bundle.
func (n notices) addFrontEnd(dir string) error {
	list, err := fsutil.ReadText(filepath.Join(dir, "dist", "packages.txt"))
	modules := filepath.Join(dir, "node_modules")
	for entry := range strings.FieldsSeq(list) {
		if name, ok := strings.CutPrefix(entry, grammarPrefix); ok {
			err = errors.Join(err, n.addGrammar(modules, name))
			continue
		}
		if err = errors.Join(err, n.addNPM(filepath.Join(dir, entry))); strings.HasSuffix(entry, "/@shikijs/engine-oniguruma") {
			err = errors.Join(err, n.addOniguruma(modules))
		}
	}
	return err
}

func (n notices) addNPM(dir string) error {
	var p struct{ Name, Version, License string }
	data, err := os.ReadFile(filepath.Join(dir, "package.json"))
	if err == nil {
		err = json.Unmarshal(data, &p)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	title := "npm package " + p.Name + " " + p.Version
	if err = n.addFolders(title, dir, dir); errors.Is(err, errNoLicence) && p.License != "" {
		n[title], err = []string{"The package has no licence file, and names its licence as " + p.License + "."}, nil
	}
	return err
}

var (
	errNoLicence = errors.New("no licence file was found")
	licenceName  = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|copyright|notice|patents)([-_][\w-]+)?(\.(md|txt|mit|bsd|apache\w*))?$`)
)

// addFolders looks from dir up to root, since code that a module took from elsewhere keeps its licence beside it.
func (n notices) addFolders(title, dir, root string) error {
	for ; fsutil.Within(root, dir); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			if !entry.IsDir() && licenceName.MatchString(entry.Name()) {
				err = errors.Join(err, n.addFile(title, filepath.Join(dir, entry.Name())))
			}
		}
		if err != nil {
			return err
		}
	}
	if len(n[title]) == 0 {
		return fmt.Errorf("%s: %w", title, errNoLicence)
	}
	return nil
}

func (n notices) addFile(title, path string) error {
	text, err := fsutil.ReadText(path)
	if text = strings.TrimSpace(fsutil.LF(text)); err == nil && !slices.Contains(n[title], text) {
		n[title] = append(n[title], text)
	}
	return err
}
