//go:build !windows

package battery

import (
	"testing"
	"testing/fstest"
)

func TestFindsTheMachinesOwnBattery(t *testing.T) {
	supplies := fstest.MapFS{}
	put := func(name, text string) { supplies[name] = &fstest.MapFile{Data: []byte(text + "\n")} }
	put("AC/type", "Mains")
	put("A-mouse/type", "Battery")
	put("A-mouse/scope", "Device")
	put("A-mouse/capacity", "5")
	if got := fromSysfs(supplies); got.Present {
		t.Errorf("a desktop has %+v", got)
	}
	put("BAT0/type", "Battery")
	put("BAT0/capacity", "63")
	for _, got := range []Status{fromSysfs(supplies), fromPmset("Now drawing from 'AC Power'\n -InternalBattery-0 (id=1234)\t63%; charging\n")} {
		if got != (Status{true, 63}) {
			t.Errorf("a laptop has %+v", got)
		}
	}
	if got := fromPmset("Now drawing from 'AC Power'\n"); got.Present {
		t.Errorf("a desktop Mac has %+v", got)
	}
}
