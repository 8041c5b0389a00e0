package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneRuntime changes two of Go's defaults for the server, unless the operator has set them.
func tuneRuntime() {
	// The live heap is small, so Go would collect many times a second under load.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	// Go runs one goroutine for each core. The writer loses its turn during each long call to SQLite,
	// and would then queue behind hundreds of requests while it holds the write lock. With twice as
	// many turns as cores, the operating system lets it go on sooner.
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(2 * runtime.GOMAXPROCS(0))
	}
}
