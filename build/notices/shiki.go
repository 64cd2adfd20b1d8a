package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hermes/backend/fsutil"
)

// Shiki's packages hold grammars and a regular expression engine by others, without their licences.
// Those are in the packages that Shiki builds from, which the front end installs for that alone.

const grammarPrefix = "grammar:"

// addGrammar takes a grammar's part of the NOTICE of tm-grammars, which has one for each source.
func (n notices) addGrammar(modules, name string) error {
	dir := filepath.Join(modules, "tm-grammars")
	all, err := fsutil.ReadText(filepath.Join(dir, "NOTICE"))
	table, unread := fsutil.ReadText(filepath.Join(dir, "README.md"))
	if err = errors.Join(err, unread); err != nil {
		return err
	}
	source := regexp.MustCompile("(?m)^\\| `" + regexp.QuoteMeta(name) + "` \\|[^|]*\\| \\[([^]]+)\\]").FindStringSubmatch(table)
	if source == nil {
		return fmt.Errorf("the grammar %s is not in tm-grammars: %w", name, errNoLicence)
	}
	title, text := "Syntax grammars from "+source[1], "The npm package tm-grammars, through which they come, has no licence for this source."
	for _, part := range regexp.MustCompile(`(?m)^=+\nFiles:`).Split(fsutil.LF(all), -1)[1:] {
		files, rest, _ := strings.Cut(part, "\n")
		if slices.Contains(strings.Fields(strings.ReplaceAll(files, ",", " ")), name+".json") {
			text = strings.TrimSpace(rest)
		}
	}
	if !slices.Contains(n[title], text) {
		n[title] = append(n[title], text)
	}
	return nil
}

func (n notices) addOniguruma(modules string) error {
	const title = "Oniguruma, as the npm package vscode-oniguruma builds it"
	dir := filepath.Join(modules, "vscode-oniguruma")
	return errors.Join(n.addFile(title, filepath.Join(dir, "LICENSE.txt")), n.addFile(title, filepath.Join(dir, "NOTICES.txt")))
}
