package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"oneorder/models/accounts"
)

// PasswordFile is where the first member of staff's password is kept.
func PasswordFile(dir string) string { return filepath.Join(dir, "staff-password.txt") }

// MakeFirstStaff does so on a shop's first start. It reports whether dir holds the password, which
// it does on only one of several instances.
func MakeFirstStaff(ctx context.Context, staff *accounts.Accounts, dir string) (bool, error) {
	err := staff.MakeFirstStaff(ctx, func(password string) error { return writePassword(dir, password) })
	if err != nil {
		return false, fmt.Errorf("cannot make %s: %w", accounts.FirstStaff, err)
	}
	_, err = os.Stat(PasswordFile(dir))
	return err == nil, nil
}

// ForgetPassword deletes the file once a reset or a removal has outdated it.
func ForgetPassword(dir, email string) error {
	if email != accounts.FirstStaff {
		return nil
	}
	if err := os.Remove(PasswordFile(dir)); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

func writePassword(dir, password string) error {
	if err := errors.Join(os.MkdirAll(dir, 0o700), ForgetPassword(dir, accounts.FirstStaff)); err != nil {
		return err
	}
	file, err := os.OpenFile(PasswordFile(dir), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(password + "\n")
	return errors.Join(err, file.Sync(), file.Close())
}
