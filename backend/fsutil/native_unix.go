//go:build unix

package fsutil

// Native has work only on Windows, where Git Bash has its own way to write paths.
func Native(_, path string) string { return path }

// Plain has work only on Windows, where one name has many spellings.
func Plain(path string) string { return path }
