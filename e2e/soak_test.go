//go:build long && linux

package e2e

import (
	"testing"

	"hermes/e2e/modelserver"
)

func TestSoakTwoHundredKills(t *testing.T) { killOften(t, 200) }

func TestSoakEightProcessesOnOneHome(t *testing.T) { crowd(t, 25) }

func TestSoakTwoThousandTurnsInASmallWindow(t *testing.T) {
	converse(t, modelserver.ChatCompletions, 2000)
}

func TestSoakEightWorkersOnTwoHundredTasks(t *testing.T) { race(t, 200) }
