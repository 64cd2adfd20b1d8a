package script

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Limits on the analysis. Work counts statements and the bytes of expanded words.
const (
	maxText       = 127 << 10
	maxDepth      = 200
	maxWork       = 4 << 20
	statementWork = 100
	fieldWork     = 16
	// maxRounds is how many items of a loop get a pass of their own.
	maxRounds = 12
)

type walker struct {
	*Script
	original    string
	functions   map[string]function
	running     []string // the functions being walked
	depth, work int
	emptyUnset  bool
}

type function struct {
	decl *syntax.FuncDecl
	code string
}

func newWalker(ctx Context) (*walker, *scope) {
	sc := &scope{dir: filepath.ToSlash(ctx.Dir), vars: ctx.Vars, remote: ctx.Remote}
	if sc.dir == "" {
		sc.dir = Unknown
	}
	for name, value := range ctx.Changed {
		sc.set(name, value)
	}
	return &walker{Script: &Script{}, functions: map[string]function{}, emptyUnset: ctx.UnsetIsEmpty}, sc
}

// spend reports whether the analysis may go on.
func (w *walker) spend(work int) bool {
	if w.work += work; w.work > maxWork || w.depth > maxDepth {
		w.TooLarge = true
	}
	return !w.TooLarge
}

// text walks shell text, and returns the statements that it could parse.
func (w *walker) text(code string, sc *scope) (stmts []*syntax.Stmt) {
	if w.TooLarge = w.TooLarge || len(code) > maxText; code == "" || !w.spend(len(code)) {
		return nil
	}
	defer func(outer string) { sc.code = outer }(sc.code)
	sc.code = code
	file, err := syntax.NewParser().Parse(strings.NewReader(code), "")
	if err == nil {
		w.stmts(file.Stmts, sc)
		return file.Stmts
	}
	// Bash runs the lines before an error, and may accept what our parser does not.
	w.Unparsed = append(w.Unparsed, w.quote(code, sc))
	var parsed uint
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(code)) {
		if err == nil && stmt != nil {
			w.stmt(stmt, sc)
			parsed = stmt.End().Offset()
		}
	}
	w.guess(code[min(int(parsed), len(code)):], sc)
	return nil
}

const separators = ";|&\r\n(){}`"

// guess takes text for commands made of words.
func (w *walker) guess(code string, sc *scope) {
	if w.TooLarge = w.TooLarge || len(code) > maxText; w.TooLarge {
		return
	}
	home := sc.vars["HOME"]
	spell := strings.NewReplacer(`"`, "", `'`, "", "$HOME", home, "$env:USERPROFILE", home, " ~", " "+home)
	for part := range strings.FieldsFuncSeq(code, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		words := strings.Fields(spell.Replace(part))
		for len(words) > 0 && Among(words[0], "if then else elif while until do !") {
			words = words[1:]
		}
		w.run(words, Call{Source: w.quote(strings.TrimSpace(part), sc), Guessed: true}, sc)
	}
}

// quote returns code if it is part of the original text, else the call that it came from.
func (w *walker) quote(code string, sc *scope) string {
	if sc.code != w.original && sc.parent != nil && !strings.Contains(w.original, code) {
		return sc.parent.Source
	}
	return code
}

func (w *walker) source(node syntax.Node, sc *scope) string {
	end := min(int(node.End().Offset()), len(sc.code))
	return w.quote(strings.TrimRight(sc.code[min(int(node.Pos().Offset()), end):end], "; \t\n"), sc)
}

func (w *walker) stmts(stmts []*syntax.Stmt, sc *scope) {
	for _, stmt := range stmts {
		w.stmt(stmt, sc)
	}
}

func (w *walker) stmt(stmt *syntax.Stmt, sc *scope) {
	w.depth++
	defer func() { w.depth-- }()
	if !w.spend(statementWork) {
		return
	}
	if stmt.Background {
		sc = sc.subshell()
		sc.forked = true
	}
	c := Call{Source: w.source(stmt, sc)}
	defer func(outer Input) { sc.stdin = outer }(sc.stdin)
	for _, r := range stmt.Redirs {
		w.redirect(r, &c, sc)
	}
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		w.call(call, c, sc)
		return
	}
	w.run(nil, c, sc)
	if stmt.Cmd != nil {
		w.compound(stmt.Cmd, sc)
	}
}

func (w *walker) redirect(r *syntax.Redirect, c *Call, sc *scope) {
	e := w.substitute(r, sc)
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		sc.stdin = Input{Given: true, Heredoc: true, Text: e.heredoc(r), From: e.calls}
	case syntax.WordHdoc:
		sc.stdin = Input{Given: true, Heredoc: true, Text: e.literal(r.Word), From: e.calls}
	case syntax.RdrIn:
		c.Reads = append(c.Reads, e.fields(r.Word)...)
		sc.stdin = Input{Given: true, Text: e.file, From: e.calls}
	case syntax.DplIn:
	default:
		for _, target := range e.fields(r.Word) {
			if r.Op != syntax.DplOut || strings.Trim(target, "0123456789-") != "" {
				c.Writes = append(c.Writes, target)
			}
		}
	}
}

