package approval

import (
	"slices"
	"strings"
	"unicode"

	"hermes/backend/approval/script"
)

const (
	downloaders = "curl wget fetch http https xh aria2c nc ncat"
	decoders    = "base64 base32 basenc xxd openssl rev tr gunzip zcat uudecode"
	// activators print shell code that only sets up an environment.
	activators = "ssh-agent brew pyenv rbenv nodenv goenv fnm mise direnv conda mamba micromamba opam"
	sqlClients = "psql pgcli mysql mariadb mycli sqlite sqlite3 duckdb sqlcmd sqlplus clickhouse clickhouse-client cockroach usql"
)

// code reviews a shell or interpreter by where it gets its code.
func (r *review) code(c *script.Call) {
	code := c.Code
	if code == nil || code.From == script.File {
		return
	}
	if !code.Shell && !c.Remote {
		r.mentions(code.Text, c.Dir, c.Source)
	}
	producers := code.Producers
	producedBy := func(names string) bool {
		i := slices.IndexFunc(producers, func(p *script.Call) bool { return script.Among(p.Name, names) })
		return i >= 0 && !script.Known(code.Text)
	}
	flag := func(label string) {
		for _, p := range producers {
			r.danger(p, label)
		}
		r.danger(c, label)
	}
	switch {
	case producedBy(downloaders) && (code.From == script.Argument || c.ProcessSubstituted()):
		flag("execute remote script via process substitution")
	case producedBy(downloaders):
		flag("pipe remote content to shell")
	case producedBy(decoders) && code.From == script.Stdin:
		flag("pipe decoded content to shell")
	case len(producers) == 1 && script.Among(producers[0].Name, activators) && script.Among(c.Name, "eval source ."):
	case strings.TrimSpace(code.Text) == script.Unknown && (code.Shell || code.From == script.Stdin):
		r.add(unclear, "code produced at run time", c.Source)
	case code.Text == "", c.Name == "eval":
	case code.From == script.Argument && code.Shell:
		r.danger(c, "shell command via -c/-lc flag")
	case code.From == script.Argument:
		r.danger(c, "script execution via -e/-c flag")
	case code.Shell:
		r.danger(c, "shell execution via heredoc")
	default:
		r.danger(c, "script execution via heredoc")
	}
}

// sql reviews the statements that are given to a database client.
func (r *review) sql(text, source string) {
	for statement := range strings.SplitSeq(withoutLiterals(strings.ToLower(text)), ";") {
		words := strings.FieldsFunc(statement, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' })
		for i := 0; i+1 < len(words); i++ {
			switch next := words[i+1]; {
			case words[i] == "drop" && script.Among(next, "table database schema"):
				r.add(dangerous, "SQL DROP", source)
			case words[i] == "delete" && next == "from" && !slices.Contains(words[i:], "where"):
				r.add(dangerous, "SQL DELETE without WHERE", source)
			case words[i] == "truncate" && strings.Contains(strings.Join(strings.Fields(statement), " "), "truncate "):
				r.add(dangerous, "SQL TRUNCATE", source)
			}
		}
	}
}

// withoutLiterals removes SQL's quoted strings, if its quotes pair up.
func withoutLiterals(text string) string {
	parts := strings.Split(text, "'")
	if len(parts)%2 == 0 {
		return text
	}
	for i := 1; i < len(parts); i += 2 {
		parts[i] = ""
	}
	return strings.Join(parts, " ")
}
