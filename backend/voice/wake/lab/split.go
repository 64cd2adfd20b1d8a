package main

import (
	"hash/crc32"
	"math/rand/v2"
)

// A split is a share of the voices, recordings and sentences. The head learns
// from train, every choice is made on tune, and test is only reported.
type split int

const (
	train split = iota
	tune
	test
)

func splitOf(name string) split { return []split{train, train, train, tune, test}[hash(name)%5] }

func hash(name string) int { return int(crc32.ChecksumIEEE([]byte(name))) }

// seeded gives each job its own numbers, so that changing one job leaves the others as they were.
func seeded(job string) *rand.Rand { return rand.New(rand.NewPCG(1, uint64(hash(job)))) }
