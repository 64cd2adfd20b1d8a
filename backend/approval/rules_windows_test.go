package approval_test

import "testing"

func TestDrivesAndWindowsItselfAreNeverWiped(t *testing.T) {
	d := newDesk(t)
	d.relax()
	d.refuses("", "rm -rf /d", "rm -rf /d/*", "rm -rf D:/", "rm -rf /c/Windows", `rm -rf 'C:\Program Files'`)
	d.passes("rm -rf /d/build")
}
