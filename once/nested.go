package once

import (
	"runtime"
	"slices"
)

// A nested call usually passes the outer call's own context, so a mark in the context would miss it.
// The stack always shows it: every guarded function is called from the one line in enter.

//go:noinline
func enter(fn func()) { fn() }

// inEnter is the address of that line.
var inEnter = func() uintptr {
	var caller [1]uintptr
	enter(func() { runtime.Callers(2, caller[:]) })
	return caller[0]
}()

// nested reports whether this goroutine is inside a guarded function.
func nested() bool {
	var callers [64]uintptr
	for skip := 2; ; skip += len(callers) {
		n := runtime.Callers(skip, callers[:])
		if found := slices.Contains(callers[:n], inEnter); found || n < len(callers) {
			return found
		}
	}
}
