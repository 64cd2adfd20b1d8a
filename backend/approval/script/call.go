package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call walks a simple command. C has what the statement around it contributes.
func (w *walker) call(expr *syntax.CallExpr, c Call, sc *scope) {
	e := w.substitute(expr, sc)
	var words []string
	if len(expr.Args) > 0 {
		words = e.fields(expr.Args[0])
		c.Dynamic = e.doubtful && computedName(expr.Args[0].Parts)
		words = append(words, e.fields(expr.Args[1:]...)...)
	}
	c.Substituted = e.calls
	if slices.Contains(words, substitutedFile) {
		if sc.file = (Input{Given: true, Text: e.file, From: e.calls}); !sc.stdin.Given {
			sc.stdin = sc.file
		}
	}
	if len(words) > 0 && len(expr.Assigns) > 0 {
		// The assignments are for this command only.
		sub := sc.subshell()
		defer func(outer *scope) { outer.dir = sub.dir }(sc)
		sc = sub
	}
	for _, a := range expr.Assigns {
		e.assign(a, sc)
	}
	w.run(words, c, sc)
	if len(words) > 0 && w.functions[words[0]].decl != nil {
		w.invoke(words[0], words[1:], sc)
	}
}

// computedName reports whether a word has an expansion after its last slash.
func computedName(parts []syntax.WordPart) bool {
	for _, part := range slices.Backward(parts) {
		var literal string
		switch part := part.(type) {
		case *syntax.Lit:
			literal = part.Value
		case *syntax.SglQuoted:
			literal = part.Value
		case *syntax.DblQuoted:
			if computedName(part.Parts) {
				return true
			}
			if n := len(part.Parts); n > 0 {
				literal = (&syntax.Word{Parts: part.Parts[n-1:]}).Lit()
			}
		default:
			return true
		}
		if strings.Contains(literal, "/") {
			return false
		}
	}
	return false
}

func programName(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	if name = strings.TrimSuffix(name, ".exe"); name == "hermes-desktop" { // the same program, linked without a console
		return "hermes"
	}
	return name
}

// run records a call, and follows it into whatever it starts.
func (w *walker) run(words []string, c Call, sc *scope) {
	size := len(c.Writes) + len(c.Reads)
	for _, word := range words {
		size += len(word) + 1
	}
	w.depth++
	defer func() { w.depth-- }()
	if size == 0 || !w.spend(size) {
		return
	}
	c.Dir, c.Stdin, c.Parent, c.Remote, c.changed = sc.dir, sc.stdin, sc.parent, sc.remote, sc.changed
	c.file = sc.file
	w.Calls = append(w.Calls, &c)
	if len(words) == 0 {
		return
	}
	c.Name, c.Args = programName(words[0]), words[1:]
	vague := !Known(c.Name) || strings.ContainsAny(c.Name, "*?[") && c.Name != "["
	c.Dynamic = (c.Dynamic || vague) && !sc.declaring // what a function runs is known once it is called
	c.Code = codeOf(&c)

	outer := sc.parent
	sc.parent = &c
	defer func() { sc.parent = outer }()
	w.builtin(&c, sc)
	w.unwrap(&c, sc)
	w.interpret(&c, sc)
}

// builtin applies the builtins that change what later words mean.
func (w *walker) builtin(c *Call, sc *scope) {
	switch c.Name {
	case "cd", "pushd":
		target, _ := sc.lookup("HOME")
		if operands := Getopt(c.Args, "").Operands; len(operands) > 0 {
			target = text(operands[0])
		}
		if target.Str != "-" {
			sc.chdir(target.Str)
			break
		}
		fallthrough
	case "popd":
		previous, ok := sc.lookup("OLDPWD")
		if !ok {
			previous = text(Unknown)
		}
		sc.chdir(previous.Str)
	case "unset":
		for _, name := range Getopt(c.Args, "").Operands {
			sc.set(name, "")
		}
	case "read", "mapfile", "readarray":
		names, value := Getopt(c.Args, "-d -n -N -p -t -u").Operands, Unknown
		if line := strings.TrimSpace(c.Stdin.Text); len(names) == 1 && line != "" && !strings.Contains(line, "\n") {
			value = line
		}
		for _, name := range names {
			sc.set(name, value)
		}
	case "set":
		if len(c.Args) > 0 && c.Args[0] == "--" {
			sc.params = c.Args[1:]
		}
	case "trap":
		if operands := Leading(c.Args, "").Operands; len(operands) > 1 {
			w.text(operands[0], sc.subshell())
		}
	case "alias":
		for _, arg := range c.Args {
			_, value, _ := strings.Cut(arg, "=")
			w.text(value, sc.subshell())
		}
	}
}

// interpret walks the shell code that a call runs.
func (w *walker) interpret(c *Call, sc *scope) {
	if c.Code == nil || !c.Code.Shell || c.Code.From == File || strings.TrimSpace(c.Code.Text) == Unknown {
		return
	}
	if !Among(c.Name, "eval source .") {
		sc = sc.subshell()
		sc.params = c.Code.params
	}
	if c.Code.From == Stdin {
		defer func(outer Input) { sc.stdin = outer }(sc.stdin)
		sc.stdin = Input{Given: true}
	}
	w.text(c.Code.Text, sc)
}

// Found returns patterns for the files that a call of find would visit.
func (c *Call) Found() []string {
	args := c.Args
	for len(args) > 0 && Among(args[0], "-H -L -P -E") {
		args = args[1:]
	}
	end := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" })
	if end < 0 {
		end = len(args)
	}
	starts, tests := args[:end], args[end:]
	if end == 0 {
		starts = []string{"."}
	}
	var names []string
	for i := 0; i+1 < len(tests); i++ {
		negated := i > 0 && Among(tests[i-1], "! -not")
		if Among(tests[i], "-name -iname -path -ipath") && !negated && !slices.Contains(tests[i:min(i+3, len(tests))], "-prune") {
			names = append(names, path.Base(tests[i+1]))
		}
	}
	if names == nil {
		names = []string{"*"}
	}
	var found []string
	for _, start := range starts[:min(len(starts), 100)] {
		for _, name := range names[:min(len(names), 100)] {
			found = append(found, start+"/"+AnyDepth+"/"+name)
		}
	}
	return found
}
