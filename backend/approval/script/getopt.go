package script

import (
	"slices"
	"strings"
)

// Options is a command line, split by the usual conventions.
type Options struct {
	Flags    []Flag
	Operands []string
}

// Flag is one option. Its name has its dashes.
type Flag struct{ Name, Value string }

// Getopt splits args, where options may follow operands. Valued lists the
// options that take a value, separated by spaces.
func Getopt(args []string, valued string) Options { return getopt(args, valued, false) }

// Leading is Getopt for programs whose options end at the first operand.
func Leading(args []string, valued string) Options { return getopt(args, valued, true) }

func getopt(args []string, valued string, leading bool) Options {
	var o Options
	for len(args) > 0 {
		arg := args[0]
		switch {
		case arg == "--":
			o.Operands = append(o.Operands, args[1:]...)
			return o
		case len(arg) > 1 && arg[0] == '-':
			var wantsNext bool
			if o.Flags, wantsNext = appendFlags(o.Flags, arg, valued); wantsNext && len(args) > 1 {
				args = args[1:]
				o.Flags[len(o.Flags)-1].Value = args[0]
			}
		case leading:
			o.Operands = args
			return o
		default:
			o.Operands = append(o.Operands, arg)
		}
		args = args[1:]
	}
	return o
}

// appendFlags adds the options in arg, and reports whether the next argument is a value.
func appendFlags(flags []Flag, arg, valued string) ([]Flag, bool) {
	if strings.HasPrefix(arg, "--") {
		name, value, attached := strings.Cut(arg, "=")
		return append(flags, Flag{name, value}), !attached && Among(name, valued)
	}
	for i := 1; i < len(arg); i++ {
		name := "-" + arg[i:i+1]
		if Among(name, valued) {
			return append(flags, Flag{name, arg[i+1:]}), i+1 == len(arg)
		}
		flags = append(flags, Flag{Name: name})
	}
	return flags, false
}

// Values returns the values of the named options, which are separated by
// spaces. A long option may have been abbreviated.
func (o Options) Values(names string) []string {
	var values []string
	for _, flag := range o.Flags {
		abbreviates := func(name string) bool { return len(flag.Name) > 2 && strings.HasPrefix(name, flag.Name) }
		if Among(flag.Name, names) || slices.ContainsFunc(strings.Fields(names), abbreviates) {
			values = append(values, flag.Value)
		}
	}
	return values
}

// Has reports whether any of the named options is given.
func (o Options) Has(names string) bool { return len(o.Values(names)) > 0 }

// Verb returns operand i in lower case, or "" if there is none.
func (o Options) Verb(i int) string {
	if i >= len(o.Operands) {
		return ""
	}
	return strings.ToLower(o.Operands[i])
}

// Among reports whether word is in a list separated by white space.
func Among(word, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}
