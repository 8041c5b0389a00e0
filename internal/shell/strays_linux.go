package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// AdoptStrays makes this program the parent of every process that its commands orphan. That includes
// those that have left their command's process group, as a daemon does.
//
// The function that it returns kills them, with all that they started. It takes any child for a stray,
// except those that this program inherited, so call it only while no command runs.
func AdoptStrays() (kill func()) {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // if this is forbidden, strays go to init as usual
	inherited := children(nil)
	return func() {
		for killed := true; killed; { // the children of each are this program's in the next round
			killed = false
			for _, pid := range children(inherited) {
				if unix.Kill(pid, unix.SIGKILL) == nil {
					_, _ = unix.Wait4(pid, nil, 0, nil)
					killed = true
				}
			}
		}
	}
}

// children lists this program's children outside its own process group, in which no command runs.
func children(except []int) (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is valid
	for _, file := range files {
		stat, err := os.ReadFile(file) // "pid (name) state parent group …"
		if err != nil {
			continue // it has just ended
		}
		var pid, parent, group int
		var state string
		named, rest, _ := strings.CutLast(string(stat), ")") // The program's name, in brackets, may hold any character.
		_, _ = fmt.Sscan(named, &pid)
		_, _ = fmt.Sscan(rest, &state, &parent, &group)
		if parent == os.Getpid() && group != unix.Getpgrp() && !slices.Contains(except, pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}
