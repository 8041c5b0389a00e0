package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/alecthomas/kong"

	"oneorder/internal/app"
	"oneorder/internal/input"
	"oneorder/models"
	"oneorder/models/accounts"
	"oneorder/models/db"
)

// Staff manages the desk's accounts, also while the shop runs.
type Staff struct {
	Add    member   `cmd:"" help:"Add a member of staff, and print their password."`
	Reset  member   `cmd:"" help:"Print a new password, and end their sign-ins."`
	Remove member   `cmd:"" help:"Remove them, and end their sign-ins."`
	List   struct{} `cmd:"" default:"1" help:"List the staff."`
}

type member struct {
	Email string `arg:""`
}

// Run prints a password alone on its line, so that a script can take it.
func (s *Staff) Run(ctx context.Context, command *kong.Context, flags *DataFlags) (err error) {
	verb, typed := command.Selected().Name, s.Add.Email+s.Reset.Email+s.Remove.Email
	email, cause := input.Email(typed)
	if cause != "" && verb != "list" {
		return fmt.Errorf("%q is not an e-mail address", typed)
	}
	// A mistyped folder must not become a second shop.
	if _, err := os.Stat(filepath.Join(flags.Data, db.FileName)); err != nil && flags.DatabaseURL == "" {
		return fmt.Errorf("there is no shop in %s; start it once, or name its folder with --data", flags.Data)
	}
	store, err := models.Open(ctx, flags.database())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()

	staff, lines := accounts.New(store), make([]string, 1)
	switch verb {
	case "add":
		lines[0], err = staff.AddStaff(ctx, email)
	case "reset":
		lines[0], err = staff.ResetStaff(ctx, email)
	case "remove":
		lines[0], err = "Removed "+email, staff.RemoveStaff(ctx, email)
	default:
		lines, err = staff.Staff(ctx)
	}
	if err != nil {
		return err
	}
	for _, line := range lines {
		fmt.Println(line)
	}
	return app.ForgetPassword(flags.Data, email)
}
