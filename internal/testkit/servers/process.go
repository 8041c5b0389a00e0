//go:build unix

// Package servers starts real programs on loopback for the tests, the chaos run and the benchmark,
// and stops them again. A program that is missing is an error, never a skip.
package servers

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// Group owns some processes and a scratch folder.
type Group struct {
	Dir string

	mu        sync.Mutex
	processes []*Process
	relays    []func() // each closes one
	ports     map[int]bool
}

// NewGroup makes the folder. PostgreSQL and nginx may run as another user, who must be able to enter it.
func NewGroup() (*Group, error) {
	dir, err := os.MkdirTemp("", "oneorder-")
	if err != nil {
		return nil, err
	}
	return &Group{Dir: dir, ports: map[int]bool{}}, os.Chmod(dir, 0o711)
}

// Close stops every relay and process, and removes the folder.
func (g *Group) Close() error {
	for _, closeRelay := range g.relays {
		closeRelay()
	}
	for _, p := range g.processes {
		p.Stop(p.quit)
	}
	return os.RemoveAll(g.Dir)
}

// Address returns a free port on loopback. It lies below the ports that the kernel hands to
// clients, so it stays free while its server is down.
func (g *Group) Address() (address, port string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for {
		number := 12000 + rand.IntN(20000)
		port = strconv.Itoa(number)
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil && listener.Close() == nil && !g.ports[number] {
			g.ports[number] = true
			return "127.0.0.1:" + port, port
		}
	}
}

// Process is a server that can be stopped, paused and started again on its address.
type Process struct {
	Addr string
	Log  string // the file with its output

	command []string
	user    *syscall.Credential
	quit    syscall.Signal // ends it and its children at once
	ready   func() error
	cmd     *exec.Cmd
	exited  chan struct{}
}

func (g *Group) start(p *Process) (*Process, error) {
	_, port, _ := net.SplitHostPort(p.Addr)
	p.Log = filepath.Join(g.Dir, filepath.Base(p.command[0])+"-"+port+".log")
	g.mu.Lock()
	g.processes = append(g.processes, p)
	g.mu.Unlock()
	return p, p.Start()
}

// Start runs the program and waits until it answers.
func (p *Process) Start() error {
	log, err := os.OpenFile(p.Log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(p.command[0], p.command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Dir(p.Log), log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.user}
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	p.cmd, p.exited = cmd, exited
	go func() { _ = cmd.Wait(); close(exited) }()

	var gone bool
	err = Await(func() error {
		select {
		case <-exited:
			gone = true
			return nil
		default:
			return p.ready()
		}
	})
	if err != nil || gone {
		return errors.Join(fmt.Errorf("%s did not start: %s", p.command[0], p.Output()), err)
	}
	return nil
}

// Stop sends a signal, waits for the end, and returns the exit code.
func (p *Process) Stop(signal syscall.Signal) int {
	if p.cmd == nil {
		return 0
	}
	p.Signal(signal)
	p.Signal(syscall.SIGCONT)
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}

// Signal does nothing to a process that has ended.
func (p *Process) Signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

// PID is that of the latest start.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Output is all that the program has printed.
func (p *Process) Output() string {
	output, _ := os.ReadFile(p.Log) // none, if it never started
	return string(output)
}

// Await calls check until it passes, for up to a minute.
func Await(check func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for {
		err := check()
		if err == nil || ctx.Err() != nil {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
}
