package battery

import (
	"context"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Read asks the system.
func Read(context.Context) Status {
	const noBattery = 128
	var power struct { // SYSTEM_POWER_STATUS
		_, flags, percent, _ byte
		_, _                 uint32
	}
	ok, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetSystemPowerStatus").Call(uintptr(unsafe.Pointer(&power)))
	if ok == 0 || power.flags&noBattery != 0 || power.percent > 100 {
		return Status{}
	}
	return Status{true, int(power.percent)}
}
