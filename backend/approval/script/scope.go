package script

import (
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxValue is the longest variable that we follow. Paths and commands are shorter.
const maxValue = 4 << 10

// substitutedFile is the name that a process substitution expands to.
const substitutedFile = "/dev/fd/63"

// scope is the state of one shell. Copying it makes a subshell.
type scope struct {
	dir     string
	vars    map[string]string
	changed *binding
	params  []string
	stdin   Input
	parent  *Call
	remote  bool
	// code is the text being walked, which the positions of nodes refer to.
	code string
	// forked is set inside a pipeline or a background command.
	forked bool
	// declaring is set inside a function that is not being called.
	declaring bool
	// file is the latest file made by <(...).
	file Input
}

// binding is a list of assignments, newest first. Scopes and calls share its tail.
type binding struct {
	name  string
	value expand.Variable
	older *binding
	// doubtful is set if another branch may have left another value.
	doubtful bool
}

func (b *binding) find(name string) *binding {
	for b != nil && b.name != name {
		b = b.older
	}
	return b
}

func text(value string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

func list(values []string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.Indexed, List: values}
}

func (sc *scope) bind(name string, value expand.Variable) {
	old := sc.changed.find(name)
	doubtful := old != nil && (old.doubtful || old.value.String() != value.String())
	sc.changed = &binding{name, value, sc.changed, doubtful}
}

func (sc *scope) set(name, value string) {
	if len(value) > maxValue {
		value = Unknown
	}
	sc.bind(name, text(value))
}

func (sc *scope) subshell() *scope {
	sub := *sc
	return &sub
}

func (sc *scope) chdir(dir string) {
	sc.set("OLDPWD", sc.dir)
	if sc.dir = abs(sc.dir, dir); Known(sc.dir) {
		sc.dir = filepath.ToSlash(filepath.Clean(sc.dir))
	}
}

func (sc *scope) lookup(name string) (expand.Variable, bool) {
	if b := sc.changed.find(name); b != nil {
		return b.value, true
	}
	if n, err := strconv.Atoi(name); err == nil && n > 0 && n <= len(sc.params) {
		return text(sc.params[n-1]), true
	}
	switch name {
	case "@", "*":
		return list(sc.params), sc.params != nil
	case "PWD":
		return text(sc.dir), true
	case "IFS":
		return text(" \t\n"), true
	}
	value, ok := sc.vars[name]
	return text(value), ok
}

// expansion expands the words of one statement.
type expansion struct {
	*scope
	walker  *walker
	outputs map[syntax.Node]string
	// fallbacks has the operators of ${name:-default} and its kin.
	fallbacks map[string]syntax.ParExpOperator
	// doubtful is set once a doubtful variable has been read.
	doubtful bool
	// calls are those in the statement's substitutions.
	calls []*Call
	// file is the output of its last process substitution.
	file string
}

// Get implements expand.Environ.
func (e *expansion) Get(name string) expand.Variable {
	if b := e.changed.find(name); b != nil && b.doubtful && name != "IFS" {
		e.doubtful = true
	}
	if value, ok := e.lookup(name); ok {
		return value
	}
	switch op := e.fallbacks[name]; {
	case op == syntax.DefaultUnset, op == syntax.DefaultUnsetOrNull: // the default is the better guess
		return expand.Variable{}
	case strings.HasPrefix(name, "HOME "): // the library looks up ~user itself
		return expand.Variable{}
	case name == "@", name == "*":
		return list([]string{Unknown})
	case e.walker.emptyUnset && syntax.ValidName(name) && op != syntax.ErrorUnset && op != syntax.ErrorUnsetOrNull:
		return expand.Variable{}
	}
	return text(Unknown)
}

// Each implements expand.Environ.
func (*expansion) Each(func(string, expand.Variable) bool) {}

func (e *expansion) config() *expand.Config {
	return &expand.Config{
		Env: e, ExtGlob: true,
		CmdSubst: func(out io.Writer, node *syntax.CmdSubst) error {
			_, err := io.WriteString(out, e.outputs[node])
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return substitutedFile, nil },
	}
}

func (e *expansion) fields(words ...*syntax.Word) []string {
	var all []string
	for _, word := range words {
		for field, err := range expand.FieldsSeq(e.config(), word) {
			if !e.walker.spend(fieldWork) {
				return nil
			}
			if err != nil {
				field = Unknown
			}
			all = append(all, e.tilde(word, field))
		}
	}
	return all
}

// tilde expands the ~ of an argument such as of=~/file, which bash does and the library does not.
func (e *expansion) tilde(word *syntax.Word, field string) string {
	name, rest, ok := strings.Cut(field, "=~/")
	if !ok || !syntax.ValidName(name) {
		return field
	}
	if start, plain := word.Parts[0].(*syntax.Lit); plain && strings.HasPrefix(start.Value, name+"=~/") {
		return name + "=" + e.Get("HOME").String() + "/" + rest
	}
	return field
}

func (e *expansion) literal(word *syntax.Word) string {
	value, err := expand.Literal(e.config(), quoteEscapes(word))
	if err != nil {
		return Unknown
	}
	return value
}

// quoteEscapes turns \x into 'x', because expand.Literal leaves the backslash in.
func quoteEscapes(word *syntax.Word) *syntax.Word {
	if word == nil {
		return nil
	}
	var parts []syntax.WordPart
	for _, part := range word.Parts {
		lit, ok := part.(*syntax.Lit)
		if !ok {
			parts = append(parts, part)
			continue
		}
		rest := lit.Value
		for i := strings.IndexByte(rest, '\\'); i >= 0 && i+1 < len(rest); i = strings.IndexByte(rest, '\\') {
			parts = append(parts, &syntax.Lit{Value: rest[:i]}, &syntax.SglQuoted{Value: rest[i+1 : i+2]})
			rest = rest[i+2:]
		}
		parts = append(parts, &syntax.Lit{Value: rest})
	}
	return &syntax.Word{Parts: parts}
}

func (e *expansion) heredoc(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return r.Hdoc.Lit() // quoted, so nothing is expanded
	}
	value, err := expand.Document(e.config(), r.Hdoc)
	if err != nil {
		return Unknown
	}
	return value
}

// assign performs an assignment in sc.
func (e *expansion) assign(a *syntax.Assign, sc *scope) {
	switch {
	case a.Name == nil:
		if name, value, ok := strings.Cut(e.literal(a.Value), "="); ok { // export "A=b"
			sc.set(name, value)
		}
	case a.Naked:
	case a.Array != nil:
		var values []string
		for _, elem := range a.Array.Elems {
			if elem.Value != nil {
				values = append(values, e.fields(elem.Value)...)
			}
		}
		sc.bind(a.Name.Value, list(values))
	case a.Append:
		sc.set(a.Name.Value, e.Get(a.Name.Value).String()+e.literal(a.Value))
	default:
		sc.set(a.Name.Value, e.literal(a.Value))
		sc.changed.doubtful = sc.changed.doubtful || e.doubtful
	}
}

func printf(args []string) string {
	if len(args) == 0 || strings.ContainsAny(args[0], "123456789") { // a width could be huge
		return Unknown
	}
	var out strings.Builder
	for format, rest := args[0], args[1:]; ; {
		part, used, err := expand.Format(&expand.Config{}, format, rest)
		if err != nil || out.Len() > maxText {
			return Unknown
		}
		out.WriteString(part)
		if rest = rest[used:]; used == 0 || len(rest) == 0 {
			return out.String()
		}
	}
}
