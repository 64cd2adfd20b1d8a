//go:build !linux

package main

func uncache(string) error { return nil }
