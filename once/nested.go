package once

import (
	"runtime"
	"slices"
	"sync/atomic"
)

// A nested call usually passes the outer call's own context, so a mark in the context would miss it.
// The stack always shows it: every guarded function is called from the same line in enter.

// entered counts the guarded functions that are running. With none, the stack need not be read.
var entered atomic.Int64

//go:noinline
func enter(fn func()) {
	entered.Add(1)
	defer entered.Add(-1)
	fn()
}

// inEnter is the address of that line.
var inEnter = func() uintptr {
	var caller [1]uintptr
	enter(func() { runtime.Callers(2, caller[:]) })
	return caller[0]
}()

// nested reports whether this goroutine is inside a guarded function.
func nested() bool {
	if entered.Load() == 0 {
		return false
	}
	var callers [64]uintptr
	for skip := 2; ; skip += len(callers) {
		n := runtime.Callers(skip, callers[:])
		if found := slices.Contains(callers[:n], inEnter); found || n < len(callers) {
			return found
		}
	}
}
