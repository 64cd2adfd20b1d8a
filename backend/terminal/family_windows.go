package terminal

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// isolated keeps a command off the user's console, and from opening a window.
func isolated(pty bool) *syscall.SysProcAttr {
	if pty {
		return &syscall.SysProcAttr{}
	}
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// family is a Job Object, which Windows ends when our handle to it closes.
type family struct {
	mu  sync.Mutex
	job windows.Handle // zero once released
}

func adopt(pid int) (*family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	f := &family{job: job}
	if err := f.add(pid); err != nil {
		f.release()
		return nil, err
	}
	return f, nil
}

func (f *family) add(pid int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	err = windows.AssignProcessToJobObject(f.job, process)
	if event, _ := windows.WaitForSingleObject(process, 0); event == windows.WAIT_OBJECT_0 {
		return nil // it has finished already
	}
	return err
}

func (f *family) alive() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	var accounting struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_               [4]int64
		_, _, active, _ uint32
	}
	err := windows.QueryInformationJobObject(f.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&accounting)), uint32(unsafe.Sizeof(accounting)), nil)
	return f.job != 0 && err == nil && accounting.active > 0
}

// orphan has no work here: a handle is never reused while we hold it.
func (*family) orphan() {}

// hangUp has no work here: Windows has no such signal.
func (*family) hangUp() {}

// terminate is forceful, because a process with no console cannot be asked.
func (f *family) terminate() { f.kill() }

func (f *family) kill() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.job != 0 {
		_ = windows.TerminateJobObject(f.job, 1)
	}
}

func (f *family) release() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.job != 0 {
		_ = windows.CloseHandle(f.job)
		f.job = 0
	}
}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }

// lifeline has no work here: Job Objects die with their owner.
type lifeline struct{}

func tether(*exec.Cmd) (release func(), err error) { return func() {}, nil }

func (lifeline) hold([]*job) {}
func (lifeline) close()      {}

// tethered has nothing to wait for, since a job object needs no lifeline.
func tethered(argv ...string) []string { return argv }
