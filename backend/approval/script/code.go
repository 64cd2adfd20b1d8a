package script

import "strings"

// Code is a program text that a call runs.
type Code struct {
	// Shell is set for sh syntax. Its calls are then part of the Script.
	Shell bool
	From  Origin
	// Text is the code, or for a File its name.
	Text string
	// Producers are the calls whose output is part of Text.
	Producers []*Call

	params []string
}

// Origin says how a program gets its code.
type Origin int

// The origins of Code.
const (
	File Origin = iota
	Argument
	Stdin
)

// interpreter describes the options of a language's program.
type interpreter struct {
	// inline options have code as their value.
	inline string
	// valued options take some other value.
	valued string
	// other options make it do something other than read code from its input.
	other string
}

const nodeValued = "-r --require --import --loader --input-type"

var interpreters = map[string]interpreter{
	"bun":       {inline: "-e -p --eval --print", valued: nodeValued, other: "-v"},
	"deno":      {other: "-V"},
	"ipython":   {inline: "-c", valued: "-m", other: "-m"},
	"irb":       {valued: "-r -I"},
	"julia":     {inline: "-e -E --eval", other: "-v"},
	"lua":       {inline: "-e", valued: "-l", other: "-v"},
	"node":      {inline: "-e -p --eval --print", valued: nodeValued, other: "-v -c --check --test"},
	"nodejs":    {inline: "-e -p --eval --print", valued: nodeValued, other: "-v -c --check --test"},
	"osascript": {inline: "-e", valued: "-l"},
	"perl":      {inline: "-e -E", valued: "-I -M -m", other: "-v -V"},
	"php":       {inline: "-r", valued: "-d -c -S -t", other: "-v -S -m -i"},
	"py":        {inline: "-c", valued: "-m -W -X", other: "-m -V"},
	"pypy":      {inline: "-c", valued: "-m -W -X", other: "-m -V"},
	"python":    {inline: "-c", valued: "-m -W -X", other: "-m -V"},
	"r":         {inline: "-e"},
	"rscript":   {inline: "-e"},
	"ruby":      {inline: "-e", valued: "-r -I", other: "-v"},
}

func codeOf(c *Call) *Code {
	switch c.Name {
	case "eval":
		return &Code{Shell: true, From: Argument, Text: strings.Join(c.Args, " "), Producers: c.Substituted}
	case "source", ".":
		return fromOperand(c, c.Args, true)
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh":
		return shellCode(c)
	}
	lang, ok := interpreters[strings.TrimRight(c.Name, "0123456789.")]
	if !ok {
		return nil
	}
	o := Leading(c.Args, lang.inline+" "+lang.valued)
	if o.Has(lang.other + " --version --help") {
		return nil
	}
	if texts := o.Values(lang.inline); len(texts) > 0 || c.Name == "deno" && o.Verb(0) == "eval" {
		return &Code{From: Argument, Text: strings.Join(append(texts, o.Operands...), "\n"), Producers: c.Substituted}
	}
	return fromOperand(c, o.Operands, false)
}

func shellCode(c *Call) *Code {
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		if args[i] = arg; len(arg) == 2 && arg[0] == '+' { // +x turns -x off
			args[i] = "-" + arg[1:]
		}
	}
	switch o := Leading(args, "-o -O --rcfile --init-file"); {
	case o.Has("-n --version --help"):
		return nil
	case o.Has("-c --command") && len(o.Operands) > 0:
		return &Code{Shell: true, From: Argument, Text: o.Operands[0], Producers: c.Substituted, params: o.Operands[min(2, len(o.Operands)):]}
	case o.Has("-s"):
		return &Code{Shell: true, From: Stdin, Text: c.Stdin.Text, Producers: c.Stdin.From, params: o.Operands}
	default:
		return fromOperand(c, o.Operands, true)
	}
}

func fromOperand(c *Call, operands []string, shell bool) *Code {
	if len(operands) == 0 || Among(operands[0], "- /dev/stdin /dev/fd/0") {
		return &Code{Shell: shell, From: Stdin, Text: c.Stdin.Text, Producers: c.Stdin.From}
	}
	if operands[0] == substitutedFile {
		return &Code{Shell: shell, From: Stdin, Text: c.file.Text, Producers: c.file.From}
	}
	return &Code{Shell: shell, From: File, Text: operands[0]}
}

// ProcessSubstituted reports whether the call reads a file made by <(...).
func (c *Call) ProcessSubstituted() bool {
	return Among(substitutedFile, strings.Join(c.Args, " ")+" "+strings.Join(c.Reads, " "))
}
