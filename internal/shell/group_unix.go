//go:build unix

package shell

import (
	"os/exec"
	"syscall"
)

// group is a process group. Its leader is a guard that waits for the end of a pipe from this
// program, and then kills the group. So the command ends even if this program is killed.
type group struct{ guard, shell *exec.Cmd }

func startGroup(cmd *exec.Cmd) (*group, error) {
	guard := exec.Command("sh", "-c", "trap '' TERM; read -r line; kill -s KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := guard.StdinPipe(); err != nil { // it stays open until Wait
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	g := &group{guard: guard}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		g.kill()
		return nil, err
	}
	g.shell = cmd
	return g, nil
}

func (g *group) terminate() { g.signal(syscall.SIGTERM) }

func (g *group) kill() {
	g.signal(syscall.SIGKILL)
	_ = g.guard.Wait() // its error says only that it was killed
}

// signal does nothing once the guard has been waited for, because its ID may then be another's.
func (g *group) signal(signal syscall.Signal) {
	if g.guard.ProcessState == nil {
		_ = syscall.Kill(-g.guard.Process.Pid, signal)
	}
	if g.shell != nil { // it may have become a program that leaves the group, as timeout and setsid do
		_ = g.shell.Process.Signal(signal)
	}
}
