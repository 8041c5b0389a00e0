// Package shell runs a user's command under sh -c, and ends it together with all that it started.
package shell

import (
	"context"
	"os/exec"
	"time"
)

// Process is a command that has been started. The caller must call Kill or Stop, even if it has ended.
type Process struct {
	group          *group
	stdout, stderr *tail
	done           chan struct{}
	err            error
}

// Start runs a command in the background, with no input.
func Start(command string) (p *Process, err error) {
	p = &Process{done: make(chan struct{})}
	if p.stdout, err = newTail(); err != nil {
		return nil, err
	}
	defer p.stdout.pipe.Close() // the command has its own copy
	if p.stderr, err = newTail(); err != nil {
		return nil, err
	}
	defer p.stderr.pipe.Close()

	cmd := exec.Command("sh", "-c", command)
	cmd.Stdout, cmd.Stderr = p.stdout.pipe, p.stderr.pipe
	if p.group, err = startGroup(cmd); err != nil {
		return nil, err
	}
	go func() {
		defer close(p.done)
		p.err = cmd.Wait()
	}()
	return p, nil
}

// Run returns what a command prints. If ctx ends first, the error is ctx's.
func Run(ctx context.Context, command string) (stdout, stderr string, err error) {
	p, err := Start(command)
	if err != nil {
		return "", "", err
	}
	select {
	case <-p.done:
		err = p.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	p.Kill()
	stdout, stderr = p.Output()
	return stdout, stderr, err
}

// Ended reports whether the shell has ended, and with which error. What it started may live on.
func (p *Process) Ended() (bool, error) {
	select {
	case <-p.done:
		return true, p.err
	default:
		return false, nil
	}
}

// Kill ends the command's process group at once, as a crash would. It may be called again.
func (p *Process) Kill() {
	p.group.kill()
	<-p.done
}

// Stop asks the command to end, and kills what is left of it after a grace period.
func (p *Process) Stop(grace time.Duration) {
	p.group.terminate()
	p.stdout.awaitEnd(grace) // the shell ends at once, but its output stays open until its children have
	p.Kill()
}

// Output returns the end of what the command has printed.
func (p *Process) Output() (stdout, stderr string) { return p.stdout.String(), p.stderr.String() }
