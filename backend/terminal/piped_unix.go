//go:build unix

package terminal

func pipedArgv(argv []string) []string { return tethered(argv...) }
