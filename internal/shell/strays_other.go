//go:build !linux

package shell

// AdoptStrays does nothing here. Only Linux can hand a program the processes that its commands orphan.
func AdoptStrays() (kill func()) { return func() {} }
