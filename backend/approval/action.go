// Package approval decides whether a tool call may run.
//
// It catches a model's slips, and crude orders planted in what the model reads.
// It confines nothing: it reads commands, and cannot know what a program will do.
package approval

// Action is what a tool call is about to do, as far as safety is concerned.
type Action struct {
	Tool string
	// Command is shell text that the call runs, starting in Dir.
	Command string
	Dir     string
	// Exports are the variables that earlier commands changed for this one.
	Exports map[string]string
	// Opaque is set when Command is not in a syntax that we parse, such as PowerShell.
	Opaque bool
	// Receiver is set when Command is not run but typed into a running process.
	Receiver *Receiver
	// Reads and Writes are absolute paths. Deleting or moving a file is a write.
	Reads  []string
	Writes []string
	// Exposes are the files from outside the project that the call gives to a web page.
	Exposes []string
	// Unchecked names a power whose use no rule can judge. A person is asked each time.
	Unchecked string
	// Elsewhere is set if the command and the paths are another machine's.
	Elsewhere *Elsewhere
}

// Elsewhere is another machine, or a container.
type Elsewhere struct {
	Name string
	// Home is the user's folder there.
	Home string
}

// Receiver is a running process. What input means depends on who reads it.
type Receiver struct {
	// Command started the process.
	Command string
	// Earlier holds the whole lines that it has been sent.
	Earlier string
}
