// Command oneorder is a web shop that never places an order twice, with a lab that shows why the
// usual protections fail and a support desk for what slips through.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"oneorder/internal/cli"
)

var version = "dev" // task release sets it

type commands struct {
	Serve   cli.Serve        `cmd:"" default:"withargs" help:"Serve the shop. This is the default command."`
	Lab     cli.Lab          `cmd:"" help:"Run every scheme through every way of ordering twice, and print the grid."`
	Staff   cli.Staff        `cmd:"" help:"Add, reset, remove or list the support desk's staff."`
	Backup  cli.Backup       `cmd:"" help:"Copy a SQLite shop to a new file, while it runs."`
	Version kong.VersionFlag `env:"-" help:"Print the version."`

	cli.DataFlags
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "oneorder:", strings.Join(strings.Fields(err.Error()), " "))
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	var c commands
	command, err := kong.Must(&c,
		kong.Name("oneorder"), kong.Description("A web shop that never places an order twice."),
		kong.DefaultEnvars("ONEORDER"), kong.Vars{"version": "oneorder " + version, "schemes": cli.SchemeNames()},
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(&c.DataFlags),
	).Parse(os.Args[1:])
	if err != nil {
		return err
	}
	return command.Run()
}
