// Package approval decides whether a tool call may run.
package approval

// Action is what a tool call is about to do, as far as safety is concerned.
type Action struct {
	Tool string
	// Command is shell text that the call runs, starting in Dir.
	Command string
	Dir     string
	// Opaque is set when Command is not in a syntax that we parse, such as PowerShell.
	Opaque bool
	// Reads and Writes are absolute paths. Deleting or moving a file is a write.
	Reads  []string
	Writes []string
}
