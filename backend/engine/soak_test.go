//go:build long && linux

package engine

import "testing"

func TestSoakFiveThousandTurns(t *testing.T) { soak(t, 5000) }