func (w *walker) compound(cmd syntax.Command, sc *scope) {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		w.chain(cmd, sc)
	case *syntax.Subshell:
		w.stmts(cmd.Stmts, sc.subshell())
	case *syntax.ForClause:
		w.loop(cmd, sc)
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			// The function may be called in ways that we do not see, so walk it now too.
			w.functions[cmd.Name.Value] = function{cmd, sc.code}
			sub := sc.subshell()
			sub.declaring = true
			w.invoke(cmd.Name.Value, nil, sub)
		}
	case *syntax.DeclClause:
		e := w.substitute(cmd, sc)
		for _, a := range cmd.Args {
			e.assign(a, sc)
		}
	default:
		// The rest only hold statements, and words that may hold some.
		syntax.Walk(cmd, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.Stmt:
				w.stmt(node, sc)
			case *syntax.Word:
				w.substitute(node, sc)
			default:
				return true
			}
			return false
		})
	}
}

// chain walks a && b, a || b and a | b.
func (w *walker) chain(cmd *syntax.BinaryCmd, sc *scope) {
	if cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt {
		w.depth-- // a long chain is a deep tree, but is not nested
		w.stmt(cmd.X, sc)
		w.depth++
		w.stmt(cmd.Y, sc)
		return
	}
	left, right := sc.subshell(), sc.subshell()
	left.forked, right.forked = true, true
	calls, output := w.capture([]*syntax.Stmt{cmd.X}, left)
	right.stdin = Input{Given: true, Text: output, From: append(calls, sc.stdin.From...)}
	w.stmt(cmd.Y, right)
}

// capture walks statements, and returns their calls and what they print.
func (w *walker) capture(stmts []*syntax.Stmt, sc *scope) (calls []*Call, output string) {
	start := len(w.Calls)
	w.stmts(stmts, sc)
	calls = slices.Clone(w.Calls[start:])
	if len(stmts) == 1 && len(calls) > 0 {
		if _, plain := stmts[0].Cmd.(*syntax.CallExpr); plain {
			return calls, calls[len(calls)-1].output()
		}
	}
	return calls, Unknown
}

// substitute walks the substitutions in node, so that its words can be expanded.
func (w *walker) substitute(node syntax.Node, sc *scope) *expansion {
	e := &expansion{scope: sc, walker: w, outputs: map[syntax.Node]string{}, fallbacks: map[string]syntax.ParExpOperator{}}
	syntax.Walk(node, func(node syntax.Node) bool {
		var calls []*Call
		switch node := node.(type) {
		case *syntax.CmdSubst:
			calls, e.outputs[node] = w.capture(node.Stmts, sc.subshell())
		case *syntax.ProcSubst:
			sub := sc.subshell()
			if node.Op == syntax.CmdOut {
				sub.stdin = Input{Given: true, Text: Unknown, From: sc.stdin.From}
			}
			calls, e.file = w.capture(node.Stmts, sub)
		case *syntax.ParamExp:
			if node.Param != nil && node.Exp != nil {
				e.fallbacks[node.Param.Value] = node.Exp.Op
			}
			return true
		default:
			return true
		}
		e.calls = append(e.calls, calls...)
		return false
	})
	return e
}

func (w *walker) loop(loop *syntax.ForClause, sc *scope) {
	e := w.substitute(loop.Loop, sc)
	iter, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		w.stmts(loop.Do, sc)
		return
	}
	items := e.fields(iter.Items...)
	if !iter.InPos.IsValid() {
		items = slices.Clone(sc.params)
	}
	// Numbers name nothing that is guarded, and nested counting loops would multiply the work.
	n := len(items)
	items = slices.DeleteFunc(items, func(item string) bool { return strings.Trim(item, "0123456789") == "" })
	if len(items) > maxRounds || w.work > maxWork/4 {
		items = items[:min(len(items), max(0, maxRounds-w.work*4*maxRounds/maxWork))]
	}
	if len(items) < n || n == 0 {
		items = append(items, Unknown)
	}
	for _, item := range items {
		sc.set(iter.Name.Value, item)
		sc.changed.doubtful = e.doubtful
		w.stmts(loop.Do, sc)
	}
}

// invoke walks the body of a function.
func (w *walker) invoke(name string, args []string, sc *scope) {
	f := w.functions[name]
	defer func(code string, params []string, forked bool) {
		sc.code, sc.params, sc.forked = code, params, forked
	}(sc.code, sc.params, sc.forked)
	sc.code, sc.params = f.code, args
	if slices.Contains(w.running, name) {
		// A recursion that tests for its end is not a bomb.
		if sc.forked && !branches(f.decl) {
			w.ForkBomb = w.source(f.decl, sc)
		}
		return
	}
	sc.forked = false
	w.running = append(w.running, name)
	w.stmt(f.decl.Body, sc)
	w.running = w.running[:len(w.running)-1]
}

func branches(root syntax.Node) bool {
	for node := range syntax.Preorder(root) {
		switch node := node.(type) {
		case *syntax.IfClause, *syntax.CaseClause, *syntax.ForClause:
			return true
		case *syntax.BinaryCmd:
			if node.Op == syntax.AndStmt || node.Op == syntax.OrStmt {
				return true
			}
		}
	}
	return false
}

func simple(stmts []*syntax.Stmt) bool {
	if len(stmts) != 1 || len(stmts[0].Redirs) > 0 || stmts[0].Background {
		return false
	}
	call, ok := stmts[0].Cmd.(*syntax.CallExpr)
	if !ok {
		return false
	}
	for node := range syntax.Preorder(call) {
		if _, nested := node.(*syntax.Stmt); nested {
			return false
		}
	}
	return true
}
