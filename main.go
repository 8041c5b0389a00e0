// Command oneorder is a web shop that never places an order twice, with a lab that shows why the
// usual protections fail and a support desk for what slips through.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"oneorder/internal/cli"
	"oneorder/internal/version"
)

type commands struct {
	Serve   cli.Serve        `cmd:"" default:"withargs" help:"Serve the shop. This is the default command."`
	Lab     cli.Lab          `cmd:"" help:"Run every scheme through every way of ordering twice, and print the grid."`
	Check   cli.Check        `cmd:"" help:"Play the lab's scenarios against your own shop, in any language, and count its orders."`
	Staff   cli.Staff        `cmd:"" help:"Add, reset, remove or list the support desk's staff."`
	Backup  cli.Backup       `cmd:"" help:"Copy a SQLite shop to a new file, while it runs."`
	Version kong.VersionFlag `env:"-" help:"Print the version."`

	cli.DataFlags
}

func main() {
	if command, err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "oneorder:", strings.Join(strings.Fields(err.Error()), " "))
		os.Exit(exitCode(command, err))
	}
}

// exitCode lets a script tell a bad result, which is 1, from a check or a lab that could not run.
func exitCode(command string, err error) int {
	if command == "check" && !errors.Is(err, cli.ErrCheckFailed) || command == "lab" && !errors.Is(err, cli.ErrLabFailed) {
		return 2
	}
	return 1
}

func run() (name string, err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	var c commands
	command, err := kong.Must(&c,
		kong.Name("oneorder"), kong.Description("A web shop that never places an order twice."),
		kong.DefaultEnvars("ONEORDER"), kong.Vars{"version": "oneorder " + version.Name, "schemes": cli.SchemeNames()},
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(&c.DataFlags),
	).Parse(os.Args[1:])
	if misused, ok := errors.AsType[*kong.ParseError](err); ok {
		return misused.Context.Command(), err
	} else if err != nil {
		return "", err
	}
	return command.Command(), command.Run()
}
