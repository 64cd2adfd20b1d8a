package terminal

import "golang.org/x/sys/unix"

func allProcesses() ([]int, error) {
	procs, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	var pids []int
	for _, p := range procs {
		pids = append(pids, int(p.Proc.P_pid))
	}
	return pids, err
}

// zombie has nothing to do here: getsid already fails for one.
func zombie(int) bool { return false }
