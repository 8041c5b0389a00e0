// Package version names this build, for --version and for the lab's report.
package version

// Name is set by "task build" and "task release".
var Name = "dev"
