package terminal

import "os"

// LoginPath returns PATH, which on Windows is complete however a program starts.
func LoginPath(string) string { return os.Getenv("PATH") }
